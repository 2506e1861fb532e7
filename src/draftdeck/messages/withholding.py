"""Messages as a job's record may hold them. Everyone sees those records, so they have our words and no document's."""

import re
from functools import cache, lru_cache
from string import Formatter

from draftdeck.messages import Notice, catalogue

NOT_KEPT = Notice("This message is not kept, as it may quote a document.")
_GAP = "…"
_COUNT_FIELDS = re.compile(
    r"slides?|pages?|line|rows|cells|count\d?|left_out|omitted|surplus|waiting|most(?:_\w+)?|limit"
    r"|(?:\w+_)?(?:seconds|tokens|status)|status_code"
)
_COUNT = re.compile(r"[\d,]{1,11}")
_ONLY_JOINS = re.compile(r"(?:\{(?:part\d+|sentence:no_stop|file|message|place)\}|[ ,;:.\n])*")
_ENGINE_FAILED = Notice("The model server failed: {message}", message="").template
_BEFORE_A_QUOTATION = re.compile(r"(?:[A-Za-z0-9 .,()=_/+%…-]|(?<=[A-Za-z])'(?=[a-z])){0,300}")
_QUOTED_WORD = re.compile(r"""(?<![^ ])(["`])[\w./-]{1,80}\1""")
_DEEPEST = 8


def withheld(message: str) -> str:
    """A message with a gap for every field but a count. Words that are not in our catalogue are not kept at all."""
    return _withheld(message, _DEEPEST) or NOT_KEPT


def engine_error(error: str) -> str:
    """An engine's own words, up to the first mark after which it may be quoting a prompt, a schema or a reply."""
    if isinstance(error, Notice):
        return withheld(error)
    error = _QUOTED_WORD.sub(_GAP, error)
    opening = "".join(_BEFORE_A_QUOTATION.findall(error)[:1])
    return error if opening == error else f"{opening.rstrip(' …')} {_GAP}".lstrip()


def _withheld(notice: str, depth: int) -> Notice | None:
    if not isinstance(notice, Notice):
        return _recognised(notice, depth) if depth else None
    if not depth or not (notice.template in _templates() or _ONLY_JOINS.fullmatch(notice.template)):
        return None
    fields = {}
    for _, name, _, _ in Formatter().parse(notice.template):
        if name is not None:
            fields[name] = _field(notice, name, depth - 1)
    return Notice(notice.template, **fields)


def _field(notice: Notice, name: str, depth: int) -> str:
    text = notice.fields.get(name, "")
    if not text or (_COUNT_FIELDS.fullmatch(name) and _COUNT.fullmatch(text)):
        return text
    if notice.template == _ENGINE_FAILED:
        return engine_error(text)
    own = _withheld(text, depth) if isinstance(text, Notice) or name == "message" else None
    return own or ("0" if name == "slide" else _GAP)


@lru_cache(maxsize=256)
def _recognised(text: str, depth: int) -> Notice | None:
    """Plain text, as release 0.2.0 stored and its plugins send, by the template that explains the most of it."""
    readings = (
        _withheld(Notice(template, **fields), depth)
        for template, pieces in _templates().items()
        if text.startswith(pieces[0][0]) and (fields := _fields(text, pieces)) is not None
    )
    return max((found for found in readings if found and _words(found)), key=_words, default=None)


def _words(message: str) -> int:
    return sum(map(str.isalnum, message))


def _fields(text: str, pieces: list[tuple[str, str]]) -> dict[str, str] | None:
    (words, name), *later = pieces
    fields, rest = {}, text[len(words) :]
    for words, next_name in later:
        is_last = not next_name
        end = len(rest) - len(words) if is_last else rest.find(words)
        if end < 1 or not rest.startswith(words, end):
            return None
        fields[name], rest, name = rest[:end], rest[end + len(words) :], next_name
    is_sound = not rest and all(value.isdecimal() for key, value in fields.items() if key == "slide")
    return fields if is_sound else None


@cache
def _templates() -> dict[str, list[tuple[str, str]]]:
    """Each as runs of words with the field that follows, which for the last run is empty."""
    found = {}
    for entry in catalogue():
        pieces = [(words, name or "") for words, name, _, _ in Formatter().parse(entry.msgid)]
        found[entry.msgid] = [*pieces, ("", "")] if pieces[-1][1] else pieces
    return found
