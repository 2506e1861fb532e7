"""List templates: the names that the other tools take as `template_name`."""

from collections.abc import Generator
from typing import Any

from dify_plugin import Tool
from dify_plugin.entities.tool import ToolInvokeMessage
from dify_plugin.errors.model import InvokeBadRequestError

from draftdeck.errors import DraftDeckError
from tools.delivery import outputs
from tools.design import template_names
from tools.job import gateway_server


class ListTemplates(Tool):
    def _invoke(self, tool_parameters: dict[str, Any]) -> Generator[ToolInvokeMessage]:
        try:
            names = template_names(gateway_server(self.runtime.credentials))
        except DraftDeckError as error:
            raise InvokeBadRequestError(str(error)) from None
        yield self.create_text_message("\n".join(f"- {name}" for name in names))
        yield from outputs(self, {"templates": names})
