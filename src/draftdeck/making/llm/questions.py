"""What is put to a model: a prompt, the schema of its answer, and the checks that the answer must pass."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from string import Template
from typing import Any

from draftdeck.making.llm.model import Message

type Answer = dict[str, Any]
"""An object that has the shape of its question's schema, with its strings tidied."""

type Checks = dict[str, Callable[[Any], Iterable[str]]]
"""For each field of an answer, a function that yields its faults."""


@dataclass(frozen=True)
class Question:
    opening: tuple[Message, ...]
    """The instruction and any example, which a deck's slides share."""
    material: str
    schema: Mapping[str, Any] | None
    """With None the reply is free text, which becomes the answer's one field, `text`."""
    max_tokens: int
    checks: Checks = field(default_factory=dict)
    purpose: str = "slide"
    thinking: bool = False
    keeps_partial: bool = False
    """Of a reply that was cut off, the whole items of its last list are worth having."""


def prompt(package: str | None, name: str, **values: object) -> str:
    """Returns `prompts/NAME.txt` of a package, with its `$fields` filled in."""
    return _template(package, name).substitute(values).strip()


@cache
def _template(package: str | None, name: str) -> Template:
    return Template((files(package) / "prompts" / f"{name}.txt").read_text(encoding="utf-8"))


def listing(item: Mapping[str, Any], least: int, most: int) -> dict[str, Any]:
    return {"type": "array", "items": item, "minItems": least, "maxItems": most}


def text_list(least: int, most: int) -> dict[str, Any]:
    return listing({"type": "string"}, least, most)


def choice(values: Iterable[str]) -> dict[str, Any]:
    """For a value that a model makes up, the first stands in; in a list, it is dropped."""
    return {"type": "string", "enum": list(values)}


@dataclass(frozen=True)
class _Optional:
    shape: object


def optional(shape: object) -> _Optional:
    """A field that a model may leave out, which costs no tokens. An object's first field cannot be one."""
    return _Optional(shape)


def shape_of_field(shape: object) -> Any:
    shape = shape.shape if isinstance(shape, _Optional) else shape
    return {"type": "string"} if shape is str else shape


def record(**fields: object) -> dict[str, Any]:
    """Returns the schema of an object that has just these fields. It never sets `maxLength`, which cuts sentences."""
    properties = {name: shape_of_field(shape) for name, shape in fields.items()}
    required = [name for at, (name, shape) in enumerate(fields.items()) if not (at and isinstance(shape, _Optional))]
    return {"type": "object", "properties": properties, "required": required, "additionalProperties": False}


def row(**fields: object) -> dict[str, Any]:
    """As `record`, but a model writes only the values, in a list. The answer has them under their names."""
    items = [shape_of_field(shape) | {"title": name} for name, shape in fields.items()]
    return {"type": "array", "prefixItems": items, "minItems": len(items), "maxItems": len(items)}


def strict(shape: Mapping[str, Any], figures: Sequence[str] = ()) -> dict[str, Any]:
    """For a small model: every value has its name before it, no text is empty, and a figure is one of these."""
    fields = shape.get("properties") or {one["title"]: one for one in shape.get("prefixItems", ())}
    if fields:
        shapes = {name: strict(one, figures) for name, one in fields.items()}
        named = record(**shapes | ({"figure": choice(figures)} if figures and "figure" in shapes else {}))
        return named | {"required": shape.get("required", named["required"])}
    if "items" in shape:
        return {**shape, "items": strict(shape["items"], figures)}
    return dict(shape) if shape.keys() & {"enum", "pattern"} else {"type": "string", "minLength": 1}


def example(asked: str, **answer: object) -> tuple[Message, Message]:
    """Returns a question and its answer for an opening. A small model follows an example far better than rules."""
    return Message("user", asked), Message("assistant", json.dumps(answer, ensure_ascii=False, separators=(",", ":")))
