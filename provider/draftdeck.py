"""Checks the provider's credentials when they are saved."""

from typing import Any

from dify_plugin import ModelProvider
from dify_plugin.entities.model import ModelType

from provider.server import SERVED_MODEL


class DraftDeckProvider(ModelProvider):
    def validate_provider_credentials(self, credentials: dict[str, Any]) -> None:
        self.get_model_instance(ModelType.LLM).validate_credentials(SERVED_MODEL, credentials)
