"""Serves the saved templates, so that a Dify workflow can name one instead of uploading it."""

import asyncio

from aiohttp import web

from draftdeck.errors import DraftDeckError
from draftdeck.making.saved_templates import NoSuchTemplateError, SavedTemplates
from draftdeck.serving.gateway.errors import ApiError

_PPTX = "application/vnd.openxmlformats-officedocument.presentationml.presentation"


def template_routes(saved: SavedTemplates) -> list[web.RouteDef]:
    """The disk is read on a thread, so that no stream waits for it."""

    async def names(_: web.Request) -> web.Response:
        entries = [{"id": name, "object": "template"} for name in await asyncio.to_thread(saved.names)]
        return web.json_response({"object": "list", "data": entries})

    async def file(request: web.Request) -> web.Response:
        try:
            data = await asyncio.to_thread(saved.served, request.match_info["name"])
        except NoSuchTemplateError as error:
            raise ApiError(404, "not_found_error", str(error)) from None
        except DraftDeckError as error:
            raise ApiError(422, "invalid_request_error", str(error)) from None
        return web.Response(body=data, content_type=_PPTX)

    return [web.get("/v1/templates", names), web.get("/v1/templates/{name:[^/]+}", file)]
