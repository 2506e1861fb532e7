"""One call of a tool as part of a job: its parameters, its deadline and its gateway."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from dify_plugin.core.runtime import Session

from draftdeck.messages import translated
from draftdeck.pipeline import Control
from provider.server import Server
from tools.parameters import Parameters


@dataclass
class Job:
    id: str
    session: Session
    parameters: Parameters
    control: Control
    server: Server | None
    language: str
    """The user's, as far as it is known yet: the deck's once there is one."""
    warnings: list[str] = field(default_factory=list)
    """The tool's own, which come before the library's."""

    def warn(self, warning: str) -> None:
        if warning not in self.warnings:
            self.warnings.append(warning)

    def for_user(self, message: str) -> str:
        """Every warning, change, summary and error passes here on its way to Dify. The gateway gets the original."""
        return translated(message, self.language)


def gateway_server(credentials: Mapping[str, Any]) -> Server | None:
    return Server.from_credentials(credentials) if str(credentials.get("url") or "").strip() else None
