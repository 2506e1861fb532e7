"""A deck's files go in and out here, below its address. None passes through the cache that Gradio's visitors share."""

from typing import Literal
from urllib.parse import quote

from fastapi import APIRouter, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import JSONResponse, PlainTextResponse, Response

from draftdeck.errors import DraftDeckError
from draftdeck.pipeline import Upload
from draftdeck.workbench import downloads
from draftdeck.workbench.store import not_saved
from draftdeck.workbench.uploads import Role, add_file
from draftdeck_dashboard.site import Site
from draftdeck_dashboard.words import Words
from draftdeck_dashboard.workbench.previews import picture_name

_UNCACHED = {"Cache-Control": "no-store"}
_MEDIA_TYPES = {
    "pptx": "application/vnd.openxmlformats-officedocument.presentationml.presentation",
    "md": "text/markdown; charset=utf-8",
    "zip": "application/zip",
}


def deck_routes(site: Site) -> APIRouter:
    router = APIRouter(prefix="/decks/{address}")

    @router.post("/files")
    async def upload(request: Request, address: str, role: Role, name: str, language: Literal["en", "ja"]) -> Response:
        t = Words(language)
        try:
            await run_in_threadpool(add_file, site.deck_store.find(address), role, name, await request.body())
        except DraftDeckError as error:
            return JSONResponse({"refusal": t.message(str(error))}, 422)
        except OSError as error:
            return JSONResponse({"refusal": t.message(not_saved(error))}, 507)
        return JSONResponse({"refusal": ""})

    @router.get("/plan")
    def plan(address: str) -> Response:
        return _attachment(downloads.plan(site.deck_store.find(address)))

    @router.get("/{version}/slides/{number}.png")
    def picture(address: str, version: int, number: int) -> Response:
        try:
            data = (site.deck_store.find(address).previews(version) / picture_name(number)).read_bytes()
        except OSError:
            return PlainTextResponse("Not found.", 404)
        return Response(data, media_type="image/png", headers=_UNCACHED)

    @router.get("/{version}/{form}")
    def deck(address: str, version: int | Literal["latest"], form: Literal["pptx", "markdown"]) -> Response:
        download = downloads.powerpoint if form == "pptx" else downloads.markdown
        return _attachment(download(site.deck_store.find(address), None if version == "latest" else version))

    return router


def _attachment(file: Upload) -> Response:
    saved_as = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(file.name, safe='')}"}
    return Response(file.data, media_type=_MEDIA_TYPES[file.name.rpartition(".")[2]], headers=_UNCACHED | saved_as)
