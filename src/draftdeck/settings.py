"""Where DraftDeck keeps its data, and what the environment may set."""

from pathlib import Path

import platformdirs
from pydantic import Field, SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict


class Settings(BaseSettings):
    """Each field is read from the variable of its name in capitals, after `DRAFTDECK_`."""

    model_config = SettingsConfigDict(env_prefix="DRAFTDECK_", env_ignore_empty=True)

    home: Path = Field(default_factory=lambda: platformdirs.user_data_path("draftdeck"))
    """The database, keys, saved settings and logs."""

    cache: Path = Field(default_factory=lambda: platformdirs.user_cache_path("draftdeck"))
    """Converted models, which can be made again."""

    api_key: SecretStr | None = None
    """The key of the server that `--url` names."""
