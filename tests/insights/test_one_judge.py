"""The same times get the same ruling from `bench`, from `tune` and from the dashboard."""

import pytest

from draftdeck.measuring.insights import standings
from draftdeck.measuring.results.saved import saved_results
from draftdeck.measuring.tuning import describe
from draftdeck.measuring.tuning.verdict import judged
from draftdeck.serving.engine import EngineRun
from tests.support.history import MODEL, measured, save_bench, save_tuning

RUNNING = EngineRun(engine="vllm", model=MODEL, served_model="", method="dspark", depth=3)
# Seconds with drafting against 100 without, its tokens against 500, the decks on each side, and the ruling.
CASES = [
    (80, 500, 1, "faster"),
    (120, 500, 1, "slower"),
    (90, 500, 1, "tie"),
    (90, 500, 4, "faster"),
    (96, 500, 30, "faster"),
    (98, 500, 60, "tie"),
    (80, 400, 4, "tie"),
    (120, 600, 4, "tie"),
    (80, 600, 4, "faster"),
]
pytestmark = pytest.mark.parametrize(("seconds", "tokens", "decks", "ruling"), CASES)


def sides(seconds, tokens, decks):
    """With and without drafting. No document is repeated, as among a user's decks."""
    for run, written in (
        (measured("dspark", 3, seconds, words=9), tokens),
        (measured("none", None, 100, words=9), 500),
    ):
        (sample,) = run["samples"]
        sample["counts"]["completion_tokens"] = written
        yield run | {"samples": [sample | {"document": str(number)} for number in range(decks)]}


def test_bench_and_the_dashboard_agree(store, seconds, tokens, decks, ruling):
    drafted, plain = sides(seconds, tokens, decks)
    save_bench(c=plain, d=drafted)

    assert f"{ruling}.\n" in describe(next(saved_results()))
    assert standings(store, running=RUNNING).verdict.on_drafting.outcome == ruling


def test_tune_and_the_dashboard_agree(store, seconds, tokens, decks, ruling):
    save_tuning(*sides(seconds, tokens, decks))

    tuning = judged(next(saved_results()))

    assert ("tie" if tuning.tied else "faster" if tuning.winner.drafts else "slower") == ruling
    assert standings(store, running=RUNNING).verdict.on_drafting.outcome == ruling


def test_the_users_own_decks_are_judged_alike(store, history, seconds, tokens, decks, ruling):
    history.run("none").decks(*[100] * decks).run().decks(*[seconds] * decks, tokens=tokens)

    assert standings(store).verdict.on_drafting.outcome == ruling
