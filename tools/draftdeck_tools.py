"""Checks the tools' optional gateway when it is saved."""

from typing import Any

from dify_plugin import ToolProvider
from dify_plugin.errors.model import CredentialsValidateFailedError, InvokeError

from draftdeck.messages import Notice
from provider.server import SERVED_MODEL
from tools.job import gateway_server


class DraftDeckTools(ToolProvider):
    def _validate_credentials(self, credentials: dict[str, Any]) -> None:
        try:
            server = gateway_server(credentials)
            if server and not server.find_model(SERVED_MODEL).behind_gateway:
                raise InvokeError(
                    Notice(
                        "{url} is a model server, not the DraftDeck gateway. Leave the URL "
                        "empty, or put the gateway in "
                        "front of it with draftdeck serve --url.",
                        url=server.url,
                    )
                )
        except InvokeError as error:
            # Dify shows a traceback for the tools' own class of this error.
            raise CredentialsValidateFailedError(str(error)) from None
