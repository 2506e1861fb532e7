"""One job, stage by stage and call by call."""

import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from sqlmodel import col, select

from draftdeck.measuring.insights.acceptance import Breakdown, Positions, breakdown, by_position
from draftdeck.serving.jobs import Call, Job, Render, Status, Store, StoredRun, job_figures

MAX_ROWS = 250
_LEAST_WAIT_SECONDS = 0.01
_ROUNDING_SECONDS = 0.001

type Phase = Literal["held", "gateway_queue", "queue", "prompt", "decoding", "waiting", "unknown", "render"]


@dataclass(frozen=True)
class PhaseSpan:
    """`waiting` is time before the first token that the engine does not account for: llama.cpp tells no queue."""

    phase: Phase
    start_seconds: float
    seconds: float


@dataclass(frozen=True)
class TimelineStep:
    """A call or a render. Its spans count from the job's start, without the time in which the job lay idle."""

    record: Call | Render
    spans: list[PhaseSpan]

    @property
    def is_render(self) -> bool:
        return isinstance(self.record, Render)

    @property
    def seconds(self) -> float:
        return sum(span.seconds for span in self.spans)

    @property
    def start_seconds(self) -> float:
        return self.spans[0].start_seconds

    @property
    def end_seconds(self) -> float:
        return self.start_seconds + self.seconds


@dataclass(frozen=True)
class TimelineStage:
    """The calls that have one purpose within one use of the job's key, or a render."""

    purpose: str | None
    steps: list[TimelineStep]
    idle_seconds: float = 0
    """How long the job lay idle just before."""

    @property
    def seconds(self) -> float:
        return max(step.end_seconds for step in self.steps) - self.steps[0].start_seconds


@dataclass(frozen=True)
class JobDetail:
    """`steps` holds the first `MAX_ROWS` calls and as many renders, and `stages` the same in groups."""

    figures: dict[str, Any]
    steps: list[TimelineStep]
    positions: Positions | None
    stages: list[TimelineStage] = field(default_factory=list)
    breakdown: Breakdown = field(default_factory=lambda: Breakdown([], []))

    @property
    def seconds(self) -> float:
        """To the end of the last step, which may still be running."""
        return max((step.end_seconds for step in self.steps), default=0)


def job_detail(store: Store, name: str) -> JobDetail | None:
    with store.session() as session:
        if not (job := session.get(Job, name)):
            return None
        run = session.get(StoredRun, job.engine_run_id) if job.engine_run_id else None
        calls = select(Call).where(Call.job_id == name).order_by(col(Call.started_at)).limit(MAX_ROWS)
        renders = select(Render).where(Render.job_id == name).order_by(col(Render.ended_at)).limit(MAX_ROWS)
        steps = [TimelineStep(call, _call_spans(call, job)) for call in session.exec(calls)]
        steps += [TimelineStep(render, _render_spans(render, job)) for render in session.exec(renders)]
        positions, parts = by_position(session, [name]), breakdown(session, [name])
    stages = _stages(sorted(steps, key=lambda step: step.start_seconds), job.idle_seconds)
    steps = sorted((step for stage in stages for step in stage.steps), key=lambda step: step.is_render)
    return JobDetail(job_figures(job, run), steps, positions, stages, parts)


def _stages(steps: Sequence[TimelineStep], idle_seconds: float) -> list[TimelineStage]:
    pauses = _idle_pauses(steps, idle_seconds)
    stages: list[TimelineStage] = []
    open_stages: dict[str | None, TimelineStage] = {}
    skipped = 0.0
    for index, step in enumerate(steps):
        skipped += pauses[index]
        spans = [replace(span, start_seconds=span.start_seconds - skipped) for span in step.spans]
        purpose = step.record.purpose if isinstance(step.record, Call) else None
        if pauses[index] or step.is_render or (index and steps[index - 1].is_render):
            open_stages.clear()
        if purpose not in open_stages:
            open_stages[purpose] = TimelineStage(purpose, [], pauses[index])
            stages.append(open_stages[purpose])
        open_stages[purpose].steps.append(TimelineStep(step.record, spans))
    return stages


def _idle_pauses(steps: Sequence[TimelineStep], idle_seconds: float) -> dict[int, float]:
    """The idle time before each step. The store has only its sum, made of the pauses after reports and the longest."""
    gaps, reached = [], 0.0
    for index, step in enumerate(steps):
        if index and step.start_seconds > reached:
            gaps.append((steps[index - 1].is_render, step.start_seconds - reached, index))
        reached = max(reached, step.end_seconds)
    pauses: dict[int, float] = defaultdict(float)
    for _, seconds, index in sorted(gaps, reverse=True):
        if idle_seconds > _ROUNDING_SECONDS:
            pauses[index] = min(seconds, idle_seconds)
            idle_seconds -= pauses[index]
    return pauses


def _render_spans(render: Render, job: Job) -> list[PhaseSpan]:
    seconds = render.seconds or 0
    return [PhaseSpan("render", max(0, render.ended_at - seconds - job.started_at), seconds)]


def _call_spans(call: Call, job: Job) -> list[PhaseSpan]:
    ended_at = call.ended_at or (time.time() if call.status is Status.RUNNING else job.last_event_at)
    whole = max(0, ended_at - call.started_at)
    queued = min(whole, _seconds_in_gateway(call, job, whole))
    held = min(queued, call.gateway_held_seconds or 0)
    waits: list[tuple[Phase, float]] = [("held", held), ("gateway_queue", queued - held)]
    phases = [wait for wait in waits if wait[1]]
    if call.prompt_seconds is not None and call.decode_seconds is not None:
        unexplained = max(0, whole - queued - call.prompt_seconds - call.decode_seconds)
        phases.append(("waiting", unexplained) if call.queue_seconds is None else ("queue", call.queue_seconds))
        phases += [("prompt", call.prompt_seconds), ("decoding", call.decode_seconds)]
    elif call.first_token_at is not None:
        phases.append(("waiting", max(0, call.first_token_at - call.started_at - queued)))
        phases.append(("decoding", ended_at - call.first_token_at))
    elif not queued or whole - queued >= _LEAST_WAIT_SECONDS:
        phases.append(("unknown", whole - queued))
    spans, start = [], call.started_at - job.started_at
    for phase, seconds in phases:
        spans.append(PhaseSpan(phase, start, seconds))
        start += seconds
    return spans


def _seconds_in_gateway(call: Call, job: Job, whole: float) -> float:
    """The gateway tells the wait when a call ends. Until then, it is the time before the call was sent."""
    if call.gateway_queue_seconds is not None:
        seconds = call.gateway_queue_seconds
    elif call.sent_at is not None:
        seconds = call.sent_at - call.started_at
    else:
        seconds = whole if call.status is Status.RUNNING and job.queued_calls else 0
    return seconds if seconds >= _LEAST_WAIT_SECONDS else 0
