"""What two windows, a new plan or an upload could lose, apart from the page."""

import io
import random
import zipfile

import pytest

from draftdeck.errors import DraftDeckError
from draftdeck.pipeline import render_text
from draftdeck.workbench.briefs import brief_of
from draftdeck.workbench.differences import overlaid
from draftdeck.workbench.records import DeckTask, KeptDeck
from draftdeck.workbench.runner import Runner
from draftdeck.workbench.store import DeckStore
from draftdeck.workbench.uploads import add_file
from draftdeck_dashboard.workbench.fields import set_field
from tests.support.places import EXAMPLES

PLAN = b"# Review\n\n## Sales\n\n## Costs\n"


@pytest.fixture
def folder():
    return DeckStore().create("browser", KeptDeck())


def typed(folder, name, value, *seen):
    with folder.changing() as deck:
        set_field(folder, deck, name, value, seen)
    return deck


def set_aside(folder):
    return [one.text for one in folder.read().set_aside]


def zipped(members):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return file.getvalue()


def test_whatever_two_windows_type_each_new_line_stands_or_is_set_aside():
    chance, base = random.Random(1), [f"line {number}" for number in range(8)]

    def edited(mark):
        lines = list(base)
        for turn in range(chance.randint(1, 3)):
            start = chance.randint(0, len(lines))
            lines[start : start + chance.randint(0, 2)] = [f"{mark}{turn}.{n}" for n in range(chance.randint(0, 2))]
        return lines

    for _ in range(500):
        earlier, later = edited("earlier"), edited("later")
        text, beaten = (one.splitlines() for one in overlaid(*("\n".join(lines) for lines in (base, earlier, later))))

        assert set(later) - set(base) <= set(text)
        assert set(earlier) - set(base) <= set(text + beaten)
        assert set(base) & set(earlier) & set(later) <= set(text)
        assert len(text) == len(set(text))


def test_text_whose_answer_was_lost_does_not_clash_with_itself(folder):
    typed(folder, "text.0", "## Sales ros", "")

    deck = typed(folder, "text.0", "## Sales fell", "", "## Sales ros")

    assert (deck.edit.text, deck.set_aside) == ("## Sales fell", [])


def test_words_for_a_row_or_a_plan_that_is_gone_are_set_aside_once(folder):
    add_file(folder, "plan", "plan.md", PLAN)
    first, second = folder.read().plan.rows
    typed(folder, f"plan.{first.key}.message", "Sales held up", "Sales")

    add_file(folder, "plan", "plan.md", PLAN)
    typed(folder, f"plan.{second.key}.wish", "Name the", "")
    typed(folder, f"plan.{second.key}.wish", "Name the largest", "Name the")

    assert set_aside(folder) == ["Sales held up", "Name the largest"]


def test_a_cancelled_instruction_is_set_aside_if_the_next_one_has_been_typed(folder):
    with folder.changing() as deck:
        deck.task, deck.form.instruction = DeckTask(kind="revision", instruction="Shorter"), "In Japanese"

    Runner().cancel(folder)

    assert (folder.read().form.instruction, set_aside(folder)) == ("In Japanese", ["Shorter"])


def test_a_corrected_file_keeps_its_place_however_its_name_is_spelt(folder):
    for name, text in (("データ.md", "Old"), ("other.md", "Other"), ("テ\u3099ータ.MD", "New")):
        add_file(folder, "source", name, f"{text} figures".encode())

    assert [folder.get(file.digest) for file in folder.read().sources] == [b"New figures", b"Other figures"]


def test_a_source_decks_notes_are_read_once_they_are_asked_for(folder):
    add_file(folder, "source", "old.pptx", render_text("## Sales\n- Up\n::: notes\nInternal only\n:::").pptx)
    [before] = folder.read().sources

    [after] = typed(folder, "form.source_notes", "on").sources

    assert [b"Internal only" in folder.get(file.transcript) for file in (before, after)] == [False, True]
    assert (len(before.warnings), after.warnings) == (1, [])
    assert brief_of(folder, folder.read(), "deck").source_notes


def test_a_corrected_template_keeps_the_layouts_that_were_chosen(folder):
    add_file(folder, "template", "company.pptx", render_text("## Old").pptx)
    typed(folder, "layout.cover", "2")

    add_file(folder, "template", "company.pptx", render_text("## New").pptx)

    assert folder.read().design.layouts == {"cover": "2"}


@pytest.mark.parametrize("encoding", ["cp932", "utf-8"])
@pytest.mark.parametrize("role", ["markdown", "checked"])
def test_markdown_that_was_packed_again_by_windows_or_macos_opens_with_its_pictures(folder, role, encoding):
    name = "工場".encode(encoding)
    stand_in = "x" * len(name)
    members = {
        "deck/deck.md": "## Hall\n![A](photos/工場.png)\n",
        f"deck/photos/{stand_in}.png": (EXAMPLES / "packing-hall.png").read_bytes(),
        "__MACOSX/deck/._deck.md": b"\0",
        "deck/Thumbs.db": b"\0",
    }

    add_file(folder, role, "deck.zip", zipped(members).replace(f"/{stand_in}.".encode(), b"/" + name + b"."))

    assert (folder.version(1).title, folder.version(1).warnings) == ("Hall", [])
    assert any(name.startswith("ppt/media/") for name in zipfile.ZipFile(folder.pptx(1)).namelist())


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (zipped({"a.md": "## A", "b.md": "## B"}), "holds 2 Markdown files"),
        (zipped({"a.png": ""}), "holds 0 Markdown files"),
        (b"PK cut short", "damaged"),
    ],
    ids=["two", "none", "damaged"],
)
def test_an_archive_that_is_not_one_deck_says_why_and_changes_nothing(folder, data, cause):
    with pytest.raises(DraftDeckError, match=cause):
        add_file(folder, "markdown", "deck.zip", data)

    assert folder.read() == KeptDeck()
