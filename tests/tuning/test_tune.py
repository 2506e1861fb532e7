"""`tune`, through the real gateway and supervisor."""

import json
import signal
import subprocess
import threading

import pytest

from draftdeck.errors import CancelledError, DraftDeckError
from draftdeck.measuring.tuning import latest_tuning, tune
from draftdeck.measuring.tuning.workload import load_workload
from draftdeck.serving.service import find_session
from tests.support.command import COMMAND, draftdeck
from tests.support.drafter import fixture_drafter
from tests.support.models import TEST_PROFILE
from tests.support.places import EXAMPLES
from tests.support.replay import ReplayEngine
from tests.support.serving import serving, wait_until
from tests.tuning.fake_vllm import install, journal, set_rules

HELD = 600


def methods_that(kind, folder):
    return [event["method"] for event in journal(folder) if event["kind"] == kind]


def test_an_interrupted_tuning_restores_the_engine_and_resumes_to_a_saved_winner(tmp_path):
    flags = install(tmp_path, ngram="refuse", none=HELD)
    with serving(*flags, "--method", "ngram", "--depth", 2):
        with subprocess.Popen([*COMMAND, "tune", "--quick"], stderr=subprocess.PIPE, text=True) as tuner:
            try:
                wait_until(lambda: "none" in methods_that("writer", tmp_path))
                with pytest.raises(DraftDeckError, match="Another bench or tune"):
                    tune(find_session())
            finally:
                tuner.send_signal(signal.SIGINT)
            assert "--resume" in tuner.stderr.read()
        run = find_session().status().run
        assert (tuner.returncode, run.method, run.depth) == (130, "ngram", 2)
        assert latest_tuning().winner is None

        set_rules(tmp_path, ngram="refuse")
        resumed = draftdeck("tune", "--quick", "--resume")
        assert "Resuming, with 1 settings" in resumed.stderr
        assert "ngram, depth 2, 8 at once, support" not in resumed.stderr
        assert "Use none" in resumed.stdout
        assert find_session().status().run.method == "none"

    assert latest_tuning().status == "complete"
    assert "--speculative-config" not in draftdeck("serve", "--dry-run", *flags).stdout


def test_a_cancelled_tuning_raises_and_restores_the_engine(tmp_path):
    cancel = threading.Event()

    def cancel_at_the_first_restart(message):
        if message.startswith("Restarting"):
            cancel.set()

    with serving(*install(tmp_path), "--method", "ngram"):
        with pytest.raises(CancelledError):
            tune(find_session(), load_workload(quick=True), say=cancel_at_the_first_restart, cancel=cancel)

        assert methods_that("start", tmp_path) == ["ngram", "none", "ngram"]


def test_a_deck_that_the_budget_cuts_short_is_not_counted(tmp_path, home):
    done = draftdeck("tune", *install(tmp_path, ngram=HELD), "--method", "ngram", "--budget", "2s", "--json")

    result = json.loads(done.stdout)
    assert (done.returncode, result["status"], result["trials"], result["winner"]) == (1, "out-of-time", [], None)
    assert "the time budget ran out before two settings" in done.stderr
    assert "Add --resume" in done.stderr
    assert not (home / "tuned.json").exists()


def test_a_setting_that_cannot_start_is_passed_over(tmp_path):
    with serving(*install(tmp_path, ngram="crash"), "--method", "none"):
        result = tune(find_session(), load_workload(slides=3, quick=True))

    assert result.winner.method == "none"
    assert all("does not fit the model" in trial.error for trial in result.trials if trial.setting.drafts)
    assert any(trial.error for trial in result.trials)


def test_an_attached_engine_cannot_be_tuned():
    with ReplayEngine() as engine:
        done = draftdeck("tune", "--url", engine.url)

    assert done.returncode == 1
    assert "Name a --profile instead" in done.stderr


@pytest.mark.engine
def test_the_slow_fixture_drafter_is_rejected(tmp_path):
    memo = tmp_path / "memo.md"
    memo.write_text((EXAMPLES / "support-review-en.md").read_text().partition("| Month")[0])
    engine = ["--profile", TEST_PROFILE, "--threads", 1, "--slots", 1]
    drafter = ["--method", "dspark", "--drafter", fixture_drafter(), "--depth", 7]

    done = draftdeck("tune", memo, "--slides", 2, *engine, *drafter, "--json")

    assert done.returncode == 0, done.stderr
    result = json.loads(done.stdout)
    assert result["trials"][0]["samples"][0]["counts"]["drafted_tokens"] > 0
    assert result["winner"]["method"] == "none"
    assert "--spec-type" not in draftdeck("serve", "--dry-run", *engine).stdout
