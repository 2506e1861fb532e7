import pytest
from hypothesis import given
from hypothesis import strategies as st

from draftdeck.text.file_names import file_name


@pytest.mark.parametrize(
    ("title", "name"),
    [
        ("Budget v2.5: Q3/Q4 R&D", "Budget v2.5 - Q3／Q4 R&D.pptx"),
        ("10:30 review, 1/2 done (+5%)", "10：30 review, 1／2 done (+5%).pptx"),
        ("売上>費用？「案A/B」", "売上＞費用？「案A／B」.pptx"),
        ('The "new" plan.', "The 'new' plan.pptx"),
        ("CON", "CON_.pptx"),
        ("Contracts", "Contracts.pptx"),
        ("report\u202excod", "reportxcod.pptx"),
    ],
)
def test_a_name_keeps_the_meaning_of_its_title(title, name):
    assert file_name(title, ".pptx") == name


@given(st.text(max_size=300) | st.text("😀/. ", min_size=70))
def test_any_title_gives_a_name_that_can_be_saved(title):
    name = file_name(title, ".plan.md")

    assert len(name.encode()) <= 255
    assert not set(name) & {*'\\/:*?"<>|', *map(chr, range(32))}
    assert name[0] not in ". "
