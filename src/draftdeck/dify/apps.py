"""Imports and publishes the workflows, and leaves alone any that somebody has edited."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from hashlib import sha256
from typing import Any

from draftdeck import __version__
from draftdeck.dify import Step
from draftdeck.dify.build import Build, Workflow
from draftdeck.dify.console import Console
from draftdeck.errors import DraftDeckError

_EDITABLE = ("graph", "features", "conversation_variables", "environment_variables")
_IMPORT_SECONDS = 5
# Release 0.2.0 was imported by hand, and so left no mark. These are its graphs.
_UNMARKED_GRAPHS = frozenset(
    ["1a41086bb845", "dafa921fdc97", "a175201a41bd", "2c5f9155c029", "de6553856f8b", "653360600467", "94448f7f3f8b"]
)


def app_steps(console: Console, build: Build) -> list[Step]:
    return [step for workflow in build.workflows.values() for step in _steps(console, workflow)]


def installed_apps(console: Console, workflow: Workflow) -> list[str]:
    found = console.get("/apps", name=workflow.name[:30], limit=100)["data"]
    return [app["id"] for app in found if app["name"] == workflow.name]


@contextmanager
def temporary_app(console: Console, workflow: Workflow) -> Iterator[str]:
    app = _imported(console, workflow, name="DraftDeck trial")
    try:
        yield app
    finally:
        console.call("DELETE", f"/apps/{app}")


def _steps(console: Console, workflow: Workflow) -> Iterator[Step]:
    if not (apps := installed_apps(console, workflow)):
        yield Step(f'Import and publish "{workflow.name}".', partial(_publish, console, workflow))
    graph = _fingerprint(workflow.content["workflow"]["graph"])
    for app in apps:
        draft, published = (console.get(f"/apps/{app}/workflows/{one}") for one in ("draft", "publish"))
        is_as_imported = draft["updated_at"] - draft["created_at"] < _IMPORT_SECONDS
        if (published or {}).get("marked_comment") == _mark(draft, workflow):
            yield Step(f'Keep "{workflow.name}".')
        elif (published or {}).get("marked_comment", "").startswith(_mark(draft)) or (
            is_as_imported and _fingerprint(draft["graph"]) in {graph, *_UNMARKED_GRAPHS}
        ):
            yield Step(f'Update and publish "{workflow.name}".', partial(_publish, console, workflow, app))
        else:
            yield Step(f'Leave "{workflow.name}", which was edited. To get ours beside it, import {workflow.path}.')


def _publish(console: Console, workflow: Workflow, app: str | None = None) -> None:
    """An app that is updated keeps its address, its keys, its earlier versions, and the description that it has."""
    held = console.get(f"/apps/{app}") if app else {}
    app = _imported(console, workflow, app_id=app, **{key: held.get(key) for key in ("description", "icon")})
    mark = _mark(console.get(f"/apps/{app}/workflows/draft"), workflow)
    console.post(f"/apps/{app}/workflows/publish", marked_name=f"DraftDeck {__version__}", marked_comment=mark)


def _imported(console: Console, workflow: Workflow, **options: str | None) -> str:
    result = console.post("/apps/imports", mode="yaml-content", yaml_content=workflow.text, **options)
    if not result["status"].startswith("completed"):
        raise DraftDeckError(f"Dify did not import {workflow.path.name}: {result.get('error') or result['status']}")
    return str(result["app_id"])


def _mark(draft: dict[str, Any], workflow: Workflow | None = None) -> str:
    """What a published version says of itself: how the app stood, and from which workflow it came."""
    source = _fingerprint(workflow.content["workflow"]) if workflow else ""
    return f"Installed, format 1: {_fingerprint([draft.get(key) for key in _EDITABLE])} {source}"


def _fingerprint(data: object) -> str:
    return sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()[:12]
