"""An attached engine's drafting is recorded as its replies show it, though no health check saw it restart."""

import json
from itertools import zip_longest

import pytest

from draftdeck.measuring.insights import standings
from draftdeck.serving.engine import EngineChoice
from draftdeck.serving.jobs import Store, StoredRun
from draftdeck.serving.service import open_session
from tests.support.replay import Raw, ReplayEngine
from tests.support.serving import GatewayClient, stored, wait_until
from tests.support.stepping import ENGLISH, stepped_reply


def decks_by_setup(kind, said, depths, drafted_share=1, configurations="", port=0):
    """Makes a deck at each depth. Returns Compare's rows, oldest first, and its advice."""
    left = zip_longest(depths, configurations)

    def answer(_):
        depth, configuration = next(left)
        return stepped_reply(ENGLISH, 1, depth, 1.2, kind, drafted_share, configuration)

    with (
        ReplayEngine(answer, kind, port=port) as engine,
        open_session(EngineChoice(url=engine.url, **said), print) as session,
    ):
        gateway = GatewayClient(session.url, session.key)
        with gateway.http:
            for number in range(len(depths)):
                gateway.chat(f"deck-{number}").raise_for_status()
                gateway.report(f"deck-{number}", slides=5)
        running = session.status().run
    with Store() as store:
        seen = standings(store, running=running)
    assert seen.summaries[0].setup == seen.in_use
    return [(each.setup.method, each.setup.depth, each.totals.decks) for each in reversed(seen.summaries)], seen.advice


@pytest.mark.parametrize("kind", ["vllm", "llama.cpp"])
@pytest.mark.parametrize(
    ("said", "depths", "rows"),
    [
        ({"method": "dspark", "depth": 3}, (3, 0), [("dspark", 3, 4), ("none", None, 4)]),
        ({"method": "dspark", "depth": 3}, (3, 5), [("dspark", 3, 4), ("dspark", 5, 4)]),
        ({}, (5, 2), [(None, 5, 4), (None, 2, 4)]),
        ({"method": "none"}, (0, 3), [("none", None, 4), (None, 3, 4)]),
    ],
)
def test_other_drafting_gets_a_row_of_its_own_and_a_verdict(kind, said, depths, rows):
    found, advice = decks_by_setup(kind, said, [depth for depth in depths for _ in range(4)])

    assert found == rows
    assert advice[0].comparison.basis == "decks"


def test_ngrams_that_find_nothing_now_and_then_are_one_setup():
    depths = [3, 0, 0, 3, 0, 0, 0, 0, 3]

    found, _ = decks_by_setup("llama.cpp", {"method": "ngram", "depth": 3}, depths, drafted_share=0.2)

    assert found == [("ngram", 3, 9)]


@pytest.mark.parametrize(
    ("said", "depths", "configurations", "rows"),
    [
        ({"method": "dspark"}, (3, 3), "ab", [("dspark", 3, 4), (None, 3, 4)]),
        ({}, (3, 3), "ab", [(None, 3, 4), (None, 3, 4)]),
        ({"method": "dspark"}, (3, 3, 3), "aba", [(None, 3, 4), ("dspark", 3, 8)]),
    ],
)
def test_two_methods_at_one_depth_are_told_apart_by_vllms_fingerprint(said, depths, configurations, rows):
    found, advice = decks_by_setup("vllm", said, sorted(depths * 4), 1, "".join(each * 4 for each in configurations))

    assert found == rows
    assert advice[0].comparison.basis == "decks"


def test_the_fingerprint_that_comes_of_turning_drafting_off_is_no_other_change():
    found, advice = decks_by_setup("vllm", {"method": "dspark"}, [3, 0, 0, 0, 3, 3], 1, "abbbaa")

    assert found == [("none", None, 3), ("dspark", 3, 3)]
    assert advice[0].kind in ("faster", "slower", "tie")


def test_until_its_first_reply_the_engine_is_taken_for_the_one_that_it_was():
    with ReplayEngine() as free:
        port = free.port
    decks_by_setup("vllm", {"method": "dspark"}, [3, 3], 1, "aa", port)

    assert decks_by_setup("vllm", {"method": "dspark"}, [], port=port)[0] == [("dspark", 3, 2)]


def test_a_job_is_recorded_under_the_method_that_llama_cpps_slots_name():
    slot = {"id": 0, "speculative": True}
    with ReplayEngine(lambda _: stepped_reply(ENGLISH, 1, 3, kind="llama.cpp"), "llama.cpp") as engine:
        engine.pages["/slots"] = lambda: Raw(json.dumps([slot]).encode())
        with open_session(EngineChoice(url=engine.url, method="dspark", drafter="mine.gguf"), print) as session:
            gateway = GatewayClient(session.url, session.key)
            with gateway.http:
                gateway.chat("deck").raise_for_status()
                slot["params"] = {"speculative.types": "none,draft-simple"}
                wait_until(lambda: session.status().run.method == "draft-model")

    assert [(run.method, run.drafter) for run in stored(StoredRun)] == [("draft-model", None)]
