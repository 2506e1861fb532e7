"""The part of an engine's setup that `bench` and `tune` vary."""

from typing import Any, Self

from pydantic import ConfigDict

from draftdeck.messages import Notice, joined
from draftdeck.messages.records import KeepsNotices
from draftdeck.serving.engine import EngineChoice, EngineRun, Method


class Record(KeepsNotices):
    """A part of a saved result. Keys that a later release adds are ignored."""

    model_config = ConfigDict(frozen=True)

    def but(self, **changes: Any) -> Self:
        return self.model_copy(update=changes)


class Setting(Record):
    """How the engine drafts, and how many slides are written at once. None stands for the profile's default."""

    method: Method | None = None
    drafter: str | None = None
    depth: int | None = None
    confidence: float | None = None
    depth_schedule: tuple[tuple[int, int, int], ...] | None = None
    adaptive_verification: bool | None = None
    parallel: int | None = None

    @classmethod
    def of(cls, run: EngineRun) -> Self:
        running = {"method": run.method, "depth": run.depth, "confidence": run.confidence, "parallel": run.parallel}
        return cls.model_validate(run.choice.given() | running)

    def without_drafting(self) -> "Setting":
        return Setting(method="none", parallel=self.parallel)

    def as_choice(self) -> EngineChoice:
        return EngineChoice(**self.model_dump(include=set(Setting.model_fields)))

    @property
    def drafts(self) -> bool:
        return self.method != "none"

    @property
    def schedule_label(self) -> str:
        ranges = (
            f"{first}→{depth}" if first == last else f"{first}–{last}→{depth}"
            for first, last, depth in self.depth_schedule or ()
        )
        return Notice("depth by batch size ({ranges})", ranges=", ".join(ranges))

    @property
    def label(self) -> str:
        parts = [
            Notice("none") if self.method == "none" else self.method or Notice("unknown method"),
            self.depth and Notice("depth {depth}", depth=self.depth),
            self.confidence and Notice("confidence {confidence:g}", confidence=self.confidence),
            self.depth_schedule and self.schedule_label,
            self.adaptive_verification and Notice("adaptive verification"),
            self.parallel and Notice("{parallel} at once", parallel=self.parallel),
        ]
        return joined((str(part) for part in parts if part), ", ")
