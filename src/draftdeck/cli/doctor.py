"""`draftdeck doctor`."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from draftdeck.cli.console import print_json, say, stdout
from draftdeck.cli.engine_options import with_engine_options
from draftdeck.errors import DraftDeckError
from draftdeck.serving.engine import Diagnosis, EngineChoice, examine

_STYLES = {"ok": "green", "warning": "yellow", "problem": "red"}


@with_engine_options
def doctor(
    choice: EngineChoice,
    host: Annotated[str, typer.Option(help="The address that `serve` would listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="The gateway's port.")] = 8700,
    dashboard_port: Annotated[int, typer.Option(min=0, max=65535, help="The dashboard's port.")] = 8701,
    as_json: Annotated[bool, typer.Option("--json", help="Print the findings as JSON.")] = False,
    live: Annotated[
        bool, typer.Option("--live", help="Prove the running engine with real calls and a deck, and write a report.")
    ] = False,
    dify: Annotated[bool, typer.Option("--dify", help="Test the route from inside Dify's plugin container.")] = False,
    dify_container: Annotated[
        str, typer.Option(metavar="NAME", help="That container's name, if it is not found by itself.")
    ] = "",
    report: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Where --live writes its report. By default the data folder.")
    ] = None,
) -> None:
    """Check that this machine can run a profile or, with --live, that the running one works."""
    tests_route = dify or bool(dify_container)
    if report and not (live or tests_route):
        raise DraftDeckError("Only a live check writes a report. Add --live.")
    if report and (report.is_dir() or not report.parent.is_dir()):
        raise DraftDeckError(f"Cannot write the report to {report}. Name a file in a folder that exists.")
    if live or tests_route:
        from draftdeck.serving.service.folder import data_folder
        from draftdeck.serving.service.live import LiveCheck, write_report

        check = LiveCheck(choice, say, calls_model=live, dify_container=dify_container if tests_route else None)
        findings = _shown(check.findings(), as_json)
        report = report or data_folder() / "doctor-report.txt"
        write_report(report, check, findings)
        say(f"The report is {report}. It holds no key and nothing from your documents.")
    else:
        findings = _shown(_readiness(choice, host, port, dashboard_port), as_json)
    if any(finding.level == "problem" for finding in findings):
        raise typer.Exit(1)


def _shown(findings: Iterable[Diagnosis], as_json: bool) -> list[Diagnosis]:
    """Prints each finding as it is made, or all of them as JSON at the end."""
    shown = []
    for finding in findings:
        shown.append(finding)
        if not as_json:
            stdout.print(f"{finding.level:8}", style=_STYLES[finding.level], end="")
            stdout.print(f"{finding.check:9}{finding.detail}", soft_wrap=True)
    if as_json:
        print_json([asdict(finding) for finding in shown])
    return shown


def _readiness(choice: EngineChoice, host: str, port: int, dashboard_port: int) -> Iterator[Diagnosis]:
    from draftdeck.serving.service import find_session

    session = find_session()
    yield from examine(choice, engine_is_running=session is not None)
    if session:
        yield Diagnosis("ports", "ok", f"`draftdeck serve` is running at {session.url}.")
    else:
        yield _port(host, port, "gateway")
        yield _port(host, dashboard_port, "dashboard")


def _port(host: str, port: int, role: str) -> Diagnosis:
    from draftdeck.serving.service.listener import Listener

    try:
        with Listener(host, port):
            return Diagnosis("ports", "ok", f"Port {port} is free for the {role}.")
    except DraftDeckError as error:
        return Diagnosis("ports", "problem", f"For the {role}: {error}")
