"""What can happen to a job, and how each event changes its totals."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

from draftdeck.messages.transport import notices_in
from draftdeck.serving.jobs.drafts import Drafts, choose_drafting, plus
from draftdeck.serving.jobs.tables import CallFigures, Job, Render, ReportKind, Status
from draftdeck.serving.jobs.totals import (
    INTERRUPTED,
    begin_new_work,
    count_engine_time,
    end_unreported,
    index_messages,
    interrupt,
    shift_times,
    skip_idle_time,
    work_totals,
)

_DRAFT_COLUMNS = tuple(asdict(Drafts()))
_SUMMED_COLUMNS = tuple(name for name in CallFigures.model_fields if name not in _DRAFT_COLUMNS)
_MAX_PURPOSES = 20
_WITHOUT_A_RENDER = (ReportKind.PLAN, ReportKind.CHECK, ReportKind.REFRESH)


@dataclass(frozen=True)
class JobEvent:
    job: str
    at: float

    def new_job(self) -> Job:
        """The job as it is on first sight."""
        job = Job(id=self.job, started_at=self.at, last_event_at=self.at, seen_at=self.at)
        index_messages(job)
        return job

    def resume(self, job: Job, idle_seconds: float) -> None:
        """Comes before `apply`, and sets aside the time for which the job lay idle."""

    def apply(self, job: Job) -> None:
        job.last_event_at = max(job.last_event_at, self.at)
        job.seen_at = max(job.seen_at, self.at)


@dataclass(frozen=True)
class CallStarted(JobEvent):
    call: str
    engine_run: str | None = None
    streamed: bool = False
    tagged: bool = True
    purpose: str | None = None
    queued: bool = False
    """It reaches the engine only with a `CallSent`."""

    def resume(self, job: Job, idle_seconds: float) -> None:
        if skip_idle_time(job, self.at, 0, idle_seconds) > idle_seconds:
            # Calls that were never reported, so long ago, are no part of the next deck.
            begin_new_work(job)

    def apply(self, job: Job) -> None:
        super().apply(job)
        if job.error == INTERRUPTED:
            job.error = None
            index_messages(job)
        job.status = Status.RUNNING
        job.tagged = self.tagged
        job.engine_run_id = self.engine_run or job.engine_run_id
        job.last_call_failed = False
        if self.purpose and self.purpose not in (job.purposes or ()):
            job.purposes = [*(job.purposes or ()), self.purpose][:_MAX_PURPOSES]
        job.calls += 1
        job.running_calls += 1
        job.queued_calls += self.queued
        count_engine_time(job, self.at)


@dataclass(frozen=True)
class CallSent(JobEvent):
    """A call has left the gateway's queue for the engine."""

    call: str
    engine_run: str | None

    def apply(self, job: Job) -> None:
        super().apply(job)
        job.engine_run_id = self.engine_run
        job.queued_calls = max(0, job.queued_calls - 1)
        count_engine_time(job, self.at)


@dataclass(frozen=True)
class CallRequeued(JobEvent):
    """A call has left the engine without an answer."""

    def apply(self, job: Job) -> None:
        super().apply(job)
        job.queued_calls += 1
        count_engine_time(job, self.at)


@dataclass(frozen=True)
class CallEnded(JobEvent):
    """`columns` holds what became known of the call, by the names of its columns."""

    call: str
    status: Status
    columns: Mapping[str, Any]
    queued: bool = False
    """It ended in the gateway's queue."""
    job_held_seconds: float | None = None
    """Its part of the time for which the job was held, which only one of the calls that wait together counts."""
    engine_run: str | None = None
    """The run that its reply showed it to belong to, if that is not the one to which it was sent."""

    @property
    def drafts(self) -> Drafts:
        return Drafts(*map(self.columns.get, _DRAFT_COLUMNS))

    def apply(self, job: Job) -> None:
        super().apply(job)
        self._add_up(job)
        job.held_seconds = plus(job.held_seconds, self.job_held_seconds)
        job.engine_run_id = self.engine_run or job.engine_run_id
        match self.status:
            case Status.FAILED:
                job.failed_calls += 1
                job.last_call_failed = True
                job.error = self.columns.get("error")
                index_messages(job)
            case Status.CUT_OFF:
                job.cut_off_calls += 1
            case Status.CANCELLED:
                job.cancelled_calls += 1
            case Status.INTERRUPTED if job.status is Status.RUNNING:
                interrupt(job)
        job.running_calls = max(0, job.running_calls - 1)
        job.queued_calls = max(0, job.queued_calls - self.queued)
        count_engine_time(job, self.at)
        if not job.running_calls and not job.tagged:
            end_unreported(job)

    def _add_up(self, job: Job) -> None:
        for name in _SUMMED_COLUMNS:
            if (amount := self.columns.get(name)) is not None:
                setattr(job, name, plus(getattr(job, name), amount))
        if self.drafts.drafted_tokens is not None:
            job.drafting_by_replies = asdict(Drafts(**job.drafting_by_replies or {}) + self.drafts)
            choose_drafting(job)
        if language := self.columns.get("language"):
            tokens = Counter(job.tokens_by_language)
            tokens[language] += self.columns.get("completion_tokens") or 0
            job.tokens_by_language = dict(tokens)
            job.language = tokens.most_common(1)[0][0]


@dataclass(frozen=True)
class CountersRead(JobEvent):
    """How far the engine's counters rose during the job's latest calls; None if others may have raised them too."""

    drafts: Drafts | None

    def apply(self, job: Job) -> None:
        if self.drafts is None:
            job.overlapped = True
        else:
            job.drafting_by_counters = asdict(Drafts(**job.drafting_by_counters or {}) + self.drafts)
        choose_drafting(job)


@dataclass(frozen=True)
class StillRunning(JobEvent):
    """Keeps a job with a long call from being taken for one whose gateway has died."""

    def apply(self, job: Job) -> None:
        job.seen_at = max(job.seen_at, self.at)


@dataclass(frozen=True)
class ClockSet(JobEvent):
    """The system's clock jumped while the job was live. Its times move along, so that its durations stay true."""

    seconds: float

    def apply(self, job: Job) -> None:
        shift_times(job, self.seconds)


@dataclass(frozen=True)
class GatewayClosed(JobEvent):
    def apply(self, job: Job) -> None:
        end_unreported(job)


@dataclass(frozen=True)
class Reported(JobEvent):
    """A render report, which ends the job."""

    status: Status = Status.DONE
    seconds: float | None = None
    slides: int | None = None
    model_slides: int | None = None
    fallback_slides: int | None = None
    warnings: list[str] | None = None
    error: str | None = None
    writer: str | None = None
    kind: str | None = None

    def __post_init__(self) -> None:
        if self.kind is None and self.slides:
            object.__setattr__(self, "kind", ReportKind.DECK.value)

    def new_job(self) -> Job:
        job = super().new_job()
        job.started_at -= self.seconds or 0
        return job

    def resume(self, job: Job, idle_seconds: float) -> None:
        skip_idle_time(job, self.at, self.seconds or 0, idle_seconds)

    def row(self, job: Job) -> Render:
        """This report with the work that it ends. Ask before `apply`."""
        report = asdict(self)
        del report["job"], report["at"]
        before = job.totals_before_work or {}
        work = {name: total - before.get(name, 0) for name, total in work_totals(job).items()}
        return Render(
            job_id=self.job,
            ended_at=self.at,
            work_seconds=max(0, work["seconds"] + max(0, self.at - job.last_event_at) - work.get("held_seconds", 0)),
            held_seconds=work.get("held_seconds") or None,
            engine_run_id=job.engine_run_id if work["calls"] else None,
            calls=work["calls"],
            prompt_tokens=work.get("prompt_tokens") or None,
            completion_tokens=work.get("completion_tokens") or None,
            notices=notices_in([self.error, self.warnings]) or None,
            **report,
        )

    def apply(self, job: Job) -> None:
        render = self.row(job)
        super().apply(job)
        # What is left of a plan whose last call was refused is no success, unless a deck follows.
        is_refused_plan = self.kind == ReportKind.PLAN and self.status is Status.DONE and job.last_call_failed
        job.status = Status.FAILED if is_refused_plan else self.status
        job.error = self.error or (job.error if job.failed_calls else None)
        if self.kind not in _WITHOUT_A_RENDER or job.slides is None:
            job.render_seconds, job.warnings = self.seconds, self.warnings
            job.slides, job.model_slides, job.fallback_slides = self.slides, self.model_slides, self.fallback_slides
        if self.kind == ReportKind.DECK or job.kind != ReportKind.DECK:
            job.kind, job.writer = self.kind or job.kind, self.writer or job.writer
        if self.status is Status.DONE and self.kind == ReportKind.REVISION:
            job.revisions += 1
        if self.status is Status.DONE and self.kind == ReportKind.DECK and render.calls:
            job.decks += 1
            job.deck_seconds = plus(job.deck_seconds, render.work_seconds)
        # A plan is the first step of the deck that follows it.
        if self.kind != ReportKind.PLAN:
            begin_new_work(job)
        index_messages(job)
