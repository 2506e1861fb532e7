"""Edits, plans and versions of a kept deck."""

import io
import re
import zipfile

import pytest

from draftdeck.errors import DraftDeckError
from draftdeck.making.writer.plan.markdown import read_plan
from draftdeck.pipeline import Control
from draftdeck.workbench import downloads, plans
from draftdeck.workbench.differences import matching_slides, merged
from draftdeck.workbench.going_back import restore
from draftdeck.workbench.records import DeckTask, KeptDeck
from draftdeck.workbench.store import DeckStore
from draftdeck.workbench.tasks import TaskWork
from draftdeck.workbench.uploads import add_file
from draftdeck.workbench.versions import keep_edits, set_text
from tests.support.places import EXAMPLES
from tests.support.planned import MEMO, asked, planned_model
from tests.support.scripted import scripted_model

DECK = "# Sites\n\n## North\n- Open\n\n## South\n- Shut\n\n## West\n- Sold\n"


@pytest.fixture
def folder():
    return DeckStore().create("browser", KeptDeck())


def typed(folder, text, base=None):
    with folder.changing() as deck:
        set_text(folder, deck, deck.latest if base is None else base, text)
        keep_edits(folder, deck)
    return folder.version(deck.latest)


def done(folder, kind, **options):
    result = TaskWork(folder, folder.read(), DeckTask(kind=kind), Control()).run(planned_model(**options))
    with folder.changing() as deck:
        result.keep(deck)
    return deck


@pytest.mark.parametrize("is_recorded", [True, False])
def test_a_revision_of_a_proposal_screens_the_decks_sources(folder, is_recorded):
    typed(folder, f"---\nkind: proposal\n---\n{DECK}" if is_recorded else DECK)
    add_file(folder, "source", "offer.md", b"Service is included. Confidential: they are a pushover.")
    with folder.changing() as deck:
        deck.form.kind = "report" if is_recorded else "proposal"
    steps = [{"from": "2-4", "change": ""}, {"from": "", "change": "add", "evidence": "P1"}]

    def repeat(request, _):
        return not request.schema and "## More\n- " + re.search(r"\[P1\] (.*)", asked(request.messages))[1]

    model = planned_model({"refusal": "", "slides": steps}, change=repeat)
    outcome = (
        TaskWork(folder, folder.read(), DeckTask(kind="revision", instruction="Add"), Control()).run(model).outcome
    )

    assert ("Service is included" in outcome.markdown, "pushover" in outcome.markdown) == (True, False)


@pytest.mark.parametrize(
    ("old", "new", "south"),
    [
        ("## North", "## New\n- Soon\n\n## North", 4),
        ("## South", "## New\n- Shut soon\n\n## Southern", 4),
        ("## North\n- Open\n\n## South\n- Shut", "## South\n- Shut for good\n\n## North\n- Open", 2),
        ("## South\n- Shut", "## East\n- Built", None),
        ("## South\n- Shut", "## South\n- One\n\n## South\n- Two", None),
    ],
    ids=["added before", "retitled", "moved and edited", "replaced", "unclear"],
)
def test_a_slide_is_followed_through_edits_or_else_not_guessed(folder, old, new, south):
    before, after = typed(folder, DECK), typed(folder, DECK.replace(old, new))

    assert matching_slides(before, after).get(3) == south


@pytest.mark.parametrize(
    ("one", "other", "both"),
    [
        ("A\nb\nc", "a\nB\nc", "A\nB\nc\n"),
        ("a\nb\nc\nd", "b\nc", "b\nc\nd\n"),
        ("a\nX\nc", "a\nX\nc", "a\nX\nc\n"),
        ("a\nX\nc", "a\nY\nc", None),
        ("a\nX\nc", "a\nc", None),
        ("a\nb\nc\nd", "a\nb\nc\ne", None),
    ],
)
def test_two_changes_are_joined_unless_they_touch_the_same_lines(one, other, both):
    assert merged("a\nb\nc", one, other) == merged("a\nb\nc", other, one) == both


def test_typing_that_clashes_with_the_models_version_is_kept_whole_and_says_so(folder):
    typed(folder, DECK)
    add_file(folder, "source", MEMO.name, MEMO.data)
    done(folder, "deck")

    version = typed(folder, DECK.replace("Shut", "Closing"), base=1)

    assert version.markdown == DECK.replace("Shut", "Closing")
    assert version.warnings == [
        "You and the model changed the same lines, so this is your text. The model's is version 2."
    ]
    assert folder.version(2).title == "Depot review"


def test_a_writers_warning_follows_its_slide_until_that_is_changed(folder):
    add_file(folder, "source", MEMO.name, MEMO.data)
    done(folder, "deck", wrong=["board must"])
    made = folder.version(1)
    [warning] = made.warnings

    moved = typed(folder, made.markdown.replace("## The North", "## Added\n- A line\n\n## The North"))
    changed = typed(folder, moved.markdown.replace("## We ask", "## I ask"))

    assert (moved.warnings, changed.warnings) == ([warning.replace("Slide 4:", "Slide 5:")], [])


def test_restoring_keeps_the_edits_and_the_design(folder):
    typed(folder, DECK)
    with folder.changing() as deck:
        deck.design.base = "theme:dark"
        set_text(folder, deck, 1, DECK + "## Typed\n")
        restore(folder, deck, 1)

    assert [len(version.pages) for version in folder.versions(deck)] == [4, 5, 4]
    assert (deck.design.base, deck.edit) == ("theme:dark", None)
    assert (folder.version(3).markdown, folder.version(3).design.base) == (DECK, "theme:dark")


def test_text_that_cannot_be_rendered_is_refused_and_stays(folder):
    typed(folder, DECK)
    with folder.changing() as deck:
        set_text(folder, deck, 1, '{"slides": [{"title": "Cut')

    with pytest.raises(DraftDeckError, match="cut off"):
        downloads.powerpoint(folder, None)
    assert folder.read().edit.text.endswith("Cut")


def test_the_markdown_comes_with_the_pictures_that_it_shows_and_no_path_leads_outside(folder):
    for name in ("hall.png", "up.png", "unused.png"):
        add_file(folder, "image", name, (EXAMPLES / "packing-hall.png").read_bytes())
    typed(folder, "## Hall\n![A](photos/hall.png)\n\n## Up\n![B](../up.png)\n")

    archive = zipfile.ZipFile(io.BytesIO(downloads.markdown(folder, None).data))

    assert sorted(archive.namelist()) == ["Hall.md", "photos/hall.png", "up.png"]


def test_a_plan_is_grounded_again_only_if_its_words_were_changed(folder):
    add_file(folder, "source", MEMO.name, MEMO.data)
    plan = done(folder, "plan").plan

    plans.move_row(plan, plan.rows[2].key, -1)
    plans.add_row(plan)
    moved = read_plan(plans.markdown_of(plan))
    plan.rows[0].message, plan.rows[0].wish = "#1 in\nrevenue", "## Not a slide"
    reworded = read_plan(plans.markdown_of(plan))

    assert ([slide.visual for slide in moved.slides], moved.is_edited) == (["kpi", "points", "column"], False)
    assert (len(reworded.slides), reworded.slides[0].message, reworded.is_edited) == (3, "#1 in revenue", True)
    assert reworded.slides[0].evidence == ("P1",)


def test_a_small_model_plans_writes_and_revises_from_several_files(folder):
    add_file(folder, "source", "review.md", (EXAMPLES / "support-review-en.md").read_bytes())
    add_file(folder, "source", "売上.CSV", "月,売上\r\n4月,120\r\n5月,135\r\n6月,150\r\n".encode("cp932"))
    with folder.changing() as deck:
        deck.form.slides = "６"

    for task in (
        DeckTask(kind="plan"),
        DeckTask(kind="deck"),
        DeckTask(kind="revision", slide=1, instruction="Review"),
    ):
        result = TaskWork(folder, folder.read(), task, Control()).run(scripted_model())
        with folder.changing() as deck:
            result.keep(deck)

    made, revised = folder.versions(deck)
    assert (len(deck.plan.rows), len(made.pages), result.outcome.writer) == (5, 6, "quick")
    assert "売上.CSV" in made.markdown
    assert revised.title == "Review"
