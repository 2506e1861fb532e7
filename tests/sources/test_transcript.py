"""`draftdeck read`, and the Markdown that it prints."""

from markdown_it import MarkdownIt

from draftdeck.making.sources import Document, Passage, Place, SourceTable, transcript
from tests.support.command import draftdeck
from tests.support.documents import ACTIONS, PLAN, TITLE, report_pptx
from tests.support.reading import read


def test_read_prints_rows_items_and_then_the_warnings(tmp_path):
    text = "# Plan\n## Steps\n- Order\n- Install\n## Dates\n|Day|Site|\n|-|-|\n|01/02/2026|A\\|B|\n"
    (path := tmp_path / "plan.md").write_text(text)

    printed, warning = draftdeck("read", path).stdout.split("Warning: ")

    assert printed == (
        "# Plan\n\n## Steps\n\n- Order\n- Install\n\n## Dates\n\n"
        "| Day | Site |\n| --- | --- |\n| 01/02/2026 | A\\|B |\n\n"
    )
    assert warning.startswith('plan.md: "01/02/2026"')


def test_a_file_that_cannot_be_read_does_not_hide_the_others(tmp_path):
    (tmp_path / "empty.txt").touch()
    (tmp_path / "memo.txt").write_text("Costs rose.")

    result = draftdeck("read", "empty.txt", "memo.txt", cwd=tmp_path)

    assert (result.returncode, result.stdout) == (1, "<!-- memo.txt -->\n\nCosts rose.\n\n")
    assert "empty.txt is empty" in result.stderr


def test_a_deck_shows_its_slides_and_sets_its_notes_apart():
    document = read(report_pptx(), "a.pptx")

    assert document.slide_titles == (TITLE, "上期の実績", "下期の計画")
    assert transcript(document).endswith(
        f"*Page 3*\n\n## 下期の計画\n\n- {ACTIONS[0]}\n- {ACTIONS[1]}\n\n*Picture*\n\n> Speaker notes: {PLAN}\n"
    )


def test_escaped_text_stays_text_when_it_is_rendered():
    text = "1. ![x](y.png) <b>*a*</b> `b` &amp; \\"
    place = Place("a.txt", (text,))
    document = Document("a.txt", text, (Passage(place, text), SourceTable(place, (text, "|"), ())), (text,))

    tokens = MarkdownIt("commonmark").enable("table").parse(transcript(document, escaped=True))

    shown = [[(piece.type, piece.content) for piece in token.children] for token in tokens if token.children]
    assert shown == [[("text", each)] for each in (text, text, text, text, "|", f"Warning: {text}")]
