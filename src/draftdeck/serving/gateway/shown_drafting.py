"""Tells from an attached engine's replies how it drafts.

Its owner may restart it with other drafting at any time, even between two health checks. Neither the flags that `serve`
was given nor what the engine said at first can then be trusted.
"""

from collections.abc import Mapping
from typing import Any

from draftdeck.serving.engine import EngineRun

_LEAST_TOKENS = 32
_HINTS_NEEDED = 3
_WHOLE_WITHIN = 0.08
_SOME_DEPTH = -1


class ShownDrafting:
    """vLLM's replies state the depth. llama.cpp's only hint at it, and none states that there is no drafter.

    vLLM never names its method, but another method has another fingerprint.
    """

    def __init__(self) -> None:
        self._has_seen_drafts = False
        self._labelled: str | None = None
        """The fingerprint that the user's word is taken for: the first that drafts."""

    def begin(self, told: EngineRun) -> None:
        """`told` is what the engine and the user say of a start. `run` is that, as the replies correct it."""
        self._told = self.run = told
        self._hints: list[int] = []
        self._needed = _HINTS_NEEDED
        self._is_confirmed = self._drafts_vary = False

    def hear(self, told: EngineRun) -> bool:
        """Takes what is now said of the same start, and returns whether that names another method."""
        if told.method == self._told.method:
            return False
        self._told = told
        if self.run.method != "none":
            self.run = self.run.model_copy(update={"method": told.method, "drafter": told.drafter})
        return True

    def read(self, call: Mapping[str, Any], fingerprint: str | None) -> bool:
        """Takes an answered call's columns, and returns whether the engine may have changed since the last."""
        if is_another := bool(fingerprint) and self.run.fingerprint not in (None, fingerprint):
            self.begin(self._told)
        is_news = self._follow_depth(call)
        if fingerprint := fingerprint or self.run.fingerprint:
            self.run = self.run.model_copy(update={"fingerprint": fingerprint})
        if fingerprint and self.run.method != "none":
            self._labelled = self._labelled or fingerprint
            if fingerprint != self._labelled:
                self.run = self.run.model_copy(update={"method": None, "drafter": None})
        return is_another or is_news

    def _follow_depth(self, call: Mapping[str, Any]) -> bool:
        if (depth := self._depth_shown(call)) is None:
            return False
        is_stated = bool(call["accepted_by_position"])
        shown = self._with_depth(depth)
        if shown == self.run:
            # An n-gram drafter has nothing to offer in some replies, which must not pass for a change each time.
            self._needed = max(self._needed, 2 * len(self._hints) + 1)
            self._hints, self._is_confirmed = [], True
            return False
        is_news = self._is_confirmed and not self._hints
        self._hints = [*self._hints, depth] if depth in self._hints else [depth]
        if is_stated or (depth and self.run.method == "none") or len(self._hints) >= self._needed:
            self.run, self._hints, self._is_confirmed = shown, [], True
        return is_news

    def _depth_shown(self, call: Mapping[str, Any]) -> int | None:
        """0 for no drafting, and None if the reply shows nothing."""
        drafted, tokens = call["drafted_tokens"], call["completion_tokens"] or 0
        if not drafted:
            is_silent = drafted is None and tokens >= _LEAST_TOKENS
            return 0 if is_silent and (self._has_seen_drafts or self.run.method == "none") else None
        self._has_seen_drafts = True
        if call["accepted_by_position"]:
            return len(call["accepted_by_position"])
        if tokens < _LEAST_TOKENS:
            return _SOME_DEPTH if self.run.method == "none" else None
        per_step: float = drafted / max(1, tokens - 1 - call["accepted_tokens"])
        # Only a drafter that fills every draft shows its depth so.
        self._drafts_vary |= abs(per_step - round(per_step)) > _WHOLE_WITHIN * min(per_step, 2)
        return _SOME_DEPTH if self._drafts_vary else round(per_step)

    def _with_depth(self, depth: int) -> EngineRun:
        if not depth:
            return self.run.model_copy(update={"method": "none", "drafter": None, "depth": None})
        if self.run.method != "none":
            return self.run if depth == _SOME_DEPTH else self.run.model_copy(update={"depth": depth})
        told = self._told
        method, told_depth = (None, None) if told.method == "none" else (told.method, told.depth)
        return told.model_copy(update={"method": method, "depth": told_depth if depth == _SOME_DEPTH else depth})
