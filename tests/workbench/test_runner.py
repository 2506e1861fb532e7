"""Tasks, against a real `serve` that ends while they run."""

import errno
import os

import pytest

from draftdeck.serving.jobs import Job, Status
from draftdeck.workbench.records import DeckTask, KeptDeck
from draftdeck.workbench.runner import Runner
from draftdeck.workbench.store import DeckStore
from draftdeck.workbench.uploads import add_file
from tests.support.planned import MEMO
from tests.support.serving import serving, stored, wait_until
from tests.support.workbench import CapableEngine


@pytest.fixture
def engine():
    with CapableEngine() as engine:
        yield engine


def test_work_that_lost_its_gateway_is_done_again_once_and_not_for_ever(engine):
    folder, runner, task = DeckStore().create("browser", KeptDeck()), Runner(), DeckTask(kind="deck")
    add_file(folder, "source", MEMO.name, MEMO.data)
    with serving("--url", engine.url) as first, engine.holding() as calls:
        runner.start(folder, task)
        runner.start(folder, DeckTask(kind="deck"))
        wait_until(lambda: calls)
        first.process.kill()
        wait_until(lambda: runner.follow(folder, task).waits_for_engine)
    assert folder.read().latest == 0
    hopeless = DeckStore().create("browser", KeptDeck(task=DeckTask(kind="deck", starts=3)))

    with serving("--url", engine.url):
        # A second dashboard on the same data folder finds both tasks.
        Runner().resume(DeckStore())
        wait_until(lambda: not (folder.read().task or hopeless.read().task))

    assert (folder.read().latest, folder.version(1).figures["fallback_slides"]) == (1, 0)
    assert len(stored(Job, status=Status.DONE)) == 1
    assert hopeless.read().failure == "This work was cut short 3 times, so it was not started again."


def test_on_a_full_disk_a_job_is_not_done_until_its_deck_is_saved(engine, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    folder, runner, task = DeckStore().create("browser", KeptDeck()), Runner(), DeckTask(kind="deck")
    add_file(folder, "source", MEMO.name, MEMO.data)
    with serving("--url", engine.url):
        with monkeypatch.context() as disk:
            with engine.holding() as calls:
                runner.start(folder, task)
                wait_until(lambda: calls)
                disk.setattr(os, "fsync", full)
            assert wait_until(lambda: runner.follow(folder, task).obstacle) == "The server's disk is full."
            with pytest.raises(OSError, match="No space"):
                runner.cancel(folder)
            assert (folder.read().latest, stored(Job, status=Status.DONE)) == (0, [])
            asked = len(calls)
        wait_until(lambda: not folder.read().task)

    assert (folder.version(1).title, folder.read().failure, len(calls)) == ("Depot review", "", asked)
    assert len(stored(Job, status=Status.DONE)) == 1
