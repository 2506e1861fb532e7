"""Where DraftDeck keeps its data, and what the environment may set."""

from pathlib import Path
from typing import Any

import platformdirs
from pydantic import Field, SecretStr, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from draftdeck.errors import DraftDeckError
from draftdeck.messages import Notice


class Settings(BaseSettings):
    """Each field is read from the variable of its name in capitals, after `DRAFTDECK_`."""

    model_config = SettingsConfigDict(env_prefix="DRAFTDECK_", env_ignore_empty=True)

    home: Path = Field(default_factory=lambda: platformdirs.user_data_path("draftdeck"))
    """The database, keys, saved settings and logs."""

    cache: Path = Field(default_factory=lambda: platformdirs.user_cache_path("draftdeck"))
    """Converted models, which can be made again."""

    api_key: SecretStr | None = None
    """The key of the server that `--url` names."""

    database_url: SecretStr | None = None
    """A PostgreSQL or SQLite URL for the job store, in place of the file in `home`."""

    job_idle_seconds: float = Field(default=60, gt=0)
    """How long after its last call a job that sent no render report counts as ended."""

    retention_days: float | None = Field(default=None, gt=0)
    """The gateway deletes older jobs. Unset, it keeps them all."""

    queue_calls: int = Field(default=1000, ge=0)
    """How many calls may wait in the gateway."""

    hold_seconds: float = Field(default=200, ge=0, allow_inf_nan=False)
    """How long a call waits for an engine that is restarting. Dify ends a tool's model call at 240, unexplained."""

    stall_seconds: float = Field(default=300, ge=0, allow_inf_nan=False)
    """How long an engine that has calls may produce nothing; 0 sets no limit."""

    keep_calls_days: float | None = Field(default=None, ge=0, le=36_500)
    """The gateway keeps each answered call's request and reply for this long. Unset or 0, it keeps none."""

    keep_calls_mib: float = Field(default=1024, gt=0)
    """Beyond this size, the oldest kept calls are deleted."""

    deck_retention_days: float = Field(default=60, gt=0, le=36_500)
    """A deck that was made on the page is deleted, with its sources, this long after its last change."""

    def __init__(self, **values: Any) -> None:
        try:
            super().__init__(**values)
        except ValidationError as error:
            fault = error.errors()[0]
            raise DraftDeckError(
                Notice("Cannot use DRAFTDECK_{name}: {error}.", name=str(fault["loc"][0]).upper(), error=fault["msg"])
            ) from None
