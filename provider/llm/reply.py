"""Gathers a streamed reply, and refuses one that is not whole."""

import json
from dataclasses import dataclass, field

from dify_plugin.entities.model.message import AssistantPromptMessage
from dify_plugin.errors.model import InvokeBadRequestError, InvokeConnectionError
from openai.types import CompletionUsage
from openai.types.chat.chat_completion_chunk import ChatCompletionChunk, ChoiceDeltaToolCall

from draftdeck.messages import Notice
from draftdeck.network.completions import text_of
from provider.server import CUT_OFF, RUNAWAY

ToolCall = AssistantPromptMessage.ToolCall

# A loop is this many characters that consist of one short piece, repeated.
_LOOP_LENGTH = 2000
_LONGEST_PIECE = 400
_RUNAWAY = Notice("{stop} and was stopped. Try again, or raise the temperature.", stop=RUNAWAY)


@dataclass
class StreamedReply:
    """Under `json_only` no thinking is shown, since Dify would take an object inside it for the answer."""

    json_only: bool
    answer: str = ""
    usage: CompletionUsage | None = None
    finish_reason: str | None = None
    _calls: dict[int, ToolCall] = field(default_factory=dict)
    _has_thought: bool = False
    _inside_think_tag: bool = False
    _tail: str = ""

    @property
    def tool_calls(self) -> list[ToolCall]:
        return list(self._calls.values())

    def add(self, chunk: ChatCompletionChunk) -> str:
        """Returns the text that Dify should show for this chunk."""
        self.usage = chunk.usage or self.usage
        if not chunk.choices:
            return ""
        choice = chunk.choices[0]
        self.finish_reason = choice.finish_reason or self.finish_reason
        # vLLM and llama.cpp name the field differently.
        thought = getattr(choice.delta, "reasoning", None) or getattr(choice.delta, "reasoning_content", None) or ""
        content = text_of(getattr(choice.delta, "content", None))
        if getattr(choice.delta, "refusal", None) or choice.finish_reason == "content_filter":
            raise InvokeBadRequestError(Notice("The model refused to answer."))
        self.answer += content
        self._has_thought |= bool(thought)
        self._stop_runaway(thought + content)
        for piece in getattr(choice.delta, "tool_calls", None) or ():
            self._add_to_call(piece)

        shown = ""
        if thought and not self.json_only:
            shown = thought if self._inside_think_tag else f"<think>\n{thought}"
            self._inside_think_tag = True
        if self._inside_think_tag and (content or self.finish_reason):
            shown += "\n</think>"
            self._inside_think_tag = False
        return shown + content

    def raise_unless_whole(self) -> None:
        if self.finish_reason == "repetition":
            raise InvokeBadRequestError(_RUNAWAY)
        if self.finish_reason == "length":
            cure = (
                Notice("Thinking used every token: turn it off, or set a thinking budget.")
                if self._has_thought and not self.answer.strip()
                else Notice("Raise Max tokens, ask for less, or serve the model with a longer context.")
            )
            raise InvokeBadRequestError(Notice("{stop} at the token limit. {message}", stop=CUT_OFF, message=cure))
        if self.finish_reason in {None, "abort", "error"}:
            raise InvokeConnectionError(
                Notice("The server broke off before the reply was complete; see the engine's log.")
            )
        if self.json_only and not self._calls:
            try:
                json.loads(self.answer, strict=False)
            except ValueError:
                raise InvokeBadRequestError(
                    Notice("The reply is not complete JSON. Remove any stop words, and any maxLength from the schema.")
                ) from None

    def _add_to_call(self, piece: ChoiceDeltaToolCall) -> None:
        empty = ToolCall(id="", type="function", function=ToolCall.ToolCallFunction(name="", arguments=""))
        call = self._calls.setdefault(piece.index, empty)
        call.id = piece.id or call.id
        if piece.function:
            call.function.name = piece.function.name or call.function.name
            call.function.arguments += piece.function.arguments or ""
            self._stop_runaway(piece.function.arguments or "")

    def _stop_runaway(self, text: str) -> None:
        tail = self._tail = (self._tail + text)[-_LOOP_LENGTH:]
        if len(tail) < _LOOP_LENGTH:
            return
        period = tail.find(tail[:-_LONGEST_PIECE], 1)
        if period > 0 and tail[period:] == tail[:-period]:
            raise InvokeBadRequestError(_RUNAWAY)
