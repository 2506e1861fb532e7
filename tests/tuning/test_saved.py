"""Results in each saved format. The files are real runs of the 135M model, less their paths."""

import json
import shutil
from pathlib import Path

import pytest

from draftdeck.measuring.insights import Setup
from draftdeck.measuring.insights.sample_decks import deck_results, on_samples
from draftdeck.measuring.results.saved import baseline, saved_results
from draftdeck.measuring.tuning import describe, latest_tuning

MODEL = "SmolLM2-135M-Instruct-Q8_0"


@pytest.fixture
def results(home):
    return shutil.copytree(Path(__file__).with_name("format-1"), home / "results")


@pytest.mark.usefixtures("results")
def test_the_first_format_gives_a_baseline_and_a_curve():
    assert baseline(MODEL).writer.seconds_per_deck == pytest.approx(3.7, abs=0.1)
    assert baseline(MODEL).single.seconds_per_deck == pytest.approx(6.4, abs=0.1)
    shown = {
        depth: on_samples(deck_results(MODEL, 9), Setup(method="dspark", depth=depth, confidence=0), None, [])
        for depth in (1, 2)
    }
    assert [each.ratio for each in shown[1] if not each.rival.drafts] == [pytest.approx(0.55, abs=0.01)]
    assert shown[2] == []
    assert [point.depth for point in latest_tuning(MODEL).curve if point.recommended] == [0]


@pytest.mark.parametrize("number", [1, 2, 3])
def test_every_format_opens_whole(home, number):
    folder = shutil.copytree(Path(__file__).with_name(f"format-{number}"), home / "results")

    for result, path in zip(saved_results(), sorted(folder.iterdir(), reverse=True), strict=True):
        assert holds(result.model_dump(mode="json"), json.loads(path.read_bytes()))
        assert (result.format, MODEL in describe(result)) == (number, True)


def holds(read, saved):
    if isinstance(saved, dict):
        return all(holds(read[key], value) for key, value in saved.items())
    if isinstance(saved, list):
        return all(holds(*pair) for pair in zip(read, saved, strict=True))
    return read == pytest.approx(saved)


def test_a_replay_is_no_baseline_for_decks(home):
    shutil.copytree(Path(__file__).with_name("format-2"), home / "results")
    replay, decks = saved_results()

    assert replay.replayed
    assert baseline(MODEL).writer == decks.arms["c"].summary


def test_damaged_newer_and_unfinished_results_do_not_hide_a_winner(results):
    tuning = json.loads(next(results.glob("*-tune.json")).read_bytes())
    (results / "9997-tune.json").write_text(json.dumps(tuning | {"status": "unfinished", "winner": None, "later": 1}))
    (results / "9998-tune.json").write_text(json.dumps(tuning | {"format": 4, "verdict": "From a newer release."}))
    (results / "9999-tune.json").write_text('{"kind": "tu')

    assert latest_tuning().verdict == tuning["verdict"]
    assert latest_tuning(unfinished=True).status == "unfinished"
