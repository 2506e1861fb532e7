"""Evidence stays out of the file, and a source deck's speaker notes out of the evidence."""

import pytest

from draftdeck.deck import parse_deck, to_json
from draftdeck.errors import DraftDeckError
from draftdeck.pipeline import Brief, Design, Upload, make_deck, read_sources, render_text
from tests.support import marked
from tests.support.command import draftdeck
from tests.support.places import DATA
from tests.support.reopening import notes
from tests.support.scripted import scripted_model

DECK = (
    "# Pay\n::: evidence\nSource: pay.csv\n:::\n## Costs\n- Up\n::: notes\nPause.\n:::\n::: evidence\nSato | 700\n:::\n"
)


def test_evidence_is_in_the_markdown_and_only_on_request_in_the_file():
    outcome = render_text(DECK)

    assert notes(outcome.pptx) == ["", "Pause."]
    assert parse_deck(outcome.markdown).deck == parse_deck(to_json(outcome.deck)).deck == outcome.deck
    assert notes(render_text(DECK, Design(notes="evidence")).pptx) == ["Source: pay.csv", "Pause.\n\nSato | 700"]
    with pytest.raises(DraftDeckError, match="script or evidence"):
        Design(notes="all")


def test_a_written_deck_names_no_file_and_keeps_its_evidence_in_the_markdown():
    outcome = make_deck(Brief([Upload("memo.md", marked.markdown("x"))], writer="quick"), scripted_model())

    assert marked.places_of("memo.md", outcome.pptx) == []
    assert "memo.md" in outcome.deck.slides[-1].evidence


def test_the_command_line_puts_the_evidence_in_on_request(tmp_path):
    (deck := tmp_path / "deck.md").write_text(DECK)
    draftdeck("render", deck, "--notes", "evidence")

    assert "Sato" in notes((tmp_path / "deck.pptx").read_bytes())[1]


def test_the_evidence_that_the_last_release_wrote_into_notes_stays_out_and_the_users_words_stay_in():
    outcome = render_text((DATA / "decks" / "notes-0.2.0.md").read_bytes())

    assert notes(outcome.pptx) == ["", "Pause here.\n\nThen ask.", "Smile.", "Ask for questions.\n\nSource: other.pdf"]
    assert [mark for mark in ("memo.md", "Sato", "withdrawn") if marked.places_of(mark, outcome.pptx)] == []
    assert all(text in outcome.markdown for text in ("Sato | 700", "withdrawn", "25% = (100-80)/80"))


def test_speaker_notes_are_evidence_only_on_request():
    source = Upload("old.pptx", marked.powerpoint("Zqmark"))
    [usual], [asked] = (read_sources(Brief([source], source_notes=wanted)) for wanted in (False, True))

    assert ("Internal only" in repr(usual.parts), "Internal only" in repr(asked.parts)) == (False, True)
    assert any("speaker notes were not used" in warning for warning in usual.warnings)
