"""One job, call by call."""

import time
from dataclasses import dataclass
from typing import Any, Literal

from sqlmodel import col, select

from draftdeck.insights.summaries import Positions
from draftdeck.jobs import Call, Job, Render, Run, Status, Store, job_figures

MAX_ROWS = 250

type Phase = Literal["queue", "prompt", "decoding", "waiting", "unknown", "render"]


@dataclass(frozen=True)
class Span:
    """`waiting` is time before the first token that the engine does not account for: llama.cpp tells no queue."""

    phase: Phase
    start_seconds: float
    seconds: float


@dataclass(frozen=True)
class Step:
    """A call or a render. Its spans count from the job's start."""

    record: Call | Render
    spans: list[Span]

    @property
    def is_render(self) -> bool:
        return isinstance(self.record, Render)

    @property
    def seconds(self) -> float:
        return sum(span.seconds for span in self.spans)


@dataclass(frozen=True)
class JobDetail:
    """`steps` holds the first `MAX_ROWS` calls, and as many renders."""

    figures: dict[str, Any]
    steps: list[Step]
    positions: Positions | None

    @property
    def seconds(self) -> float:
        """To the end of the last step, which may still be running."""
        return max((span.start_seconds + span.seconds for step in self.steps for span in step.spans), default=0)


def job_detail(store: Store, name: str) -> JobDetail | None:
    with store.session() as session:
        if not (job := session.get(Job, name)):
            return None
        run = session.get(Run, job.engine_run_id) if job.engine_run_id else None
        calls = select(Call).where(Call.job_id == name).order_by(col(Call.started_at)).limit(MAX_ROWS)
        renders = select(Render).where(Render.job_id == name).order_by(col(Render.ended_at)).limit(MAX_ROWS)
        steps = [Step(call, _call_spans(call, job)) for call in session.exec(calls)]
        steps += [Step(render, _render_spans(render, job)) for render in session.exec(renders)]
    positions = None
    if job.accepted_by_position and job.draft_steps:
        positions = Positions(tuple(job.accepted_by_position), job.draft_steps, job.drafted_tokens or 0)
    return JobDetail(job_figures(job, run), steps, positions)


def _render_spans(render: Render, job: Job) -> list[Span]:
    seconds = render.seconds or 0
    return [Span("render", max(0, render.ended_at - seconds - job.started_at), seconds)]


def _call_spans(call: Call, job: Job) -> list[Span]:
    ended_at = call.ended_at or (time.time() if call.status is Status.RUNNING else job.last_event_at)
    whole = max(0, ended_at - call.started_at)
    phases: list[tuple[Phase, float]]
    if call.prompt_seconds is not None and call.decode_seconds is not None:
        phases = [("prompt", call.prompt_seconds), ("decoding", call.decode_seconds)]
        unexplained = max(0, whole - call.prompt_seconds - call.decode_seconds)
        phases.insert(0, ("waiting", unexplained) if call.queue_seconds is None else ("queue", call.queue_seconds))
    elif call.first_token_at is not None:
        phases = [("waiting", call.first_token_at - call.started_at), ("decoding", ended_at - call.first_token_at)]
    else:
        phases = [("unknown", whole)]
    spans, start = [], call.started_at - job.started_at
    for phase, seconds in phases:
        spans.append(Span(phase, start, seconds))
        start += seconds
    return spans
