"""Our errors, warnings and labels as values: English for programs, and translated with gettext where they are shown."""

import gettext
import io
import re
from collections.abc import Iterable, Mapping
from functools import cache
from importlib.resources import files
from numbers import Number
from string import Formatter
from typing import Any, Self

_FORMATTER = Formatter()
# How vLLM and llama.cpp refuse a call that does not fit their context.
_TOO_LONG = re.compile(
    r"(?:maximum context length is |maximum model length of |greater than max_model_len=(?:\w+=)?"
    r"|exceeds the available context size \()(\d+)"
)


class Notice(str):
    """A message. As a string it is the English, and it remembers the `template` and `fields` that it was made of.

    A field that is itself a notice is translated in turn. Any other is someone's own words, and stays as it is.
    """

    template: str
    fields: Mapping[str, str]

    def __new__(cls, template: str, /, **fields: object) -> Self:
        specs = {name: spec or "" for _, name, spec, _ in _FORMATTER.parse(template) if name}
        texts = {name: _as_text(value, specs.get(name, "")) for name, value in fields.items()}
        notice = super().__new__(cls, _filled(template, texts))
        notice.template, notice.fields = template, texts
        return notice

    def __str__(self) -> Self:
        """So that `str(error)` is still a notice."""
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return restored, (stored(self),)

    def __add__(self, other: str) -> "Notice":
        return joined([self, other], "") if isinstance(other, str) else NotImplemented

    def __radd__(self, other: str) -> "Notice":
        return joined([other, self], "") if isinstance(other, str) else NotImplemented

    @property
    def slide(self) -> int | None:
        """The slide that it is about, counted from 1."""
        return int(self.fields["slide"]) if "slide" in self.fields else None

    @property
    def file(self) -> str | None:
        """The file that it is about."""
        named = self.fields.get("file")
        return named.file or named if isinstance(named, Notice) else named

    def but(self, **fields: object) -> "Notice":
        """The same message with some fields changed."""
        return Notice(self.template, **{**self.fields, **fields})


def on_slide(slide: int, message: str) -> Notice:
    return Notice("Slide {slide}: {message}", slide=slide, message=message)


def in_file(file: str, message: str) -> Notice:
    return Notice("{file}: {message}", file=file, message=message)


def slide_of(message: str) -> int | None:
    return message.slide if isinstance(message, Notice) else None


def renumbered(message: str, slide: int) -> str:
    """A message about a slide that has moved."""
    return message.but(slide=slide) if isinstance(message, Notice) and message.slide else message


def joined(messages: Iterable[str], separator: str = " ") -> Notice:
    """Several messages as one, each still translated. Empty ones are left out."""
    fields = {f"part{number}": message for number, message in enumerate(filter(None, messages))}
    return Notice(separator.join(f"{{{name}}}" for name in fields), **fields)


def without_stop(message: str) -> str:
    """A sentence that is to stand inside another."""
    return Notice("{sentence:no_stop}", sentence=message) if message.endswith((".", "。")) else message


def translated(message: str, language: str) -> str:
    """Returns a message for a reader of this language. Plain text is translated only if it is a whole template."""
    if not message or not language.startswith("ja"):
        return message
    if not isinstance(message := _in_our_words(message), Notice):
        return _japanese().gettext(message)
    template = _japanese().gettext(message.template) if message.template else ""
    if template.startswith("{part0}"):
        template = template.replace("; ", "。").replace(", ", "・")
    fields = {name: _in_our_words(text) if name == "message" else text for name, text in message.fields.items()}
    fields = {name: translated(text, language) if isinstance(text, Notice) else text for name, text in fields.items()}
    return _filled(template, fields, is_japanese=True)


def _in_our_words(text: str) -> str:
    """An engine's words stay as they are, except for the one refusal that users meet every day."""
    if isinstance(text, Notice) or not (found := _TOO_LONG.search(text)):
        return text
    return Notice(
        "The prompt and its reply do not fit the model's {tokens} tokens. Shorten them, or raise --context.",
        tokens=found[1],
    )


def stored(message: str) -> Any:
    """Returns a message as JSON data, which `restored` reads."""
    if not isinstance(message, Notice):
        return message
    return {"template": message.template, "fields": {name: stored(text) for name, text in message.fields.items()}}


def restored(data: Any) -> str:
    """Raises ValueError for what `stored` did not write."""
    match data:
        case str():
            return data
        case {"template": str(template), "fields": dict(fields)}:
            return Notice(template, **{name: restored(value) for name, value in fields.items()})
    raise ValueError("not a message")


def _as_text(value: object, spec: str) -> str:
    return format(value, spec) if isinstance(value, Number) else str(value)


def _filled(template: str, fields: Mapping[str, str], *, is_japanese: bool = False) -> str:
    """Unlike `str.format`, it reads no attributes, so a template from another process is safe."""
    text = ""
    for literal, name, spec, _ in _FORMATTER.parse(template):
        value = fields.get(name, "") if name else ""
        for piece in (literal, value.removesuffix(".").removesuffix("。") if spec == "no_stop" else value):
            text = _spaced(text, piece) if is_japanese else "".join((text, piece))
    return text


def _spaced(text: str, piece: str) -> str:
    """A space sets off figures and Latin letters, and is not wanted between two Japanese words."""
    before, after = text.removesuffix(" "), piece.removeprefix(" ")
    if before[-1:].isascii() or after[:1].isascii():
        return "".join((text, piece))
    return "".join((before, after.removeprefix("。") if before.endswith("。") else after))


def catalogue() -> Any:
    """Every template that we have, with its Japanese."""
    import polib

    return polib.pofile((files(__package__) / "ja.po").read_text(encoding="utf-8"))


@cache
def _japanese() -> gettext.GNUTranslations:
    # Compiled here, so that no stale binary can stand beside the catalogue.
    return gettext.GNUTranslations(io.BytesIO(catalogue().to_binary()))
