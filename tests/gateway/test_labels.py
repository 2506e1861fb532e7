"""A call's purpose and language, and a job's kind and writer."""

import json
from dataclasses import replace

import pytest

from draftdeck.pipeline import GatewayClient, render_text
from draftdeck.serving.gateway.language import reply_language
from draftdeck.serving.jobs import Call
from tests.support.replay import Say
from tests.support.serving import stored

SLIDE = {"title": "売上は増加", "visual_kind": "column_chart", "evidence ids of the slide": ["p1", "p2", "t3"] * 9}


@pytest.mark.parametrize(
    ("reply", "language"),
    [
        (json.dumps(SLIDE), "ja-JP"),
        (f"```json\n{json.dumps(SLIDE, ensure_ascii=False, indent=2)}\n```", "ja-JP"),
        ('{"the title of the slide": "売上は前年を上回', "ja-JP"),
        ('["supported", "supported", "数値が一致する"]', "ja-JP"),
        ('<think>The user wants {"a": "b c"} and the rest of it in the deck.</think>売上は伸びた。', "ja-JP"),
        ('{"見出しの文章です": "Sales rose in the spring"}', "en-US"),
        ("## Der Umsatz ist gestiegen\n- und die Kosten nicht", "de-DE"),
        ('{"verdict": "supported", "evidence": ["p1"]}', None),
        ("1, 2, 3", None),
    ],
)
def test_a_replys_language_is_that_of_what_it_says(reply, language):
    assert reply_language(reply) == language


@pytest.mark.parametrize("stream", [False, True])
def test_each_call_records_its_purpose_and_language(gateway, engine, stream):
    replies = {
        "storyline": Say(json.dumps(SLIDE), reasoning="The user wants a slide on the sales of the year.", tokens=90),
        " Review ": Say("The claim is in the source."),
        "要約" * 50: Say("{}"),
    }
    for purpose, reply in replies.items():
        engine.answer = lambda _, reply=reply: reply
        gateway.chat("deck", purpose, stream=stream)
    figures = gateway.job("deck")

    assert (figures["language"], figures["purposes"]) == ("ja-JP", ["storyline", "review", "要約" * 20])
    assert {(call.purpose, call.language, call.accepted_tokens) for call in stored(Call)} == {
        ("storyline", "ja-JP", 4),
        ("review", "en-US", 4),
        ("要約" * 20, None, 4),
    }


def test_reports_carry_the_kind_and_the_writer(gateway):
    reports, outcome = GatewayClient(gateway.url, gateway.key), render_text("# Cover\n## One\n- A point")

    gateway.chat("chat")
    planned = reports.report("chat", None, "plan", "planned")
    written = reports.report("chat", replace(outcome, writer="planned"))
    gateway.chat("chat")
    revised = reports.report("chat", replace(outcome, kind="revision"))

    assert (planned["kind"], planned["writer"], planned["decks"]) == ("plan", "planned", 0)
    assert (revised["kind"], revised["writer"], revised["decks"], revised["revisions"]) == ("deck", "planned", 1, 1)
    assert revised["seconds"] > revised["deck_seconds"] == written["deck_seconds"]
    assert reports.report_failure("audit", "No source.", kind="check")["kind"] == "check"
