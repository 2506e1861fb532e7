"""Reads the schema of a request that a stand-in engine must answer, also when it came as our compact grammar."""

import json
import re

_LITERAL = r'"(?:[^"\\]|\\.)*"'
_SCALARS = ("string", "integer", "number", "boolean")


def schema_in(body):
    if grammar := body.get("grammar") or body.get("structured_outputs", {}).get("grammar"):
        return schema_of(grammar)
    return body.get("response_format", {}).get("json_schema", {}).get("schema")


def schema_of(grammar):
    rules = dict(line.split(" ::= ", 1) for line in grammar.split("\n"))

    def shape(name):
        if name in _SCALARS:
            return {"type": name}
        body = rules[name]
        if body.startswith('"{"'):
            members = re.findall(rf'({_LITERAL}) " "\? (\w+)(\)\?)?', body.replace('"," " "? ', ""))
            named = [(json.loads(json.loads(key)[:-1]), value, optional) for key, value, optional in members]
            return {
                "type": "object",
                "properties": {key: shape(value) for key, value, _ in named},
                "required": [key for key, _, optional in named if not optional],
                "additionalProperties": False,
            }
        if pattern := re.fullmatch(r'"\\"" (.*) "\\""', body):
            return {"type": "string"} | ({"minLength": 1} if pattern[1] == "text" else {"pattern": f"^{pattern[1]}$"})
        if body == '"[]"':
            return {"type": "array", "items": {"type": "string"}, "minItems": 0, "maxItems": 0}
        if places := re.fullmatch(r'"\[" (\w.*) "\]"', body):
            items = [shape(name) for name in places[1].split(' "," " "? ')]
            return {"type": "array", "prefixItems": items, "minItems": len(items), "maxItems": len(items)}
        if listed := re.fullmatch(r'"\[" \((\w+)(?:.*\{(\d+),(\d*)\})?\)(\??) "\]"', body):
            item, more, most, may_be_empty = listed.groups("0")
            least = 0 if may_be_empty else int(more) + 1
            array = {"type": "array", "items": shape(item), "minItems": least}
            return array | {"maxItems": int(most) + 1} if most else array
        values = [json.loads(json.loads(literal)) for literal in re.findall(_LITERAL, body)]
        return {"type": "string" if isinstance(values[0], str) else "integer", "enum": values}

    return shape(rules["root"])
