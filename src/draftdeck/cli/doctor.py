"""`draftdeck doctor`."""

from dataclasses import asdict
from itertools import chain
from typing import Annotated

import typer

from draftdeck.cli.console import print_json, stdout
from draftdeck.cli.engine_options import with_engine_options
from draftdeck.engine import EngineChoice, Finding, examine
from draftdeck.errors import DraftDeckError

_STYLES = {"ok": "green", "warning": "yellow", "problem": "red"}


@with_engine_options
def doctor(
    choice: EngineChoice,
    host: Annotated[str, typer.Option(help="The address that `serve` would listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="The gateway's port.")] = 8700,
    dashboard_port: Annotated[int, typer.Option(min=0, max=65535, help="The dashboard's port.")] = 8701,
    as_json: Annotated[bool, typer.Option("--json", help="Print the findings as JSON.")] = False,
) -> None:
    """Check that this machine can run a profile, and show how fast it could be."""
    from draftdeck.service import find_session

    session = find_session()
    if session:
        ports = [Finding("ports", "ok", f"`draftdeck serve` is running at {session.url}.")]
    else:
        ports = [_port(host, port, "gateway"), _port(host, dashboard_port, "dashboard")]

    findings = []
    for finding in chain(examine(choice, engine_is_running=session is not None), ports):
        findings.append(finding)
        if not as_json:
            stdout.print(f"{finding.level:8}", style=_STYLES[finding.level], end="")
            stdout.print(f"{finding.check:9}{finding.detail}", soft_wrap=True)
    if as_json:
        print_json([asdict(finding) for finding in findings])
    if any(finding.level == "problem" for finding in findings):
        raise typer.Exit(1)


def _port(host: str, port: int, role: str) -> Finding:
    from draftdeck.service.listener import Listener

    try:
        with Listener(host, port):
            return Finding("ports", "ok", f"Port {port} is free for the {role}.")
    except DraftDeckError as error:
        return Finding("ports", "problem", f"For the {role}: {error}")
