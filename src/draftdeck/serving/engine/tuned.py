"""The tuner's winning setting, kept for each profile and model."""

import json
from pathlib import Path
from typing import Any

from filelock import FileLock
from pydantic import ValidationError

from draftdeck.serving.engine.choice import DRAFTING_FIELDS, EngineChoice
from draftdeck.serving.settings import Settings

_TUNED_FIELDS = DRAFTING_FIELDS | {"parallel"}


def save_choice(winner: EngineChoice) -> None:
    """Makes a run's drafting and parallel slides the defaults for its profile and model."""
    path = _path()
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_suffix(".lock")):
        tuned = {name: value for name, value in winner.given().items() if name in _TUNED_FIELDS}
        partial = path.with_suffix(".partial")
        partial.write_text(json.dumps(_read() | {_key(winner): tuned}, indent=2), encoding="utf-8")
        partial.replace(path)


def load_choice(choice: EngineChoice) -> EngineChoice | None:
    """What was saved for the profile and model of `choice`; None if nothing readable was."""
    saved = _read().get(_key(choice))
    if not isinstance(saved, dict):
        return None
    try:
        return EngineChoice(**{name: value for name, value in saved.items() if name in _TUNED_FIELDS})
    except ValidationError:
        return None


def _path() -> Path:
    return Settings().home / "tuned.json"


def _key(choice: EngineChoice) -> str:
    return " ".join(filter(None, (choice.url, choice.profile, choice.model, choice.quantization)))


def _read() -> dict[str, Any]:
    try:
        saved = json.loads(_path().read_bytes())
    except (OSError, ValueError):
        return {}
    return saved if isinstance(saved, dict) else {}
