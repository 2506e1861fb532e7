"""The web server: one Gradio page for each language, the CSV export, and the guards around them."""

import ipaddress
import socket
from importlib.resources import files as package_files
from pathlib import Path
from typing import Any, NoReturn

import gradio as gr
import uvicorn
from fastapi import FastAPI, Request
from fastapi.responses import RedirectResponse, Response, StreamingResponse
from gradio import processing_utils
from starlette.middleware.body_limit import RequestBodyLimitMiddleware

from draftdeck.errors import DraftDeckError
from draftdeck.insights import jobs_csv
from draftdeck.jobs import Status, Store
from draftdeck.limits import MAX_FILE_BYTES
from draftdeck.service import stored_key
from draftdeck_dashboard.guard import Guard
from draftdeck_dashboard.page import THEME, build_page
from draftdeck_dashboard.site import Site
from draftdeck_dashboard.tabs.jobs import job_filter
from draftdeck_dashboard.words import LANGUAGES, Words, browser_zone, preferred_language

_STATIC = package_files(__package__) / "static"
_MAX_REQUEST_BYTES = 2 * MAX_FILE_BYTES


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError) as error:
        raise DraftDeckError(f"The dashboard cannot listen on {host}:{port} ({error}). Choose another port.") from None


def serve(listener: socket.socket, files: Path) -> None:
    """Runs until the process is told to stop."""
    with Store() as store:
        password = stored_key("dashboard")
        files.mkdir(mode=0o700, parents=True)
        is_loopback = ipaddress.ip_address(listener.getsockname()[0]).is_loopback
        app = Guard(
            RequestBodyLimitMiddleware(_app(Site(store, files)), _MAX_REQUEST_BYTES), password, is_loopback, files
        )
        # Open pages never close their event streams, so waiting for them would never end.
        config = uvicorn.Config(app, log_level="warning", ws="none", server_header=False, timeout_graceful_shutdown=1)
        uvicorn.Server(config).run([listener])


def _app(site: Site) -> FastAPI:
    app = FastAPI(openapi_url=None)

    @app.get("/")
    def start(request: Request) -> Response:
        language = preferred_language(request.cookies, request.headers.get("accept-language", ""))
        return RedirectResponse(f"{language}/")

    @app.get("/health")
    def health() -> dict[str, str]:
        return {"status": "ok"}

    @app.get("/favicon.ico")
    def icon() -> Response:
        return Response((_STATIC / "icon.svg").read_bytes(), media_type="image/svg+xml")

    @app.get("/manifest.json")
    def manifest() -> dict[str, str]:
        return {"name": "DraftDeck"}

    @app.get("/jobs.csv")
    def export(
        request: Request, search: str = "", status: Status | None = None, method: str = "", days: int = 0
    ) -> Response:
        rows = jobs_csv(site.store, job_filter(search, status or "", method, days), browser_zone(request.cookies))
        saved_as = {"Content-Disposition": 'attachment; filename="draftdeck-jobs.csv"'}
        return StreamingResponse(rows, media_type="text/csv; charset=utf-8", headers=saved_as)

    # Gradio would download whatever address a client gave in place of an upload, and has no switch for it.
    processing_utils.async_ssrf_protected_download = _refuse_address
    for language in LANGUAGES:
        gr.mount_gradio_app(
            app,
            build_page(site, Words(language)),
            f"/{language}",
            theme=THEME,
            css=_joined(".css"),
            head=f"<script>{_joined('.js')}</script>",
            max_file_size=MAX_FILE_BYTES,
            footer_links=[],
            run_history=False,
            enable_monitoring=False,
            mcp_server=False,
            ssr_mode=False,
            pwa=False,
            show_error=False,
        )
    return app


def _joined(suffix: str) -> str:
    """The static files of one kind, in the order of their names."""
    names = sorted(file.name for file in _STATIC.iterdir() if file.name.endswith(suffix))
    return "\n".join((_STATIC / name).read_text(encoding="utf-8") for name in names)


async def _refuse_address(*_: Any, **__: Any) -> NoReturn:
    raise gr.Error("The dashboard takes uploaded files, not addresses.", print_exception=False)
