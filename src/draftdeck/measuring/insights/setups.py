"""All that an engine ran with, by which jobs are grouped and compared."""

import json
from dataclasses import dataclass, fields, replace
from typing import Any
from urllib.parse import urlsplit

from sqlmodel import col

from draftdeck.measuring.results.setting import Setting
from draftdeck.serving.jobs import Job, StoredRun

_DRAFTING_OPTIONS = ("depth_schedule", "adaptive_verification")


@dataclass(frozen=True)
class Setup:
    """An engine, its model, its drafting setting and its other choices. Runs that share one are counted together."""

    engine: str | None = None
    version: str | None = None
    model: str | None = None
    method: str | None = None
    drafter: str | None = None
    depth: int | None = None
    confidence: float | None = None
    parallel: int | None = None
    options: str | None = None
    """As `EngineRun.options`. The first release recorded neither this nor `parallel`."""

    @classmethod
    def of(cls, run: object) -> "Setup":
        """The setup of a stored or a running engine."""
        return cls(*(getattr(run, field.name, None) for field in fields(cls)))

    @property
    def depth_schedule(self) -> object:
        return self._choices.get("depth_schedule")

    @property
    def adaptive_verification(self) -> bool:
        return bool(self._choices.get("adaptive_verification"))

    @property
    def _choices(self) -> dict[str, Any]:
        return dict(json.loads(self.options or "{}"))

    def differences(self, other: "Setup") -> dict[str, Any]:
        """Its own values, apart from the model and the drafting, that are known to differ from the other's."""
        ours = {name: getattr(self, name) for name in ("engine", "version", "parallel")}
        differing = {name: value for name, value in ours.items() if value and getattr(other, name) not in (None, value)}
        if self.options and other.options:
            mine, theirs = self._choices, other._choices
            names = sorted({*mine, *theirs}.difference(_DRAFTING_OPTIONS))
            differing |= {name: mine.get(name) for name in names if mine.get(name) != theirs.get(name)}
        return differing

    def drafts_like(self, other: "Setup") -> bool:
        names = ("method", "drafter", "depth", "confidence", *_DRAFTING_OPTIONS)
        return all(getattr(self, name) == getattr(other, name) for name in names)

    def differs_only_in_drafting(self, other: "Setup") -> bool:
        """Two servers on one host count as the same machine."""
        hosts = {urlsplit(url).hostname for each in (self, other) if (url := each._choices.get("url"))}
        return self.model == other.model and set(self.differences(other)) <= {"url"} and len(hosts) <= 1

    def has(self, setting: Setting) -> bool:
        """Whether it runs as that trial did. What a trial left to the profile fits any value."""
        wanted = setting.model_dump(mode="json")
        extras = all((getattr(self, name) or None) == (wanted[name] or None) for name in _DRAFTING_OPTIONS)
        named = all(wanted[name] in (None, getattr(self, name)) for name in ("depth", "confidence"))
        side_by_side = self.parallel is None or setting.parallel in (None, self.parallel)
        return self.method == setting.method and extras and named and side_by_side

    def with_setting(self, setting: Setting) -> "Setup":
        choices = {name: value for name, value in self._choices.items() if name not in _DRAFTING_OPTIONS}
        choices |= setting.model_dump(include=set(_DRAFTING_OPTIONS), exclude_none=True)
        return replace(
            self,
            **setting.model_dump(include={"method", "drafter", "depth", "confidence"}),
            parallel=setting.parallel or self.parallel,
            options=json.dumps(choices, sort_keys=True),
        )


SETUP_COLUMNS = tuple(getattr(StoredRun, field.name) for field in fields(Setup))
OWN_RUN = col(Job.engine_run_id) == StoredRun.id
