"""What the model wrote, put together from a whole reply or from the deltas of a stream."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any


@dataclass
class _ToolCall:
    id: str = ""
    name: str = ""
    arguments: list[str] = field(default_factory=list)


class AssistantMessage:
    """Parts of any other shape than OpenAI's are passed over."""

    def __init__(self) -> None:
        self._content: list[str] = []
        self._reasoning: list[str] = []
        self._tool_calls: defaultdict[str, _ToolCall] = defaultdict(_ToolCall)

    def add(self, part: object) -> None:
        if not isinstance(part, dict):
            return
        if content := _text(part, "content"):
            self._content.append(content)
        if reasoning := _text(part, "reasoning") or _text(part, "reasoning_content"):
            self._reasoning.append(reasoning)
        if isinstance(tool_calls := part.get("tool_calls"), list):
            for position, told in enumerate(tool_calls):
                if isinstance(told, dict):
                    call, function = self._tool_calls[str(told.get("index", position))], told.get("function")
                    call.id = call.id or _text(told, "id")
                    call.name = call.name or _text(function, "name")
                    call.arguments.append(_text(function, "arguments"))

    @property
    def said(self) -> str:
        """The answer, or with none the arguments of its tool calls."""
        return "".join(self._content) or "".join("".join(call.arguments) for call in self._tool_calls.values())

    def as_json(self) -> dict[str, Any]:
        """The assistant's turn in a conversation."""
        tool_calls = [
            {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": "".join(call.arguments)}}
            for call in self._tool_calls.values()
        ]
        extras = {"reasoning_content": "".join(self._reasoning), "tool_calls": tool_calls}
        told = {name: value for name, value in extras.items() if value}
        return {"role": "assistant", "content": "".join(self._content), **told}


def _text(part: object, name: str) -> str:
    value = part.get(name) if isinstance(part, dict) else None
    return value if isinstance(value, str) else ""
