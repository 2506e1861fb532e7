"""The web server: one Gradio page for each language, the CSV export, decks' files, and the guards around them."""

import ipaddress
import socket
from contextlib import suppress
from pathlib import Path

import gradio as gr
import uvicorn
from fastapi import FastAPI, Request
from fastapi.responses import PlainTextResponse, RedirectResponse, Response, StreamingResponse
from starlette.middleware.body_limit import RequestBodyLimitMiddleware

from draftdeck.errors import DraftDeckError
from draftdeck.limits import MAX_FILE_BYTES
from draftdeck.measuring.insights import jobs_csv
from draftdeck.serving.jobs import Status, Store
from draftdeck.serving.service import find_session, stored_key
from draftdeck_dashboard.guard import Guard
from draftdeck_dashboard.page import THEME, build_page
from draftdeck_dashboard.site import Site
from draftdeck_dashboard.static_files import STATIC, static_text
from draftdeck_dashboard.tabs.jobs import job_filter
from draftdeck_dashboard.words import LANGUAGES, Words, browser_zone, preferred_language
from draftdeck_dashboard.workbench.previews import Previews
from draftdeck_dashboard.workbench.routes import deck_routes


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError) as error:
        raise DraftDeckError(f"The dashboard cannot listen on {host}:{port} ({error}). Choose another port.") from None


def serve(listener: socket.socket, scratch: Path) -> None:
    """Runs until the process is told to stop."""
    with Store() as store:
        if not find_session():
            # The jobs of a `serve` that was killed would be running for ever.
            with suppress(DraftDeckError):
                store.end_stale_jobs()
        password = stored_key("dashboard")
        scratch.mkdir(mode=0o700, parents=True)
        is_loopback = ipaddress.ip_address(listener.getsockname()[0]).is_loopback
        site = Site(store, Previews(scratch))
        site.deck_store.keep_deleting_expired()
        site.runner.resume(site.deck_store)
        app = Guard(RequestBodyLimitMiddleware(_app(site), MAX_FILE_BYTES), password, is_loopback)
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
        return Response((STATIC / "icon.svg").read_bytes(), media_type="image/svg+xml")

    @app.get("/manifest.json")
    def manifest() -> dict[str, str]:
        return {"name": "DraftDeck"}

    @app.get("/jobs.csv")
    def export(
        request: Request,
        search: str = "",
        status: Status | None = None,
        method: str = "",
        days: int = 0,
        language: str = "en",
    ) -> Response:
        wanted = job_filter(search, status or "", method, days)
        rows = jobs_csv(site.store, wanted, browser_zone(request.cookies), language)
        saved_as = {"Content-Disposition": 'attachment; filename="draftdeck-jobs.csv"'}
        return StreamingResponse(rows, media_type="text/csv; charset=utf-8", headers=saved_as)

    @app.exception_handler(DraftDeckError)
    def not_found(request: Request, error: DraftDeckError) -> Response:
        language = preferred_language(request.cookies, request.headers.get("accept-language", ""))
        return PlainTextResponse(Words(language).message(str(error)), 404)

    app.include_router(deck_routes(site))
    for language in LANGUAGES:
        gr.mount_gradio_app(
            app,
            build_page(site, Words(language)),
            f"/{language}",
            theme=THEME,
            css=static_text(".css"),
            head=f"<script>{static_text('.js')}</script>",
            footer_links=[],
            run_history=False,
            enable_monitoring=False,
            mcp_server=False,
            ssr_mode=False,
            pwa=False,
            show_error=False,
        )
    return app
