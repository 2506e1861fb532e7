"""One call of a tool as part of a job: its deadline, its model, and what it tells the gateway."""

import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from dify_plugin import Tool

from draftdeck.pipeline import Control, Gateway, Model, Outcome, new_job_id
from provider.server import Server, job_id
from tools.model import chosen_model
from tools.parameters import Parameters

# What is left of Dify's 600 s is for rendering and handing over the file.
_TIME_LIMIT_SECONDS = 540


@dataclass(frozen=True)
class Job:
    id: str
    tool: Tool
    parameters: Parameters
    control: Control
    server: Server | None

    def model(self) -> Model:
        return chosen_model(self.tool.session, self.parameters.values.get("model"), self.id, self.server)

    def report(self, outcome: Outcome) -> dict[str, Any] | None:
        """Returns the job's figures: empty with no gateway, and None if it did not answer."""
        return Gateway(self.server.url, self.server.key).report(self.id, outcome) if self.server else {}


@contextmanager
def open_job(tool: Tool, values: Mapping[str, Any]) -> Iterator[Job]:
    """Marks the job as failed if the work raises."""
    parameters = Parameters(values)
    deadline = time.monotonic() + (parameters.whole_number("time_limit") or _TIME_LIMIT_SECONDS)
    server = gateway_server(tool.runtime.credentials)
    job = Job(job_id(values.get("job_id")) or new_job_id("dify"), tool, parameters, Control(deadline), server)
    try:
        yield job
    except Exception as error:
        if server:
            Gateway(server.url, server.key).report_failure(job.id, str(error))
        raise


def gateway_server(credentials: Mapping[str, Any]) -> Server | None:
    return Server.from_credentials(credentials) if str(credentials.get("url") or "").strip() else None
