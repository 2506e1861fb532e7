"""Writes a JSON schema as a grammar, for llama.cpp and vLLM, that allows no line breaks or indentation.

Given the schema itself, both let the model choose the white space, which costs up to a third more tokens.
"""

import json
import re
from collections.abc import Mapping
from typing import Any

# Denied its line break, a small model reaches for tokens such as `[".`, so a string cannot open with such a mark.
_STRING = r"""string ::= "\"" text? "\""
text ::= ([^"\\\x00-\x20.,;:\x7F] | escape) ([^"\\\x00-\x1F\x7F] | escape)*
escape ::= "\\" (["\\/nt] | "u" [0-9a-fA-F]{4})"""
_SCALARS = {
    "integer": '"-"? ("0" | [1-9] [0-9]{0,15})',
    "number": '"-"? ("0" | [1-9] [0-9]{0,15}) ("." [0-9]{1,15})?',
    "boolean": '"true" | "false"',
}
_MOST_LISTED_INTEGERS = 1000
# A pattern of nothing but plain classes, groups and counts is written the same way in a grammar.
_PLAIN_PATTERN = re.compile(r"\^((?:\[[\w ,-]+\]|[()?*+]|\{\d+,\d+\})+)\$", re.ASCII)
_KNOWN_KEYWORDS = {"type", "properties", "required", "additionalProperties", "enum", "title", "pattern"}
_KNOWN_KEYWORDS |= {"items", "prefixItems", "minItems", "maxItems"}


class _UnsupportedError(Exception):
    """The schema uses something that is left to the engine's own converter."""


def compact_grammar(schema: Mapping[str, Any]) -> str | None:
    """Returns the grammar of a schema of objects, arrays and plain values, or None for any other."""
    # Names by their bodies, so that a shape that recurs is written once.
    rules: dict[str, str] = {}

    def rule(node: Mapping[str, Any]) -> str:
        node = _listed(node)
        if node == {"type": "string", "minLength": 1}:
            return rules.setdefault(f"{_literal('"')} text {_literal('"')}", "filled")
        if not node.keys() <= _KNOWN_KEYWORDS:
            raise _UnsupportedError
        if "enum" in node:
            body = " | ".join(_literal(json.dumps(value, ensure_ascii=False)) for value in node["enum"])
        elif "pattern" in node:
            if not (plain := _PLAIN_PATTERN.fullmatch(node["pattern"])):
                raise _UnsupportedError
            body = f"{_literal('"')} {plain[1]} {_literal('"')}"
        elif node.get("type") == "string":
            return "string"
        elif (kind := str(node.get("type"))) in _SCALARS:
            return rules.setdefault(_SCALARS[kind], kind)
        elif "prefixItems" in node and node.get("minItems") == node.get("maxItems") == len(node["prefixItems"]):
            body = '"[" ' + ' "," " "? '.join(map(rule, node["prefixItems"])) + ' "]"'
        elif node.get("type") == "array" and "items" in node and "prefixItems" not in node:
            body = _array(rule(node["items"]), node.get("minItems", 0), node.get("maxItems"))
        elif node.get("type") == "object" and "properties" in node:
            body = _object({name: rule(shape) for name, shape in node["properties"].items()}, node.get("required", ()))
        else:
            raise _UnsupportedError
        return rules.setdefault(body, f"rule{len(rules)}")

    try:
        root = rule(schema)
    except _UnsupportedError:
        return None
    return "\n".join([f"root ::= {root}", _STRING, *(f"{name} ::= {body}" for body, name in rules.items())])


def _listed(node: Mapping[str, Any]) -> Mapping[str, Any]:
    """A short range of integers as the list of them."""
    match node:
        case {"type": "integer", "minimum": int(least), "maximum": int(most), **rest}:
            if not rest and 0 <= most - least < _MOST_LISTED_INTEGERS:
                return {"enum": list(range(least, most + 1))}
    return node


def _array(item: str, least: int, most: int | None) -> str:
    if most == 0:
        return '"[]"'
    items = item if most == 1 else f'{item} ("," " "? {item}){{{max(0, least - 1)},{"" if most is None else most - 1}}}'
    return f'"[" ({items}){"" if least else "?"} "]"'


def _object(fields: Mapping[str, str], required: Any) -> str:
    keys = {name: _literal(f"{json.dumps(name, ensure_ascii=False)}:") for name in fields}
    members = [(f'{keys[name]} " "? {value}', name in required) for name, value in fields.items()]
    if not members or not members[0][1]:
        raise _UnsupportedError
    rest = " ".join(f'("," " "? {member}){"" if needed else "?"}' for member, needed in members[1:])
    return f'"{{" {members[0][0]} {rest} "}}"'


def _literal(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
