"""What `make package` wrote."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from draftdeck.errors import DraftDeckError

PUBLIC_KEY = "draftdeck.public.pem"
OVERRIDE = "docker-compose.override.yaml"
ENV_LINES = "dify.env"
FIRST_WORKFLOW = "document-to-deck.yml"
_PACKAGES = {
    "draftdeck/draftdeck": "draftdeck-provider.difypkg",
    "draftdeck/draftdeck_tools": "draftdeck-tools.difypkg",
}


@dataclass(frozen=True)
class Plugin:
    identifier: str
    """`author/name:version@checksum`."""
    path: Path

    @property
    def id(self) -> str:
        return self.identifier.partition(":")[0]


@dataclass(frozen=True)
class Workflow:
    path: Path
    text: str
    content: dict[str, Any]

    @property
    def name(self) -> str:
        return str(self.content["app"]["name"])


@dataclass(frozen=True)
class Build:
    folder: Path
    plugins: list[Plugin]
    workflows: dict[str, Workflow]


def read_build(folder: Path) -> Build:
    for name in (*_PACKAGES.values(), FIRST_WORKFLOW, PUBLIC_KEY, OVERRIDE, ENV_LINES):
        if not (folder / name).is_file():
            raise DraftDeckError(f"{folder} has no {name}. Run `make package`, or name its output with --packages.")
    texts = {path: path.read_text("utf-8") for path in sorted(folder.glob("*.yml"))}
    workflows = {path.name: Workflow(path, text, yaml.safe_load(text)) for path, text in texts.items()}
    identifiers = [
        one["value"]["plugin_unique_identifier"] for one in workflows[FIRST_WORKFLOW].content["dependencies"]
    ]
    return Build(folder, [Plugin(one, folder / _PACKAGES[one.partition(":")[0]]) for one in identifiers], workflows)


def version_of(identifier: str) -> str:
    return identifier.partition(":")[2].partition("@")[0]
