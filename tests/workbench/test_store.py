"""Kept decks: their format, who can read them, and how long they last."""

import io
import json
import os
import shutil
import time

import pytest
from pptx import Presentation

from draftdeck.errors import DraftDeckError
from draftdeck.messages import translated
from draftdeck.workbench import downloads
from draftdeck.workbench.briefs import departures
from draftdeck.workbench.going_back import restore
from draftdeck.workbench.records import KeptDeck
from draftdeck.workbench.store import DeckStore, NoSuchDeckError
from draftdeck.workbench.uploads import add_file, remove_file
from tests.support.places import DATA
from tests.support.planned import MEMO
from tests.support.replay import ReplayEngine
from tests.support.serving import serving, wait_until

DAY = 86400


def kept(days_ago=0):
    folder = DeckStore().create("browser", KeptDeck())
    add_file(folder, "source", MEMO.name, MEMO.data)
    os.utime(folder.path / "deck.json", (time.time() - days_ago * DAY,) * 2)
    return folder


def test_a_deck_of_format_1_opens_whole(home):
    shutil.copytree(DATA / "kept" / "format-1", home / "decks", copy_function=shutil.copy)

    [(folder, deck)] = DeckStore().decks("0" * 32)

    assert (deck.name, deck.form.audience, deck.task.kind) == ("Depot review", "取締役会", "check")
    assert [folder.get(file.digest) for file in deck.sources] == [MEMO.data]
    assert downloads.plan(folder).data.decode().split("\n## ")[1].startswith("The North earns the most")
    for version, last in ((1, "We ask the board to agree a rise of 5%"), (None, "手で追加")):
        slides = list(Presentation(io.BytesIO(downloads.powerpoint(folder, version).data)).slides)
        assert slides[-1].shapes.title.text == last
    version = folder.version(1)
    assert version.warnings[0].startswith("Slide 4:")
    assert version.warnings[0].slide == 4
    assert "25% = (100-80)/80" in version.pages[1].notes
    assert {claim.slide for claim in version.check.claims} >= {2, 3, 4}


def notes_downloaded(folder, version):
    slides = Presentation(io.BytesIO(downloads.powerpoint(folder, version).data)).slides
    return "".join(slide.notes_slide.notes_text_frame.text for slide in slides if slide.has_notes_slide)


def test_a_deck_of_format_1_keeps_its_evidence_out_of_downloads_and_its_warnings_through_an_edit(home):
    shutil.copytree(DATA / "kept" / "format-1", home / "decks", copy_function=shutil.copy)
    [(folder, _)] = DeckStore().decks("0" * 32)
    with folder.changing() as deck:
        restore(folder, deck, 1)

    assert [notes_downloaded(folder, version) for version in (1, 2, 3)] == ["", "", ""]
    assert folder.version(1).warnings[0] in folder.version(2).warnings
    assert "25% = (100-80)/80" in folder.version(2).pages[1].notes
    with folder.changing() as deck:
        deck.form.notes = "evidence"
    assert all("25% = (100-80)/80" in notes_downloaded(folder, version) for version in (1, 2, 3))


def test_a_deck_of_format_2_opens_whole(home):
    shutil.copytree(DATA / "kept" / "format-2", home / "decks", copy_function=shutil.copy)

    [(folder, deck)] = DeckStore().decks("0" * 32)

    assert (deck.name, deck.form.audience, deck.sources[0].is_replacement) == ("Depot review", "取締役会", True)
    assert [folder.get(file.digest) for file in deck.sources] == [MEMO.data]
    [kept_words] = deck.set_aside
    assert (kept_words.text, translated(kept_words.reason, "ja")[:3]) == ("経営会議", "2 つ")
    assert [notice.fields["fields"] for notice in departures(deck)] == ["the audience"]
    assert downloads.plan(folder).data.decode().split("\n## ")[1].startswith("自分の言葉")
    version = folder.version(1)
    assert (version.format, version.warnings[0].slide, version.check.sources) == (2, 4, deck.source_digests)
    assert "25% = (100-80)/80" in version.pages[1].notes
    assert (notes_downloaded(folder, 1), notes_downloaded(folder, None)) == ("", "手で書いたノート")


@pytest.mark.parametrize(("record", "cause"), [(json.dumps({"format": 99}), "a later DraftDeck"), ("{", "damaged")])
def test_a_record_that_cannot_be_read_says_why_and_hides_no_other(record, cause):
    unreadable, other = kept(), kept()
    (unreadable.path / "deck.json").write_text(record)

    with pytest.raises(DraftDeckError, match=cause):
        DeckStore().find(unreadable.address).read()
    assert [folder for folder, _ in DeckStore().decks("browser")] == [other]


def test_only_the_owner_can_read_a_deck_whatever_the_umask(home):
    usual = os.umask(0)
    try:
        add_file(kept(), "markdown", "deck.md", b"## One")
    finally:
        os.umask(usual)

    paths = [home / "decks", *(home / "decks").rglob("*")]
    assert any(path.suffix == ".pptx" for path in paths)
    assert [path for path in paths if path.stat().st_mode & 0o077] == []


@pytest.mark.parametrize("address", ["", "*", "..", "?" * 32, "0" * 32])
def test_only_its_own_address_finds_a_deck(address):
    kept()

    with pytest.raises(NoSuchDeckError):
        DeckStore().find(address)


def test_a_source_that_is_removed_or_refused_leaves_nothing_behind():
    folder = kept()
    with pytest.raises(DraftDeckError, match="template"):
        add_file(folder, "template", "company.pptx", b"not a template")

    remove_file(folder, folder.read().sources[0].key)

    assert folder.read() == KeptDeck()
    assert list((folder.path / "files").iterdir()) == []


def test_a_deck_expires_after_its_last_change_and_serve_deletes_it_even_without_a_dashboard(monkeypatch):
    monkeypatch.setenv("DRAFTDECK_DECK_RETENTION_DAYS", "7")
    old, changed, recent = kept(days_ago=8), kept(days_ago=6.9), kept(days_ago=6)
    with changed.changing() as deck:
        deck.form.topic = "Still in use"
    assert DeckStore().expires_at(changed) > time.time() + 6.9 * DAY
    with pytest.raises(NoSuchDeckError):
        DeckStore().find(old.address)

    with ReplayEngine() as engine, serving("--url", engine.url, ready=False):
        wait_until(lambda: not old.path.exists())

    assert {folder for folder, _ in DeckStore().decks("browser")} == {changed, recent}
