"""Every schema that the writers send, found by running them with a model that records what it is asked.

A new kind of call needs a line in `_JOBS` that leads to it.
"""

import io
import json
import re
from contextlib import suppress
from dataclasses import replace
from string import ascii_uppercase

import docx

from draftdeck.errors import DraftDeckError
from draftdeck.making.llm.model import Model, Reply
from draftdeck.making.writer.plan import VISUALS
from draftdeck.pipeline import Brief, Upload, check_deck, make_deck, revise_deck
from tests.support.places import EXAMPLES

_DECK = "# Review\n\n## Tickets rose\n- Tickets rose to 14,900\n- The team stayed the same size\n"
_RECORDS = "month,region,sales\n" + "".join(
    f"2026-{month:02}-01,{region},{100 * month + len(region)}\n"
    for month in range(1, 13)
    for region in ("North", "South", "East", "West", "Abroad")
)


def _example(name):
    return Upload(name, (EXAMPLES / name).read_bytes())


def _long_report():
    memo = (EXAMPLES / "support-review-en.md").read_text(encoding="utf-8")
    return Upload("long.md", "\n".join(memo.replace("## ", f"## Site {site}: ") for site in range(12)).encode())


def _illustrated_report():
    document, file = docx.Document(), io.BytesIO()
    document.add_picture(str(EXAMPLES / "packing-hall.png"))
    document.add_paragraph(" ".join(f"Tickets rose at site {site}." for site in range(2 * len(VISUALS))))
    document.save(file)
    return Upload("illustrated.docx", file.getvalue())


_JOBS = (
    lambda model: make_deck(Brief([_illustrated_report()], slides=len(VISUALS) + 1, writer="planned"), model),
    lambda model: make_deck(Brief([_example("support-review-en.md")], writer="quick"), model),
    lambda model: make_deck(Brief([_example("factory-report-ja.md")], writer="quick"), model),
    lambda model: make_deck(Brief(topic="Remote work", slides=9, writer="quick"), model),
    lambda model: make_deck(Brief([_example("support-review-en.md")], writer="planned"), model),
    lambda model: make_deck(
        Brief([_example("support-review-en.md")], writer="planned"), replace(model, writer="quick")
    ),
    lambda model: make_deck(Brief([Upload("sales.csv", _RECORDS.encode())], slides=3, writer="planned"), model),
    lambda model: make_deck(Brief([_long_report()], slides=3, writer="planned"), replace(model, context_tokens=4096)),
    lambda model: make_deck(Brief(topic="Grow 5%, 10%, then 20%", slides=len(VISUALS) + 1, writer="planned"), model),
    lambda model: make_deck(Brief([_example("support-review-en.md")], slides=3, kind="proposal"), model),
    lambda model: make_deck(Brief([_example("support-review-en.md")], "Teach it", 3, "ja", kind="training"), model),
    lambda model: revise_deck(_DECK, 1, "Shorten the title", model),
    lambda model: revise_deck(_DECK, 2, "Show it as steps", model, writer="quick"),
    lambda model: revise_deck(_DECK, None, "Add the sales", model, sources=[Upload("sales.csv", _RECORDS.encode())]),
    lambda model: make_deck(Brief([_example("support-review-en.md")], plan="## Tickets rose"), model),
    lambda model: make_deck(Brief([_example("support-review-en.md")], plan="---\nstamp: old\n---\n## Tickets"), model),
    lambda model: check_deck(
        Upload("deck.md", f"{_DECK}## 5 left".encode()), [_example("support-review-en.md")], model
    ),
)


def writer_schemas():
    """Each distinct schema, with the purpose of the first call that sent it."""
    found = {}

    def ask(request):
        if request.schema is None:
            return Reply("")
        found.setdefault(json.dumps(request.schema), request.purpose)
        cited = " ".join(re.findall(r"^\[(\w+)]", request.messages[-1].content, re.MULTILINE)[:2])
        reply = sample_of(request.schema)
        for slide in reply.get("slides", ()):
            if isinstance(slide, list) and len(slide) == 3:
                slide[-1] = cited
        return Reply(re.sub(r'"evidence": "[^"]*"', f'"evidence": "{cited}"', json.dumps(reply)))

    for job in _JOBS:
        # The replies are nonsense, so a job may well refuse them; it has asked by then.
        with suppress(DraftDeckError):
            job(Model(ask, context_tokens=131072, parallel=1))
    return [(purpose, json.loads(schema)) for schema, purpose in found.items()]


def sample_of(schema, turn=0):
    """A value that fits. The items of a list differ, so that a storyline goes through every visual."""
    if "enum" in schema:
        return schema["enum"][turn % len(schema["enum"])]
    match schema["type"]:
        case "object":
            return {name: sample_of(shape, turn) for name, shape in schema["properties"].items()}
        case "array" if "prefixItems" in schema:
            return [sample_of(shape, turn) for shape in schema["prefixItems"]]
        case "array":
            count = min(max(schema.get("minItems", 0), 2), schema.get("maxItems", 2**31))
            return [sample_of(schema["items"], each) for each in range(count)]
        case "string" if "pattern" in schema:
            return next(text for text in ("T1a, P2-P3", "999") if re.search(schema["pattern"], text))
        case "string":
            return f"Tickets rose at site {ascii_uppercase[turn % 26] * (1 + turn // 26)}"
        case "boolean":
            return True
    return schema.get("minimum", 1)
