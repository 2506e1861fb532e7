"""The planned writer on a larger model's recorded replies, whole and damaged."""

import json
import random
import re

import pytest

from draftdeck.pipeline import Model, ModelError, Reply, make_deck, read_sources
from tests.support.deckcheck import faults, needs_deckcheck
from tests.support.recorded import BRIEF, key_of, recorded_model, replies
from tests.support.reopening import charts, notes, slide_texts

INVENTED = [
    "7777",
    "7,777万",
    "77.77%",
    "{7777}",
    "{7777*12}",
    "{product(a3, 7777)}",
    "７７７７",
    "七千七百七十七円",
]
DAMAGE = [
    lambda text, chance: re.sub(r"\d[\d,.]*", lambda own: chance.choice([own[0]] * 4 + INVENTED), text),
    lambda text, chance: re.sub(
        r'(?<=[^":,\[{])"', lambda _: chance.choice(['"', f'{chance.choice(INVENTED)}"']), text
    ),
    lambda text, chance: re.sub(r"[PTQ]\d+", lambda own: chance.choice([own[0], "P999", "T7", "Q5", "P1-P9999"]), text),
    lambda text, chance: "".join(char for char in text if char not in "|{}()" or chance.random() < 0.8),
    lambda text, chance: re.sub(
        r"\[[^\[\]]*\]", lambda own: chance.choice([own[0], "[]", "null", "7777", '"x"']), text
    ),
    lambda text, chance: text.replace('","', '","' + f'{chance.choice(INVENTED)}","' * 30, 1),
    lambda text, chance: Reply(text[: chance.randrange(len(text))], cut_off=True),
    lambda text, _: f"<think>7777</think>\n```json\n{text}\n```",
    lambda *_: "売上は7777円でした。",
    lambda *_: ModelError("The engine stopped."),
]


@pytest.fixture(scope="module")
def documents():
    return read_sources(BRIEF)


@pytest.fixture(scope="module")
def outcome(documents):
    return make_deck(BRIEF, recorded_model(), documents=documents)


def test_the_recorded_run_gives_a_deck_with_our_sums_and_no_warning(outcome):
    text = "".join(slide_texts(outcome.pptx))

    assert (outcome.slides, outcome.model_slides, outcome.warnings) == (8, 7, ())
    # November's total and its shortfall are in neither source.
    assert all(figure in text for figure in ("5,643", "857万円", "1,400万円"))
    assert "忘年会" not in text
    assert len(charts(outcome.pptx)) >= 3
    assert "857万円 = " in outcome.deck.slides[0].evidence


@needs_deckcheck
def test_the_recorded_deck_has_no_fault(outcome, tmp_path):
    (path := tmp_path / "deck.pptx").write_bytes(outcome.pptx)

    assert faults(path) == []


@pytest.mark.parametrize("seed", range(15))
@pytest.mark.slow
def test_damaged_replies_and_a_credulous_review_give_no_crash_and_no_invented_figure(seed, documents):
    recorded = replies()

    def ask(request):
        if request.purpose == "review":
            return Reply(json.dumps({"doubts": []}))
        chance = random.Random(f"{seed} {request.messages[-1].content}")
        stubborn = json.dumps({name: f"売上は{chance.choice(INVENTED)}" for name in request.schema["properties"]})
        text = stubborn if request.purpose == "repair" else recorded.get(key_of(request), stubborn)
        reply = chance.choice(DAMAGE)(text, chance) if chance.random() < 0.7 else text
        if isinstance(reply, ModelError):
            raise reply
        return reply if isinstance(reply, Reply) else Reply(reply)

    damaged = make_deck(BRIEF, Model(ask, 131_072), documents=documents)

    assert not re.search("7,?777|77\\.77|７７７７|七千", "".join([*slide_texts(damaged.pptx), *notes(damaged.pptx)]))
    assert damaged.warnings
    assert damaged.slides <= 8
