"""The faster setup is found from whole decks that are alike, and is the same on every tab."""

import random

import pytest

from draftdeck.measuring.insights import Scope, overview, standings
from draftdeck.network.protocol import new_job_id
from draftdeck.serving.engine import EngineRun
from draftdeck.serving.jobs import GatewayClosed
from tests.support.history import MODEL, measured, save_bench, save_tuning


def verdicts(store, running=None):
    """Each finding with the method and depth of its rival, and Compare's marks by depth."""
    compared = standings(store, running=running)
    assert overview(store, Scope(benchmarks=False), running).advice[: len(compared.advice)] == compared.advice
    found = [(each.kind, each.comparison and each.comparison.rival.depth) for each in compared.advice]
    return found, {each.setup.depth: compared.verdict.mark(each.setup) for each in compared.summaries}


def test_faster_decoding_is_a_loss_when_decks_take_longer(store, history):
    history.run("none").decks(2.6, 2.6, decode_seconds=2).run().decks(3, 3, decode_seconds=1.5)

    [advice] = standings(store).advice

    assert (advice.kind, advice.change_to.method) == ("slower", "none")
    assert (advice.comparison.seconds, advice.comparison.rival_seconds) == pytest.approx((3, 2.6))


@pytest.mark.parametrize(
    ("seconds", "finding", "marks"),
    [
        (8, "ahead", {5: "fastest", 3: "slower"}),
        (12, "behind", {5: "slower", 3: "fastest"}),
        (10.3, "level", {5: "tie", 3: "tie"}),
    ],
)
def test_after_a_change_of_depth_the_faster_is_named_and_marked(store, history, seconds, finding, marks):
    history.run(depth=3).decks(10, 10, 10).run(depth=5).decks(seconds, seconds, seconds)

    assert verdicts(store) == ([(finding, 3), ("no_baseline", None)], marks)


@pytest.mark.parametrize(("seconds", "finding"), [(8, "ahead"), (12, "behind")])
def test_turning_drafting_off_gives_a_verdict(store, history, seconds, finding):
    history.run().decks(10, 10).run("none").decks(seconds, seconds)

    assert verdicts(store)[0] == [(finding, 3)]


def test_only_the_fastest_of_two_better_setups_is_advised(store, history):
    history.run("none").decks(9, 9, 9).run(depth=2).decks(7, 7, 7).run(depth=7).decks(12, 12, 12)

    assert [each.change_to and each.change_to.depth for each in standings(store).advice] == [None, 2]
    assert verdicts(store) == ([("slower", None), ("behind", 2)], {7: "slower", 2: "faster", None: "faster"})


@pytest.mark.parametrize(
    "unlike",
    [
        {"tokens": 2000},
        {"prompt_tokens": 9000},
        {"language": "en-US"},
        {"report": {"writer": "quick"}},
        {"report": {"writer": "planned", "slides": 20}},
        {"report": {"writer": "planned", "kind": "revision"}},
        {"name": new_job_id("tune-writer")},
    ],
)
def test_unlike_decks_are_not_compared(store, history, unlike):
    usual = {"prompt_tokens": 3000, "language": "ja-JP", "report": {"writer": "planned"}}
    history.run("none").decks(30, 30, **usual | unlike).run().decks(10, 10, **usual)

    assert verdicts(store)[0] == [("no_baseline", None)]


def test_a_lower_mean_from_smaller_decks_does_not_win(store, history):
    history.run("none").decks(10, 10).decks(80, 80, 80, tokens=4000)
    history.run().decks(12, 12, 12, 12).decks(96, tokens=4000)

    assert verdicts(store)[0] == [("slower", None)]


def test_decks_that_shared_the_engine_are_not_set_against_those_that_had_it_alone(store, history):
    start = history.run("none").now
    for _ in range(3):
        history.now = start
        history.decks(30)
    history.run().decks(10, 10, 10)

    assert verdicts(store)[0] == [("no_baseline", None)]


def test_a_deck_that_was_held_during_the_restart_does_not_count_against_the_new_setup(store, history):
    history.run("none").decks(10).run()
    history.now -= 50
    history.decks(58).decks(8)

    assert verdicts(store)[0] == [("faster", None)]


def test_a_change_beside_drafting_is_not_put_down_to_drafting(store, history):
    history.run("none", options='{"threads": 2}').decks(20, 20).run(options='{"threads": 8}').decks(10, 10)

    assert verdicts(store)[0] == [("ahead", None)]


def test_the_same_setup_from_before_an_upgrade_is_no_rival(store, history):
    history.run().decks(20, 20).run(parallel=8, options="{}").decks(10, 10)

    assert verdicts(store)[0] == [("no_baseline", None)]


def test_workflows_that_report_no_deck_are_judged_by_whole_jobs(store, history):
    for method, seconds in (("none", 10), ("dspark", 7)):
        history.run(method).decks(seconds, name=method, report=False)
        store.write([GatewayClosed(method, history.now)])

    [advice] = standings(store).advice

    assert (advice.kind, advice.comparison.basis) == ("faster", "jobs")


def test_noise_between_equal_setups_seldom_gives_a_winner(store, history):
    chance, outcomes = random.Random(0), []
    for model in map(str, range(20)):
        for method in ("none", "dspark"):
            history.run(method, model=model).decks(*(10 * chance.lognormvariate(0, 0.2) for _ in range(3)))
        outcomes.append(standings(store).advice[0].kind)

    assert outcomes.count("tie") >= 17


def test_a_setup_that_has_made_nothing_yet_keeps_the_earlier_verdict(store, history):
    history.run(depth=3).decks(10, 10).run(depth=5).decks(13, 13)
    running = EngineRun(engine="vllm", model=MODEL, served_model="", method="mtp", depth=1)

    assert verdicts(store, running) == (
        [("behind", 3), ("too_few", None), ("full_precision", None)],
        {5: "slower", 3: "fastest"},
    )


@pytest.mark.parametrize(
    ("own", "finding"), [((12,), "slower"), ((10, 10, 10), "tie"), ((11,), "tie"), ((10,), "faster")]
)
def test_the_users_decks_go_before_samples_unless_they_show_nothing(store, history, own, finding):
    save_bench(c=measured("none", None, 40), d=measured("dspark", 3, 20))
    history.run("none").decks(10, 10, 10, streams=4).run().decks(*own, streams=4)

    assert verdicts(store)[0] == [(finding, None)]


def test_single_calls_are_judged_by_the_single_calls_of_bench(store, history):
    one_call = {"a": measured("none", None, 80, streams=1), "b": measured("dspark", 3, 50, streams=1)}
    save_bench(c=measured("none", None, 40), d=measured("dspark", 3, 50), **one_call)
    history.run().decks(10)

    assert standings(store).advice[0].comparison.ratio == pytest.approx(1.6)


@pytest.mark.parametrize(
    ("method", "depth", "expected"),
    [
        ("dspark", 3, [("faster", None)]),
        ("dspark", 4, [("faster", None)]),
        ("dspark", 7, [("tie", None), ("behind", 3)]),
        ("none", None, [("behind", 3)]),
        ("mtp", 1, [("tuned", None)]),
    ],
)
def test_a_tunings_winner_is_advised_and_what_it_ruled_out_is_not(store, history, method, depth, expected):
    tied, thin = measured("dspark", 4, 29), measured("dspark", 5, 10, words=50)
    save_tuning(
        measured("dspark", 3, 30),
        measured("none", None, 40, words=100),
        measured("dspark", 7, 41),
        tied,
        thin,
        tied=[tied],
    )
    history.run(method, depth).decks(10, streams=4)

    assert verdicts(store)[0] == expected


def test_one_call_arms_with_different_flags_say_nothing_of_drafting(store, history):
    save_bench(a=measured("none", None, 80, streams=1), b=measured("dspark", 3, 50, streams=1) | {"flags": ["x=1"]})
    history.run().decks(10)

    assert verdicts(store)[0] == [("no_baseline", None)]


def test_a_tuning_that_chose_no_drafting_is_not_asked_for_again(store, history):
    save_tuning(measured("none", None, 30), measured("dspark", 3, 40), measured("dspark", 7, 50))
    history.run("none").decks(10, streams=4)

    assert verdicts(store)[0] == [("ahead", 3)]
