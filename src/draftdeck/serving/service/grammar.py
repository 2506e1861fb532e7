"""Writes a JSON schema as a llama.cpp grammar that allows no line breaks or indentation.

Given the schema itself, llama.cpp lets the model choose the white space, which costs a third more tokens.
"""

import json
from collections.abc import Mapping
from typing import Any

# Denied its line break, a small model reaches for tokens such as `[".`, so a string cannot open with such a mark.
_STRING = r"""string ::= "\"" (([^"\\\x00-\x20.,;:\x7F] | escape) ([^"\\\x00-\x1F\x7F] | escape)*)? "\""
escape ::= "\\" (["\\/nt] | "u" [0-9a-fA-F]{4})"""
_KNOWN_KEYWORDS = {"type", "properties", "required", "additionalProperties", "enum", "title"}
_KNOWN_KEYWORDS |= {"items", "prefixItems", "minItems", "maxItems"}


class _UnsupportedError(Exception):
    """The schema uses something that is left to the engine's own converter."""


def compact_grammar(schema: Mapping[str, Any]) -> str | None:
    """Returns the grammar of a schema of objects, arrays and strings, or None for any other."""
    rules = [_STRING]

    def rule(node: Mapping[str, Any]) -> str:
        if not node.keys() <= _KNOWN_KEYWORDS:
            raise _UnsupportedError
        if "enum" in node:
            body = " | ".join(_literal(json.dumps(value, ensure_ascii=False)) for value in node["enum"])
        elif node.get("type") == "string":
            return "string"
        elif "prefixItems" in node and node.get("minItems") == node.get("maxItems") == len(node["prefixItems"]):
            body = '"[" ' + ' "," " "? '.join(map(rule, node["prefixItems"])) + ' "]"'
        elif node.get("type") == "array" and "items" in node and "prefixItems" not in node:
            body = _array(rule(node["items"]), node.get("minItems", 0), node.get("maxItems"))
        elif node.get("type") == "object" and "properties" in node:
            body = _object({name: rule(shape) for name, shape in node["properties"].items()}, node.get("required", ()))
        else:
            raise _UnsupportedError
        rules.append(f"rule{len(rules)} ::= {body}")
        return f"rule{len(rules) - 1}"

    try:
        root = rule(schema)
    except _UnsupportedError:
        return None
    return "\n".join([f"root ::= {root}", *rules])


def _array(item: str, least: int, most: int | None) -> str:
    if most == 0:
        return '"[]"'
    items = item if most == 1 else f'{item} ("," " "? {item}){{{max(0, least - 1)},{"" if most is None else most - 1}}}'
    return f'"[" ({items}){"" if least else "?"} "]"'


def _object(fields: Mapping[str, str], required: Any) -> str:
    members = [(f'{_literal(json.dumps(name) + ":")} " "? {value}', name in required) for name, value in fields.items()]
    if not members or not members[0][1]:
        raise _UnsupportedError
    rest = " ".join(f'("," " "? {member}){"" if needed else "?"}' for member, needed in members[1:])
    return f'"{{" {members[0][0]} {rest} "}}"'


def _literal(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
