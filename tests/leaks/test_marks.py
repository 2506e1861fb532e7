"""A mark in every unseen place of the sources and the template reaches no prompt, deck, job record or log."""

import json
import logging
import os
import re
from itertools import cycle
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from draftdeck.pipeline import Brief, Design, GatewayClient, Upload, make_deck
from draftdeck.serving.engine import EngineChoice
from draftdeck.serving.service import open_session
from draftdeck.serving.service.model import connect_model
from tests.support import marked
from tests.support.reopening import notes
from tests.support.replay import ReplayEngine


def echo(seen):
    """Fills any schema with the lines that it was shown, and so passes on whatever reaches it."""
    shown = "\n".join(message["content"] for message in seen.body["messages"])
    lines, ids = cycle(reversed(shown.strip().splitlines())), cycle(re.findall(r"\[([A-Z]\d[\w.]*)\]", shown) or [""])

    def filled(schema, name="", turn=0):
        if "const" in schema:
            return schema["const"]
        if "enum" in schema:
            return schema["enum"][turn % len(schema["enum"])]
        if "anyOf" in schema:
            return filled(schema["anyOf"][0], name, turn)
        if "properties" in schema:
            return {key: filled(inner, key, turn) for key, inner in schema["properties"].items()}
        if "prefixItems" in schema:
            return [filled(inner, name, turn) for inner in schema["prefixItems"]]
        if "items" in schema:
            length = min(max(schema.get("minItems", 0), 3), schema.get("maxItems", 99))
            return [filled(schema["items"], name, turn + index) for index in range(length)]
        text = next(ids) if name == "evidence" else next(lines)[:100]
        return {"integer": schema.get("minimum", 1), "number": 1, "boolean": False}.get(str(schema.get("type")), text)

    schema = seen.schema
    return json.dumps(filled(schema)) if schema else shown


@pytest.mark.slow
@pytest.mark.parametrize("writer", ["quick", "planned"])
@settings(max_examples=2, phases=[Phase.generate], suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(mark=st.text("abcdefgh", min_size=4, max_size=8).map("Zq{}".format), names=st.permutations([*marked.SOURCES]))
def test_no_mark_leaves_with_a_deck(writer, mark, names, caplog):
    caplog.set_level(logging.DEBUG, "draftdeck")
    brief = Brief([Upload(name, marked.SOURCES[name](mark)) for name in names], writer=writer)
    said = []
    with (
        ReplayEngine(echo, context=131_072) as engine,
        open_session(EngineChoice(url=engine.url), said.append) as session,
    ):
        model = connect_model(session.url, session.key, "deck", say=said.append)
        outcome = make_deck(brief, model, Design(template=marked.template(mark)))
        job = GatewayClient(session.url, session.key).report("deck", outcome)

    prompts = json.dumps([seen.body for seen in engine.requests])
    kept = b"".join(path.read_bytes() for path in Path(os.environ["DRAFTDECK_HOME"]).rglob("*") if path.is_file())
    assert ("Quillon" in prompts, outcome.writer, job["status"], bool(job["warnings"])) == (True, writer, "done", True)
    assert re.findall(f".{{0,40}}{mark}.{{0,40}}", prompts + outcome.markdown) == []
    assert marked.places_of(mark, outcome.pptx) == []
    assert not any(notes(outcome.pptx))
    for text in (mark, "Quillon", "c.pptx"):
        assert not marked.holds(text, kept + "".join([*said, caplog.text]).encode()), text


def test_the_search_finds_every_mark_that_is_planted():
    in_template = marked.places_of("Zqmark", marked.template("Zqmark"))

    assert {"docProps/custom.xml", "ppt/tags/tag1.xml", "ppt/slideMasters/slideMaster1.xml"} < set(in_template)
    assert sum("media" in name for name in in_template) == 2
    assert all(marked.places_of("Zqmark", make("Zqmark")) for make in (marked.word, marked.excel, marked.powerpoint))
