"""Makes Dify trust our packages and wait for a deck. That has no API: it takes Dify's own folder, and a restart."""

import re
import shutil
import subprocess
from collections.abc import Iterator
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

import yaml

from draftdeck.dify import Step
from draftdeck.dify.build import ENV_LINES, OVERRIDE, PUBLIC_KEY, Build
from draftdeck.errors import DraftDeckError

_SETTING = re.compile(r"^([A-Z0-9_]+)=(.*?)\s*$", re.MULTILINE)
_KEYS = "THIRD_PARTY_SIGNATURE_VERIFICATION_PUBLIC_KEYS"
_PENDING = ".draftdeck-restart"
"""Stands in the folder from a change until Dify has been restarted, so that a run that was cut short is finished."""


def folder_steps(folder: Path, build: Build) -> list[Step]:
    folder = folder / "docker" if (folder / "docker" / "docker-compose.yaml").is_file() else folder
    if not (folder / "docker-compose.yaml").is_file():
        raise DraftDeckError(f"{folder} has no docker-compose.yaml. Give Dify's `docker` folder.")
    env = _text(folder / ".env") or _text(folder / ".env.example")
    settings = _settings_to_change(env, _text(build.folder / ENV_LINES))
    key = folder / "volumes" / "plugin_daemon" / "public_keys" / PUBLIC_KEY
    wanted = {
        key: ("Write our public key to", _text(build.folder / PUBLIC_KEY)),
        folder / OVERRIDE: ("Trust that key, and reach this host, in", _override(folder, build, env)),
        folder / ".env": (f"Set {', '.join(settings) or 'the defaults'} in", _with_settings(env, settings)),
    }
    steps = [
        Step(f"{action} {path}.", partial(_write, path, text, folder))
        for path, (action, text) in wanted.items()
        if _text(path) != text
    ]
    if not steps and not (folder / _PENDING).exists():
        return [Step(f"Keep Dify's settings in {folder}.")]
    return [
        *steps,
        Step("Restart Dify with `docker compose up -d`, which ends its running workflows.", partial(_restart, folder)),
    ]


def _text(path: Path) -> str:
    return path.read_text("utf-8", errors="surrogateescape") if path.is_file() else ""


def _settings_to_change(env: str, ours: str) -> dict[str, str]:
    held = {name: value.partition(" #")[0].strip("\"' ") for name, value in _SETTING.findall(env)}
    return {name: value for name, value in _SETTING.findall(ours) if not _suffices(held.get(name, ""), value)}


def _suffices(held: str, ours: str) -> bool:
    """A greater number, or an address of the user's own, stays."""
    return int(held) >= int(ours) if held.isdecimal() and ours.isdecimal() else bool(held)


def _with_settings(env: str, settings: dict[str, str]) -> str:
    """The last line with a name wins."""
    lines = "".join(f"{name}={value}\n" for name, value in settings.items())
    return f"{env.rstrip()}\n\n# DraftDeck\n{lines}" if settings else env


def _override(folder: Path, build: Build, env: str) -> str:
    """Returns the user's override file with our lines added. A file that has them already keeps its comments."""
    ours, text = _text(build.folder / OVERRIDE), _text(folder / OVERRIDE)
    wanted = yaml.safe_load(ours)["services"]["plugin_daemon"]
    try:
        merged = yaml.safe_load(text) or {}
        daemon = merged.setdefault("services", {}).setdefault("plugin_daemon", {})
        held, hosts = dict(_pairs(daemon.get("environment"), "=")), dict(_pairs(daemon.get("extra_hosts"), ":="))
    except (yaml.YAMLError, AttributeError):
        raise DraftDeckError(
            f"Cannot add to {folder / OVERRIDE}. Copy the lines of {build.folder / OVERRIDE} into it."
        ) from None
    added = {name: value for name, value in wanted["environment"].items() if not _suffices(held.get(name) or "", value)}
    added |= {name: value for name, value in wanted["environment"].items() if value == "true"}
    trusted = (held.get(_KEYS) or dict(_SETTING.findall(env)).get(_KEYS, "")).split(",")
    added[_KEYS] = ",".join(dict.fromkeys(filter(None, [*trusted, wanted["environment"][_KEYS]])))
    all_hosts = dict(_pairs(wanted["extra_hosts"], ":=")) | hosts
    if held | added == held and all_hosts == hosts:
        return text
    if not text and added == wanted["environment"]:
        return ours
    daemon |= {"environment": held | added, "extra_hosts": [f"{name}:{host}" for name, host in all_hosts.items()]}
    return yaml.safe_dump(merged, sort_keys=False, allow_unicode=True)


def _pairs(given: Any, separators: str) -> Iterator[tuple[str, str | None]]:
    """Compose takes either a mapping or a list of `name=value`."""
    if isinstance(given, dict):
        for name, value in given.items():
            yield name, str(value).lower() if isinstance(value, bool) else value if value is None else str(value)
    else:
        for line in given or ():
            name, *value = re.split(f"[{separators}]", line, maxsplit=1)
            yield name, next(iter(value), None)


def _write(path: Path, text: str, folder: Path) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.exists():
            # With its mode, since .env holds Dify's secrets.
            backups = (path.with_name(f"{path.name}.bak{number}") for number in count(1))
            shutil.copy2(path, next(backup for backup in backups if not backup.exists()))
        (folder / _PENDING).touch()
        path.write_text(text, "utf-8", errors="surrogateescape")
    except PermissionError:
        raise DraftDeckError(
            f"You may not write {path}; Docker makes its folders as root. Run "
            f"`sudo install -d -o $USER {path.parent}`, and then this command again."
        ) from None


def _restart(folder: Path) -> None:
    if not shutil.which("docker") or subprocess.run(["docker", "compose", "up", "-d"], cwd=folder).returncode:
        raise DraftDeckError(f"`docker compose up -d` failed in {folder}. Mend that, and run this command again.")
    (folder / _PENDING).unlink()
