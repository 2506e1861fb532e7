"""What can happen to a job, and how each event changes its totals."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from itertools import zip_longest
from typing import Any

from draftdeck.jobs.tables import Job, Measured, Status


@dataclass(frozen=True)
class Drafts:
    """What a drafter achieved. The names are those of the columns."""

    drafted_tokens: int | None = None
    accepted_tokens: int | None = None
    draft_steps: int | None = None
    accepted_by_position: list[int] | None = None

    def __add__(self, other: "Drafts") -> "Drafts":
        positions = zip_longest(self.accepted_by_position or (), other.accepted_by_position or (), fillvalue=0)
        return Drafts(
            _plus(self.drafted_tokens, other.drafted_tokens),
            _plus(self.accepted_tokens, other.accepted_tokens),
            _plus(self.draft_steps, other.draft_steps),
            [mine + theirs for mine, theirs in positions] or None,
        )


_DRAFT_COLUMNS = tuple(asdict(Drafts()))
_SUMMED_COLUMNS = tuple(name for name in Measured.model_fields if name not in _DRAFT_COLUMNS)


@dataclass(frozen=True)
class JobEvent:
    job: str
    at: float

    def new_job(self) -> Job:
        """The job as it is on first sight."""
        return Job(id=self.job, started_at=self.at, last_event_at=self.at, seen_at=self.at)

    def apply(self, job: Job) -> None:
        job.last_event_at = max(job.last_event_at, self.at)
        job.seen_at = max(job.seen_at, self.at)


@dataclass(frozen=True)
class CallStarted(JobEvent):
    call: str
    engine_run: str | None = None
    streamed: bool = False
    tagged: bool = True

    def apply(self, job: Job) -> None:
        super().apply(job)
        job.status = Status.RUNNING
        job.tagged = self.tagged
        job.engine_run_id = self.engine_run
        job.calls += 1
        job.running_calls += 1
        if job.busy_since is None:
            job.busy_since = self.at


@dataclass(frozen=True)
class CallEnded(JobEvent):
    """`columns` holds what became known of the call, by the names of its columns."""

    call: str
    status: Status
    columns: Mapping[str, Any]

    @property
    def drafts(self) -> Drafts:
        return Drafts(*map(self.columns.get, _DRAFT_COLUMNS))

    def apply(self, job: Job) -> None:
        super().apply(job)
        for name in _SUMMED_COLUMNS:
            if (amount := self.columns.get(name)) is not None:
                setattr(job, name, _plus(getattr(job, name), amount))
        if self.drafts.drafted_tokens is not None:
            job.drafting_by_replies = asdict(Drafts(**job.drafting_by_replies or {}) + self.drafts)
            _choose_drafting(job)
        match self.status:
            case Status.FAILED:
                job.failed_calls += 1
                job.error = self.columns.get("error")
            case Status.CUT_OFF:
                job.cut_off_calls += 1
            case Status.CANCELLED:
                job.cancelled_calls += 1
            case Status.INTERRUPTED if job.status is Status.RUNNING:
                job.status = Status.INTERRUPTED
        job.running_calls = max(0, job.running_calls - 1)
        if not job.running_calls:
            if job.busy_since is not None:
                job.engine_seconds = _plus(job.engine_seconds, self.at - job.busy_since)
                job.busy_since = None
            if not job.tagged:
                end_unreported(job)


@dataclass(frozen=True)
class CountersRead(JobEvent):
    """How far the engine's counters rose during the job's latest calls; None if others may have raised them too."""

    drafts: Drafts | None

    def apply(self, job: Job) -> None:
        if self.drafts is None:
            job.overlapped = True
        else:
            job.drafting_by_counters = asdict(Drafts(**job.drafting_by_counters or {}) + self.drafts)
        _choose_drafting(job)


@dataclass(frozen=True)
class StillRunning(JobEvent):
    """Keeps a job with a long call from being taken for one whose gateway has died."""

    def apply(self, job: Job) -> None:
        job.seen_at = max(job.seen_at, self.at)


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

    def new_job(self) -> Job:
        job = super().new_job()
        job.started_at -= self.seconds or 0
        return job

    def apply(self, job: Job) -> None:
        super().apply(job)
        job.status = self.status
        job.render_seconds = self.seconds
        job.slides, job.model_slides, job.fallback_slides = self.slides, self.model_slides, self.fallback_slides
        job.warnings = self.warnings
        job.error = self.error or (job.error if job.failed_calls else None)


def end_unreported(job: Job) -> None:
    """Ends a job that sent no render report, by how its calls went."""
    if job.status is Status.RUNNING:
        if job.running_calls:
            job.status = Status.INTERRUPTED
        elif job.calls > job.failed_calls + job.cancelled_calls:
            job.status = Status.DONE
        else:
            job.status = Status.FAILED if job.failed_calls else Status.CANCELLED
    job.running_calls, job.busy_since = 0, None


def _choose_drafting(job: Job) -> None:
    # The counters know all that the replies do and more. One source is taken whole, so that ratios stay true.
    replies, counters = Drafts(**job.drafting_by_replies or {}), Drafts(**job.drafting_by_counters or {})
    counters_are_whole = not job.overlapped and (counters.drafted_tokens or -1) >= (replies.drafted_tokens or 0)
    for name, value in asdict(counters if counters_are_whole else replies).items():
        setattr(job, name, value)


def _plus[Number: (int, float)](total: Number | None, amount: Number | None) -> Number | None:
    return total if amount is None else amount if total is None else total + amount
