"""`draftdeck dify install`: puts the plugins, their credentials and the workflows into a running Dify."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Step:
    """One thing to tell the user of. It has no `change` if Dify is to stay as it is."""

    description: str
    change: Callable[[], object] | None = None
