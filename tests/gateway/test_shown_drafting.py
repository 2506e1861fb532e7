"""An attached engine's drafting is recorded as its replies show it, though no health check saw it restart."""

import pytest

from draftdeck.measuring.insights import Setup, standings
from draftdeck.serving.engine import EngineChoice
from draftdeck.serving.jobs import Store
from draftdeck.serving.service import open_session
from tests.support.replay import ReplayEngine
from tests.support.serving import GatewayClient
from tests.support.stepping import ENGLISH, stepped_reply


def decks_by_setup(kind, said, depths, drafted_share=1):
    """Makes a deck at each depth. Returns Compare's rows, oldest first, and its advice."""
    left = iter(depths)

    def answer(_):
        return stepped_reply(ENGLISH, 1, next(left), 1.2, kind, drafted_share)

    with ReplayEngine(answer, kind) as engine, open_session(EngineChoice(url=engine.url, **said), print) as session:
        gateway = GatewayClient(session.url, session.key)
        with gateway.http:
            for number in range(len(depths)):
                gateway.chat(f"deck-{number}").raise_for_status()
                gateway.report(f"deck-{number}", slides=5)
        running = session.status().run
    with Store() as store:
        seen = standings(store, running=running)
    assert seen.summaries[0].setup == Setup.of(running)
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
