"""Finds a deck's JSON among other text, reads it, and says where it is broken or cut off."""

import json
import re

from draftdeck import limits
from draftdeck.deck.markdown.front_matter import front_matter_length
from draftdeck.deck.markdown.lines import NumberedLine, starts_slide
from draftdeck.deck.report import ReadingReport, excerpt
from draftdeck.messages import Notice
from draftdeck.text.loose_json import mend_json

type Json = str | bool | list[Json] | dict[str, Json] | None
"""Numbers stay as they were typed, so that `1.50` keeps its zero."""

_START = re.compile(
    r"""(?:^[ \t]*+|(?<=[:：]) ?(?=\{\s*+"))(?:```(?:jsonc?|json5)?\s*+)?"""
    r"""(\{\s*+(?:["'}]|//|\w++\s?:|\Z)|\[\s*+(?:[{"']|\]\s*\Z|\Z))""",
    re.M | re.I,
)


def holds_json(lines: list[NumberedLine]) -> bool:
    """JSON may follow a few lines of chat, but not a heading, a list or front matter: there it is a slide's code."""
    if front_matter_length(lines):
        return False
    opening = []
    for _, text in lines[:40]:
        if starts_slide(text) or text.startswith(("- ", ":::", "~~~", "% ")):
            break
        opening.append(text)
    return bool(_START.search("\n".join(opening)))


def read_values(lines: list[NumberedLine], report: ReadingReport) -> list[Json]:
    """Every JSON value in the text: one deck, or one slide from each of several replies."""
    text = "\n".join(line.text for line in lines)
    values: list[Json] = []
    position = row = 0
    while True:
        found = _START.search(text, position)
        start = found.start(1) if found else len(text)
        if chat := re.sub(r"```\w*", "", text[position:start]).strip(", \n\t"):
            report.warn(
                lines[row].number, Notice("text around the deck was left out: {excerpt}", excerpt=excerpt(chat))
            )
        if not found:
            return values
        row += text.count("\n", position, start)
        while True:
            value, position = _value(text, start, lines, row, report)
            values.append(value)
            row += text.count("\n", start, position)
            if not (glued := re.compile(r"[ ,]*(?=\{)").match(text, position)):
                break
            start = glued.end()


def _value(text: str, start: int, lines: list[NumberedLine], row: int, report: ReadingReport) -> tuple[Json, int]:
    mended, end = _mended(text, start, lines, report)
    try:
        return json.loads(
            mended, strict=False, parse_int=str, parse_float=str, parse_constant=str, object_pairs_hook=_merged
        ), end
    except json.JSONDecodeError as error:
        number = lines[min(row + error.lineno - 1, len(lines) - 1)].number
        near = excerpt(mended[max(0, error.pos - 25) : error.pos + 25])
        raise report.error(
            number, Notice("this is not valid JSON ({cause}) near {excerpt}.", cause=error.msg.lower(), excerpt=near)
        ) from None


def _mended(text: str, start: int, lines: list[NumberedLine], report: ReadingReport) -> tuple[str, int]:
    mended, end, fault = mend_json(text, start, limits.MAX_NESTING)
    if fault == "too deep":
        number = lines[text.count("\n", 0, end)].number
        raise report.error(number, Notice("the JSON is nested more than {nesting} deep.", nesting=limits.MAX_NESTING))
    if fault == "cut off":
        written = text.rstrip("`\n ")
        raise report.error(
            Notice(
                "line {line}, column {column}",
                line=lines[written.count("\n")].number,
                column=len(written) - written.rfind("\n") - 1,
            ),
            Notice(
                "the text was cut off before the JSON ends, after {excerpt}. Allow the model more tokens, or ask "
                "for fewer slides.",
                excerpt=excerpt(written[-40:]),
            ),
        )
    return mended, end


def _merged(pairs: list[tuple[str, Json]]) -> dict[str, Json]:
    """A key that is given twice keeps both values."""
    merged: dict[str, Json] = {}
    repeated: dict[str, list[Json]] = {}
    for key, value in pairs:
        if key in merged and merged[key] != value:
            if key not in repeated:
                merged[key] = repeated[key] = listed(merged[key])
            repeated[key] += listed(value)
        else:
            merged[key] = value
    return merged


def listed(value: Json) -> list[Json]:
    return list(value) if isinstance(value, list) else [] if value is None else [value]
