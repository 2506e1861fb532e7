"""Messages as a job's record may hold them. Everyone sees those records, so they have our words and no document's."""

import re
from functools import cache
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
_QUOTATION = re.compile('["“「].*', re.DOTALL)
_DEEPEST = 8


def withheld(message: str) -> str:
    """A message with a gap for every field but a count. Words that are not in our catalogue are not kept at all."""
    return _withheld(message, _DEEPEST) or NOT_KEPT


def unquoted(message: str) -> str:
    """Plain text, as other programs report and release 0.2.0 stored, up to its first quotation."""
    return message if isinstance(message, Notice) else _QUOTATION.sub(_GAP, message)


def engine_error(error: str) -> str:
    """An engine's own words, up to the first mark after which it may be quoting a prompt, a schema or a reply."""
    if isinstance(error, Notice):
        return withheld(error)
    error = _QUOTED_WORD.sub(_GAP, error)
    opening = "".join(_BEFORE_A_QUOTATION.findall(error)[:1])
    return error if opening == error else f"{opening.rstrip(' …')} {_GAP}".lstrip()


def _withheld(notice: str, depth: int) -> Notice | None:
    if not isinstance(notice, Notice):
        return Notice(notice) if notice in _templates() and "{" not in notice else None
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


@cache
def _templates() -> frozenset[str]:
    return frozenset(entry.msgid for entry in catalogue())
