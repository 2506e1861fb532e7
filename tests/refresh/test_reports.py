"""Whole reports of different builds, linked once and then refreshed month after month with no model."""

import json

import pytest

from draftdeck.pipeline import Upload, refresh_deck
from tests.support import hand_made as made
from tests.support.monthly import Accounts, Clinics, Depots, Stores, Weeks, contents
from tests.support.places import DATA

CASES = DATA / "refresh"


def upload(path):
    return Upload(path.name, path.read_bytes())


@pytest.mark.parametrize(
    ("report", "months"),
    [
        (Clinics(), (22, 23, 24, 25)),
        (Stores(), (17, 18, 19)),
        (Depots(), (20, 23, 29)),
        (Accounts(), (19, 20, 24)),
        (Weeks(), (12, 13, 14)),
    ],
)
def test_a_refreshed_report_reads_as_one_that_was_built_from_the_new_data(report, months):
    deck, was = report.deck(months[0]), report.sources(months[0])
    for month in months[1:]:
        deck, was = Upload(deck.name, refresh_deck(deck, report.sources(month), was).pptx), ()

        assert contents(deck.data) == contents(report.deck(month).data)
    assert refresh_deck(deck, report.sources(months[-1])).pptx == deck.data
    charts = [shape.chart for slide in made.opened(deck.data).slides for shape in slide.shapes if shape.has_chart]
    assert charts
    assert not any(map(made.disagreements, charts))


@pytest.mark.parametrize("name", ["outdoor-orders-en", "shokuhin-yojitsu-ja"])
def test_a_hand_made_deck_gets_every_figure_and_its_false_claim_is_marked(name):
    deck, new, old = (upload(CASES / name / file) for file in ("deck.pptx", "new.xlsx", "old.xlsx"))
    expected = json.loads((CASES / name / "expected.json").read_text())

    result = refresh_deck(deck, [new], [old])

    slides = made.opened(result.pptx).slides
    texts = ["\n".join(line for line in lines if ": " not in line or "K" in line) for lines in contents(result.pptx)]
    for number, figures in expected["present"].items():
        assert [own for own in figures if not any(one in texts[int(number) - 1] for one in own)] == []
    for number, figures in expected["absent"].items():
        assert [one for one in figures if one in texts[int(number) - 1]] == []
    for number, series in expected["charts"].items():
        chart = made.chart_of(slides[int(number) - 1])
        assert [list(one.items()) for one in made.drawn(chart).values()] == [
            list(one.items()) for one in series.values()
        ]
        assert not made.disagreements(chart)
    assert all(kept in str(contents(result.pptx)) for kept in expected["kept"])
    before, after = made.parts(deck.data), made.parts(result.pptx)
    for part in (f"ppt/slides/slide{number}.xml" for number in expected["untouched_slides"]):
        assert after[part] == before[part]
    [marked] = [one for one in result.report.left if one.is_marked]
    claim = expected["false_claim"]
    assert (marked.slide, marked.kind) == (claim["slide"], "claim")
    assert slides[claim["slide"] - 1].shapes.title.text.startswith(("[Check] August", "【要確認】10月度"))


def test_linking_to_the_same_data_changes_no_slide_and_the_month_after_needs_no_earlier_sources():
    report = Clinics()
    deck = report.deck(22)

    linked = refresh_deck(deck, report.sources(22), report.sources(22))

    before, after = made.parts(deck.data), made.parts(linked.pptx)
    assert not linked.report.changes
    assert [name for name in before if name.startswith("ppt/") and after[name] != before[name]] == [
        "ppt/_rels/presentation.xml.rels"
    ]
    refreshed = refresh_deck(Upload("deck.pptx", linked.pptx), report.sources(23))
    assert contents(refreshed.pptx) == contents(report.deck(23).data)
