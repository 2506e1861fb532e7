"""Kept decks: their format, who can read them, and how long they last."""

import io
import json
import os
import shutil
import time

import pytest
from pptx import Presentation

from draftdeck.errors import DraftDeckError
from draftdeck.workbench import downloads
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
