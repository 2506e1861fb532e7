"""Runs a tool's work as a job: streams its progress, tells the gateway how it ended, and hands over the result."""

import queue
import threading
import time
from collections.abc import Callable, Generator, Mapping
from dataclasses import replace
from typing import Any

from dify_plugin import Tool
from dify_plugin.entities.tool import ToolInvokeMessage
from dify_plugin.errors.model import InvokeBadRequestError, InvokeError

from draftdeck.errors import DraftDeckError
from draftdeck.messages import Notice
from draftdeck.pipeline import Control, GatewayClient, Progress, new_job_id
from provider.server import job_id
from tools.delivery import Result, deliver
from tools.job import Job, gateway_server
from tools.parameters import Parameters
from tools.progress import milestone, progress_line

# What is left of Dify's 600 s is for rendering and handing over the file.
_TIME_LIMIT_SECONDS = 540

type Work = Callable[[Job], Result]


def run_tool(tool: Tool, values: Mapping[str, Any], kind: str, work: Work) -> Generator[ToolInvokeMessage]:
    """`kind` is what the gateway counts the job as: `deck`, `revision`, `refresh`, `plan` or `check`."""
    parameters, server = Parameters(values), gateway_server(tool.runtime.credentials)
    gateway = GatewayClient(server.url, server.key) if server else None
    key = job_id(values.get("job_id")) or new_job_id("dify")
    job = Job(key, tool.session, parameters, Control(), server, parameters.likely_language())
    try:
        result = yield from _with_progress(tool, job, kind, work)
    except Exception as error:
        if gateway:
            gateway.report_failure(job.id, str(error), kind=kind)
        if isinstance(error, DraftDeckError | InvokeError):
            # A failed node has no outputs, and the tool's warnings may hold the cause. Dify shows the message bare
            # only for its own model errors.
            raise InvokeBadRequestError(" ".join(map(job.for_user, [str(error), *job.warnings]))) from None
        raise
    finally:
        job.control.cancel.set()

    warnings = (*job.warnings, *result.warnings)
    outcome = result.outcome and replace(result.outcome, warnings=warnings)
    figures = gateway.report(job.id, outcome, kind, result.writer) if gateway else {}
    if figures is None:
        warnings += (Notice("The gateway did not record this job. Check the URL and key under DraftDeck Tools."),)
    yield from deliver(tool, job, replace(result, warnings=warnings), figures or {})


def _with_progress(tool: Tool, job: Job, kind: str, work: Work) -> Generator[ToolInvokeMessage, None, Result]:
    """The work has a thread of its own, since only this one can yield to Dify."""
    events: queue.SimpleQueue[Progress | Result | BaseException] = queue.SimpleQueue()
    deadline = time.monotonic() + (job.parameters.whole_number("time_limit") or _TIME_LIMIT_SECONDS)
    job.control = Control(deadline, on_progress=events.put)

    def work_to_the_end() -> None:
        try:
            events.put(work(job))
        except BaseException as error:  # Raised again on the tool's thread.
            events.put(error)

    threading.Thread(target=work_to_the_end, daemon=True).start()
    # Dify's tool node drops log messages, but streams a variable to an Answer or End node, which needs it to exist.
    yield tool.create_stream_variable_message("progress", "")
    shown = None
    while isinstance(event := events.get(), Progress):
        if milestone(event) != shown:
            shown = milestone(event)
            yield tool.create_stream_variable_message("progress", f"- {progress_line(event, kind, job.language)}\n")
    if isinstance(event, BaseException):
        raise event
    return event
