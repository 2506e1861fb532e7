"""A disk that fills during a job."""

import errno
import os
import socket
import subprocess
import time
from types import SimpleNamespace

import pytest

from draftdeck.cli import files
from draftdeck.cli.model_job import model_job
from draftdeck.errors import DraftDeckError
from draftdeck.serving.engine import EngineChoice
from draftdeck.serving.jobs import CallEnded, CallStarted, Status, Store, StoredRun
from tests.support.replay import ReplayEngine


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """Has no room for the first file that is written."""
    failures = [OSError(errno.ENOSPC, "No space left on device")]

    def fsync(_):
        if failures:
            raise failures.pop()

    monkeypatch.setattr(os, "fsync", fsync)
    (folder := tmp_path / "work").mkdir()
    (folder / "deck.pptx").write_bytes(b"old")
    return folder


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_at_a_terminal_the_deck_is_saved_once_there_is_room(folder, monkeypatch):
    monkeypatch.setattr(files, "stderr", SimpleNamespace(is_terminal=True))

    files.save({folder / "deck.pptx": b"new"}, keep_earlier=True)

    assert contents(folder) == {"deck.pptx": b"new", "deck.bak1.pptx": b"old"}


def test_elsewhere_the_job_fails_with_the_cause_and_the_earlier_deck_stays(folder):
    with (
        pytest.raises(DraftDeckError, match=r"The disk is full, so .*deck\.pptx was not saved"),
        ReplayEngine() as engine,
        model_job("deck", EngineChoice(url=engine.url), None, "deck"),
    ):
        files.save({folder / "deck.pptx": b"new"}, keep_earlier=True)

    with Store() as store:
        job = store.figures("deck")
    assert (job["status"], job["error"][:16], contents(folder)) == ("failed", "The disk is full", {"deck.pptx": b"old"})


def test_a_job_whose_end_could_not_be_stored_is_not_called_done():
    with subprocess.Popen(["true"]) as gone:
        now = time.time()
    run = StoredRun(
        id="run", started_at=now, draftdeck_version="0", gateway_host=socket.gethostname(), gateway_pid=gone.pid
    )

    with Store() as store:
        store.write([run, CallStarted("deck", now, "a", "run"), CallEnded("deck", now, "a", Status.DONE, {})])
        store.end_stale_jobs()

        assert store.figures("deck")["status"] == "interrupted"
