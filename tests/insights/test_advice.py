"""Advice follows from time, never from the acceptance rate alone."""

import pytest

from draftdeck.measuring.insights import Scope, overview
from tests.support.history import measured, save_bench

HIGH = {"steps": 200, "accepted": (180, 150, 114)}
LOW = {"steps": 200, "accepted": (90, 50, 30)}


def findings(store):
    return {advice.kind: advice.figures for advice in overview(store, Scope()).advice}


def test_high_acceptance_is_still_a_loss_when_streams_are_slower(store, history):
    history.run("none").job(speed=25).run("draft-model").job(speed=19.5, **HIGH)

    assert overview(store, Scope()).current.totals.acceptance == pytest.approx(0.74)
    assert findings(store) == {"slower": pytest.approx({"ratio": 0.78})}


@pytest.mark.parametrize(("speed", "finding"), [(33, "faster"), (25.5, "tie")])
def test_low_acceptance_is_no_fault_when_streams_are_not_slower(store, history, speed, finding):
    history.run("none").job(speed=25).run().job(speed=speed, **LOW)

    assert list(findings(store)) == [finding]


@pytest.mark.parametrize("drafts", [HIGH, LOW])
def test_without_a_baseline_there_is_no_verdict(store, history, drafts):
    history.run("none", model="Another model").job(speed=90).run().job(**drafts)

    assert list(findings(store)) == ["no_baseline"]


def test_slides_written_side_by_side_are_not_held_against_a_single_call(store, history):
    history.run("none").job(speed=25).run().job(speed=12, streams=6, **HIGH)

    assert list(findings(store)) == ["no_baseline"]


@pytest.mark.parametrize(("streams", "speed"), [(4, 12), (6, 8.5)])
def test_a_difference_that_the_size_could_explain_is_none(store, history, streams, speed):
    history.run("none").job(speed=10, streams=5).run().job(speed=speed, streams=streams, **HIGH)

    assert list(findings(store)) == ["tie"]


@pytest.mark.parametrize(("streams", "expected"), [(1, 25), (4, 10)])
def test_the_baseline_is_that_of_bench_under_the_nearest_load(store, history, streams, expected):
    save_bench(a=measured("none", None, 80, speed=25, streams=1), c=measured("none", None, 40, speed=10))
    history.run("none").job(speed=99, streams=streams).run().job(streams=streams, **HIGH)

    plain = overview(store, Scope()).plain

    assert (plain.stream_tokens_per_second, plain.source) == (expected, "bench")


@pytest.mark.parametrize(("rounds", "finding"), [((43.9, 44.1), "faster"), ((41, 47), "tie")])
def test_a_gain_within_the_spread_between_rounds_is_a_tie(store, history, rounds, finding):
    def repeated(method, depth, *seconds):
        runs = [measured(method, depth, each) for each in seconds]
        return runs[0] | {"samples": [run["samples"][0] for run in runs]}

    save_bench(c=repeated("none", None, 46.9, 47.1), d=repeated("dspark", 3, *rounds))
    history.run().job(speed=13, streams=4, **HIGH)

    assert list(findings(store)) == [finding]


def test_whole_decks_of_bench_outweigh_the_speed_of_decoding(store, history):
    save_bench(c=measured("none", None, 40, speed=10), d=measured("dspark", 3, 50, speed=13))
    history.run().job(speed=13, streams=4, **HIGH)

    assert findings(store) == {"slower": {"ratio": pytest.approx(0.8)}}


def test_positions_that_are_hardly_ever_accepted_suggest_a_depth(store, history):
    history.run(depth=5).job(steps=200, accepted=(150, 90, 40, 8, 2))

    assert findings(store)["too_deep"] == {"depth": 3, "share": pytest.approx(10 / 490)}


def test_positions_that_are_hardly_ever_drafted_cost_nothing(store, history):
    drafts = {
        "draft_steps": 200,
        "drafted_tokens": 420,
        "accepted_by_position": [150, 90, 8, 2],
        "accepted_tokens": 250,
    }
    history.run(depth=4).job(**drafts)

    assert "too_deep" not in findings(store)


def test_a_fall_in_acceptance_after_a_change_is_told(store, history):
    history.run("dspark").job(speed=30, **HIGH).run("mtp").job(speed=22, **LOW)

    assert findings(store)["acceptance_fell"] == pytest.approx({"before": 0.74, "now": 170 / 600})


def test_another_language_may_lower_the_rate(store, history):
    history.run("dspark").job(speed=30, language="en-US", **HIGH).run("mtp").job(speed=22, language="ja-JP", **LOW)

    assert "acceptance_fell" not in findings(store)


def test_a_deeper_draft_may_lower_the_rate(store, history):
    history.run(depth=3).job(**HIGH).run(depth=7).job(steps=200, accepted=(180, 150, 114, 80, 50, 40, 30))

    assert "acceptance_fell" not in findings(store)


def test_a_faster_setting_may_lower_the_rate(store, history):
    history.run("draft-model").job(speed=20, **HIGH).run("ngram").job(speed=30, **LOW)

    assert "acceptance_fell" not in findings(store)


@pytest.mark.parametrize(
    ("finding", "columns"),
    [("thinking", {"reasoning_tokens": 250}), ("queue", {"queue_seconds": 20}), ("prompt", {"prompt_seconds": 20})],
)
def test_a_large_share_of_time_is_named(store, history, finding, columns):
    history.run("none").job(speed=25, tokens=500, **columns)

    assert findings(store) == {"not_drafting": {}, finding: {"share": pytest.approx(0.5)}}


def test_time_that_the_engine_leaves_unexplained_counts_as_queueing(store, history):
    history.run("none").job(speed=25, tokens=500, decode_seconds=8, prompt_seconds=0)

    assert findings(store)["queue"] == {"share": pytest.approx(0.6)}


def test_the_wait_in_the_gateway_is_not_counted_twice(store, history):
    history.run("none").job(speed=25, tokens=500, decode_seconds=8, prompt_seconds=0, gateway_queue_seconds=12)

    shares = overview(store, Scope()).current.totals.time_shares

    assert (shares["gateway_queue"], shares.get("waiting")) == (pytest.approx(0.6), 0)
    assert findings(store)["queue"] == {"share": pytest.approx(0.6)}


def test_a_few_tokens_give_no_advice(store, history):
    history.run("none").job(speed=25).run().job(speed=5, tokens=40, **HIGH)

    assert list(findings(store)) == ["too_few"]
