"""`draftdeck serve`."""

from typing import Annotated

import typer

from draftdeck.cli.console import say
from draftdeck.cli.engine_options import with_engine_options
from draftdeck.serving.engine import EngineChoice


@with_engine_options
def serve(
    choice: EngineChoice,
    host: Annotated[
        str, typer.Option(help="The address to listen on. Beyond loopback, a key is needed.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="The gateway's port; 0 takes a free one.")] = 8700,
    dashboard_port: Annotated[int, typer.Option(min=0, max=65535, help="The dashboard's port.")] = 8701,
    no_dashboard: Annotated[bool, typer.Option("--no-dashboard", help="Run no dashboard.")] = False,
    keep_calls: Annotated[
        float | None,
        typer.Option(metavar="DAYS", min=0, help="Keep each call's request and reply for this many days, to tune on."),
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Print the engine's command and start nothing.")] = False,
) -> None:
    """Run the engine, the gateway and the dashboard."""
    if dry_run:
        from draftdeck.serving.engine import dry_run as engine_command

        print(engine_command(choice, say))
        return

    from draftdeck.serving.service.daemon import serve_forever
    from draftdeck.serving.settings import Settings
    from draftdeck.workbench.store import DeckStore

    settings = Settings() if keep_calls is None else Settings(keep_calls_days=keep_calls)
    # Decks that were kept earlier expire with --no-dashboard too.
    DeckStore().keep_deleting_expired()
    try:
        serve_forever(choice, host, port, None if no_dashboard else dashboard_port, say, settings)
    except KeyboardInterrupt:
        say("Stopped.")
