"""A model that keeps to the grammar and to nothing else, as a small one may."""

import json
import random

import pytest

from draftdeck.deck.markdown.writer import slide_markdown
from draftdeck.pipeline import Brief, Design, Model, Reply, Upload, make_deck, read_sources
from tests.support.places import EXAMPLES
from tests.support.recorded import SOURCES
from tests.support.reopening import slide_texts

WORDS = [
    *(
        "",
        "-",
        "Sales",
        "大阪",
        "合計",
        "10月",
        "2026年11月",
        "June",
        "Costs fell",
        "0",
        "12",
        "7777",
        "5%",
        "−5%",
        "14,900",
    ),
    *("{a1}", "{a2}", "{b1}", "-{a3}", "{c2}増", "{", "{}", "{sum()}", "{change(a1, a2)}", "{ratio(a1, 12)}", "{P1}"),
    *("12 × 5 = 60", "6,500万円", "288万円", "約400万円", "*a* <b>", "a | b", "T1 T1a T1b P2-P6", "P1-P9", "T1"),
]
BRIEFS = [
    SOURCES,
    *([Upload(name, (EXAMPLES / name).read_bytes())] for name in ("support-review-en.md", "factory-report-ja.md")),
]


def any_value(schema, chance):
    if "enum" in schema:
        return chance.choice(schema["enum"])
    if "prefixItems" in schema:
        title, *rest = (any_value(shape, chance) for shape in schema["prefixItems"])
        return [f"{title} {chance.choice('abcdefghijklmnop')}", *rest[:1], chance.choice(WORDS[-3:])]
    if schema["type"] == "array":
        count = chance.randint(schema["minItems"], min(schema["maxItems"], schema["minItems"] + 2))
        return [any_value(schema["items"], chance) for _ in range(count)]
    if schema["type"] == "object":
        fields = schema["properties"].items()
        return {
            name: any_value(shape, chance)
            for name, shape in fields
            if name in schema["required"] or chance.random() < 0.5
        }
    return chance.choice(WORDS)


@pytest.fixture(scope="module")
def documents():
    return [read_sources(Brief(sources)) for sources in BRIEFS]


@pytest.mark.parametrize("seed", range(9))
@pytest.mark.slow
def test_any_answer_that_fits_its_schema_gives_a_deck_with_no_invented_figure_or_stray_reference(seed, documents):
    def ask(request):
        chance = random.Random(f"{seed} {request.messages[-1].content}")
        answer = {"doubts": []} if request.purpose == "review" else any_value(request.schema, chance)
        return Reply(json.dumps(answer))

    brief = Brief(BRIEFS[seed % 3], slides=14, kind="report", language="ja" if seed % 4 == 0 else "")
    outcome = make_deck(brief, Model(ask, 131_072), Design(notes="script"), documents=documents[seed % 3])

    quizzes = {slide.title for slide in outcome.deck.slides if "::: choices" in slide_markdown(slide)}
    claims = "".join(text for text in slide_texts(outcome.pptx) if text.partition("\n")[0] not in quizzes)
    assert [text for text in ("7777", "{", "}") if text in claims] == []
