"""What users do today: one call for the whole deck as compact JSON. It is the baseline, so it is given every chance.

It is asked for no speaker notes and no white space, which would only make it slower, and it may keep a table.
"""

import json
import zlib
from typing import Any

from draftdeck.errors import DraftDeckError
from draftdeck.messages import Notice
from draftdeck.pipeline import Control, Message, Model, Outcome, Request, render_text
from draftdeck.text import detect_language
from draftdeck.text.measures import estimate_tokens

_MOST_TOKENS_PER_SLIDE = 400
_FIRST_TOKENS_PER_SLIDE = 100
_FIRST_TOKENS_PER_JAPANESE_SLIDE = 200
_TEMPLATE_TOKENS = 64
_TAIL_CHARACTERS = 1000
# Prose packs to about half its size, and a table of figures to a third.
_LOOP_PACKS_TO = 0.2

# Like our writer, it is shown an example: given rules alone, small models answer with fragments or empty bullets.
_INSTRUCTION = (
    "Turn the document into a deck of {count} slides in its language, as compact JSON. Keep all numbers. "
    'A slide may also have a "table", with "header" and "rows".'
)
_EXAMPLE_SOURCE = "Sales rose 7% to 520 units in May. Returns fell from 9 to 4."
_EXAMPLE_DECK = (
    '{"title":"May sales","slides":[{"title":"Sales rose 7%",'
    '"bullets":["520 units sold in May","Returns fell from 9 to 4"]}]}'
)


class CutOffError(DraftDeckError):
    """The reply ended before the deck did."""


class LongReplyError(DraftDeckError):
    """The reply was still sound when it reached the limit of a first try."""


def deck_in_one_call(
    source: str, slides: int, model: Model, control: Control, *, is_first_try: bool = False
) -> Outcome:
    """`slides` counts the cover. The reply goes through the renderer that our writer's decks go through.

    A first try has a low limit, which stops a runaway early. Watching a stream would slow the baseline down.
    """
    messages = (
        Message("system", _INSTRUCTION.format(count=slides - 1)),
        Message("user", _EXAMPLE_SOURCE),
        Message("assistant", _EXAMPLE_DECK),
        Message("user", source),
    )
    room = model.context_tokens - _TEMPLATE_TOKENS - sum(estimate_tokens(message.content) for message in messages)
    if room <= 0:
        raise CutOffError(
            Notice(
                "the document does not fit one call's {context_tokens} tokens; raise --context",
                context_tokens=model.context_tokens,
            )
        )
    max_tokens = min(room, _MOST_TOKENS_PER_SLIDE * slides)
    first_tokens = _FIRST_TOKENS_PER_JAPANESE_SLIDE if detect_language(source) == "ja-JP" else _FIRST_TOKENS_PER_SLIDE
    limit = min(max_tokens, first_tokens * slides) if is_first_try else max_tokens
    reply = model.ask(Request(messages, _schema(slides - 1), limit, control=control))
    if reply.cut_off and has_run_away(reply.text, source):
        raise CutOffError(Notice("the reply ran away, and was stopped at {tokens} tokens", tokens=limit))
    if reply.cut_off and limit < max_tokens:
        raise LongReplyError(
            Notice("the reply needs more than {tokens} tokens, so it is asked for again", tokens=limit)
        )
    if reply.cut_off:
        raise CutOffError(Notice("the reply was cut off at {tokens} tokens", tokens=max_tokens))
    try:
        deck = json.loads(reply.text, strict=False)
    except ValueError:
        raise CutOffError(Notice("the reply was not a whole JSON deck")) from None
    return render_text(json.dumps(deck), control=control)


def has_run_away(reply: str, source: str) -> bool:
    """Whether an unfinished reply repeats itself, or its last slide has outgrown the whole document."""
    if len(reply) < _TAIL_CHARACTERS / 2:
        return False
    tail = reply[-_TAIL_CHARACTERS:].encode(errors="replace")
    last_slide = reply.rpartition('"title"')[2]
    return len(zlib.compress(tail)) < _LOOP_PACKS_TO * len(tail) or len(last_slide) > len(source) + _TAIL_CHARACTERS / 2


def _schema(slides: int) -> dict[str, Any]:
    text = {"type": "string"}
    cells = {"type": "array", "items": text, "minItems": 1}
    table = _object({"header": cells, "rows": {"type": "array", "items": cells, "minItems": 1}})
    slide = _object({"title": text, "bullets": cells | {"maxItems": 4}}, table=table)
    return _object({"title": text, "slides": {"type": "array", "items": slide, "minItems": slides, "maxItems": slides}})


def _object(required: dict[str, Any], **optional: Any) -> dict[str, Any]:
    properties = required | optional
    return {"type": "object", "properties": properties, "required": list(required), "additionalProperties": False}
