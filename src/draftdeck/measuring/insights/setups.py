"""All that an engine ran with, by which jobs are grouped and compared."""

import json
from collections.abc import Sequence
from typing import Any
from urllib.parse import urlsplit

from sqlmodel import col

from draftdeck.measuring.results.setting import Setting
from draftdeck.serving.engine import EngineRun
from draftdeck.serving.engine.choice import DRAFTING_FIELDS
from draftdeck.serving.jobs import Job, StoredRun

_STORED = ("engine", "version", "model", "method", "drafter", "depth", "confidence", "parallel", "options")
# The parts of a setting that have no column, and are stored among the options.
_DRAFTING_OPTIONS = ("depth_schedule", "adaptive_verification")
_FINGERPRINT = "fingerprint"


class Setup(Setting):
    """A setting, with the engine, the model and the other options that it ran with."""

    engine: str | None = None
    version: str | None = None
    model: str | None = None
    options: str | None = None
    """As `EngineRun.options`. A store of format r0001 holds neither this nor `parallel`."""

    @classmethod
    def of(cls, run: EngineRun | StoredRun | None) -> "Setup":
        return cls.of_columns([getattr(run, name, None) for name in _STORED])

    @classmethod
    def of_columns(cls, values: Sequence[Any]) -> "Setup":
        """From a row of `SETUP_COLUMNS`. Unchecked, since a shared store may hold a later release's method."""
        stored = dict(zip(_STORED, values, strict=True))
        options = json.loads(stored["options"] or "{}")
        return cls.model_construct(
            **stored,
            depth_schedule=tuple(map(tuple, options.get("depth_schedule") or ())) or None,
            adaptive_verification=options.get("adaptive_verification"),
        )

    @property
    def columns(self) -> list[Any]:
        """Its values of `SETUP_COLUMNS`."""
        return [getattr(self, name) for name in _STORED]

    @property
    def _choices(self) -> dict[str, Any]:
        return dict(json.loads(self.options or "{}"))

    def differences(self, other: "Setup") -> dict[str, Any]:
        """Its own values, apart from the model and the drafting, that are known to differ from the other's."""
        ours = {name: getattr(self, name) for name in ("engine", "version", "parallel")}
        differing = {name: value for name, value in ours.items() if value and getattr(other, name) not in (None, value)}
        if self.options and other.options:
            mine, theirs = self._choices, other._choices
            names = sorted({*mine, *theirs} - {*_DRAFTING_OPTIONS, _FINGERPRINT})
            # Other drafting is enough to explain another fingerprint.
            if _FINGERPRINT in mine and _FINGERPRINT in theirs and self.drafts_like(other):
                names.append(_FINGERPRINT)
            differing |= {name: mine.get(name) for name in names if mine.get(name) != theirs.get(name)}
        return differing

    def may_be(self, recorded: "Setup") -> bool:
        """An attached engine that has yet to answer has shown no fingerprint."""
        shown = {name: value for name, value in recorded._choices.items() if name != _FINGERPRINT}
        return self in (recorded, recorded.but(options=json.dumps(shown, sort_keys=True)))

    def drafts_like(self, other: "Setup") -> bool:
        return all((getattr(self, name) or None) == (getattr(other, name) or None) for name in DRAFTING_FIELDS)

    def differs_only_in_drafting(self, other: "Setup") -> bool:
        """Two servers on one host count as the same machine."""
        hosts = {urlsplit(url).hostname for each in (self, other) if (url := each._choices.get("url"))}
        return self.model == other.model and set(self.differences(other)) <= {"url"} and len(hosts) <= 1

    def has(self, setting: Setting) -> bool:
        """Whether it runs as that trial did. What a trial left to the profile fits any value."""
        extras = all((getattr(self, name) or None) == (getattr(setting, name) or None) for name in _DRAFTING_OPTIONS)
        named = all(getattr(setting, name) in (None, getattr(self, name)) for name in ("depth", "confidence"))
        side_by_side = self.parallel is None or setting.parallel in (None, self.parallel)
        return self.method == setting.method and extras and named and side_by_side

    def with_setting(self, setting: Setting) -> "Setup":
        choices = {name: value for name, value in self._choices.items() if name not in _DRAFTING_OPTIONS}
        choices |= setting.model_dump(include=set(_DRAFTING_OPTIONS), exclude_none=True)
        options = json.dumps(choices, sort_keys=True)
        return self.but(**dict(setting) | {"parallel": setting.parallel or self.parallel, "options": options})


SETUP_COLUMNS = tuple(getattr(StoredRun, name) for name in _STORED)
OWN_RUN = col(Job.engine_run_id) == StoredRun.id
