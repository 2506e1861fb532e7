"""The tables of the job store. Times are seconds since the epoch, and what is unknown is NULL, never 0."""

from enum import StrEnum
from typing import Any

from sqlalchemy import JSON, BigInteger, Column, Double, Enum, Index
from sqlmodel import Field, SQLModel


class Status(StrEnum):
    """How a call, a render or a job stands."""

    RUNNING = "running"
    DONE = "done"
    CUT_OFF = "cut_off"
    """Of calls only: the reply reached its token limit, or was stopped for repeating itself."""
    FAILED = "failed"
    CANCELLED = "cancelled"
    """The client left."""
    INTERRUPTED = "interrupted"
    """The gateway ended first."""


class ReportKind(StrEnum):
    """What a report tells of. The columns are plain text, and take a later release's kinds too."""

    DECK = "deck"
    REVISION = "revision"
    PLAN = "plan"
    CHECK = "check"
    REFRESH = "refresh"


def _status() -> Any:
    # Stored as plain text, so that a new status needs no migration.
    text = Enum(Status, native_enum=False, length=16, values_callable=lambda kinds: [kind.value for kind in kinds])
    return Field(default=Status.RUNNING, sa_column=Column(text, nullable=False))


def _count() -> Any:
    return Field(default=None, sa_type=BigInteger)


def _seconds() -> Any:
    return Field(default=None, sa_type=Double)


def _json() -> Any:
    return Field(default=None, sa_column=Column(JSON(none_as_null=True)))


class StoredRun(SQLModel, table=True):
    """One start of an engine, one attachment to a running one, or one change of its `parallel`."""

    __tablename__ = "engine_run"

    id: str = Field(primary_key=True)
    started_at: float = Field(sa_type=Double)
    engine: str | None = None
    version: str | None = None
    profile: str | None = None
    model: str | None = None
    drafter: str | None = None
    method: str | None = None
    """`none` without drafting; NULL where an attached engine does not tell."""
    depth: int | None = None
    confidence: float | None = Field(default=None, sa_type=Double)
    attached: bool = False
    command: str | None = None
    draftdeck_version: str
    gateway_host: str
    gateway_pid: int
    parallel: int | None = None
    options: str | None = None
    """Every other choice that was made for the engine, as JSON with sorted keys, so that equal choices group."""


class CallFigures(SQLModel):
    """What is measured of a call. A job holds the sums over those of its calls that told."""

    prompt_tokens: int | None = _count()
    cached_tokens: int | None = _count()
    completion_tokens: int | None = _count()
    reasoning_tokens: int | None = _count()
    gateway_queue_seconds: float | None = _seconds()
    """The wait in the gateway, for a free slot or for the engine to return."""
    gateway_held_seconds: float | None = _seconds()
    """The part of that wait in which the engine was restarting or away."""
    queue_seconds: float | None = _seconds()
    """The wait inside the engine."""
    prompt_seconds: float | None = _seconds()
    decode_seconds: float | None = _seconds()
    decoded_tokens: int | None = _count()
    """The tokens made in `decode_seconds`: all but the first, which comes with reading the prompt."""
    drafted_tokens: int | None = _count()
    accepted_tokens: int | None = _count()
    draft_steps: int | None = _count()


class Job(CallFigures, table=True):
    """The calls and renders that share a key, with their totals."""

    __table_args__ = (Index("ix_job_status", "status", "started_at"),)

    id: str = Field(primary_key=True)
    tagged: bool = True
    """False for the job that a call without a key is given."""
    status: Status = _status()
    started_at: float = Field(sa_type=Double, index=True)
    last_event_at: float = Field(sa_type=Double)
    engine_run_id: str | None = Field(default=None, index=True)
    """The run that served its latest call."""
    idle_seconds: float = Field(default=0, sa_type=Double)
    """The time between the uses of its key."""
    held_seconds: float | None = _seconds()
    """The time for which it was held, however many of its calls were. It is no part of a deck's time."""

    kind: str | None = None
    """`deck` once it has reported one, and else the kind of its latest report. `writer` goes with it."""
    writer: str | None = None
    decks: int = 0
    """The decks that were written with its calls, which took `deck_seconds` in all."""
    deck_seconds: float | None = _seconds()
    revisions: int = 0
    language: str | None = None
    """The language in which most of its tokens were written."""
    purposes: list[str] | None = _json()
    """The purposes of its calls, in the order in which they first came."""

    calls: int = 0
    running_calls: int = Field(default=0, index=True)
    queued_calls: int = 0
    """Those of its running calls that are waiting in the gateway."""
    failed_calls: int = 0
    cut_off_calls: int = 0
    cancelled_calls: int = 0
    engine_seconds: float | None = _seconds()
    """The time during which at least one of its calls was at the engine."""
    accepted_by_position: list[int] | None = _json()
    """For each draft position, the number of steps at which it was accepted."""

    render_seconds: float | None = _seconds()
    """This and the four below are those of its latest render. No plan, check or refresh replaces a deck's."""
    slides: int | None = None
    model_slides: int | None = None
    fallback_slides: int | None = None
    warnings: list[str] | None = _json()
    error: str | None = None
    notices: dict[str, Any] | None = _json()
    """The templates and fields of its error and warnings, by their English."""
    search_text: str | None = None
    """Its key, and its error and warnings in both languages, in the form that `searchable` gives."""

    seen_at: float = Field(sa_type=Double)
    """When a gateway last had work for it, from which its idle time runs."""
    busy_since: float | None = _seconds()
    drafting_by_replies: dict[str, Any] | None = _json()
    drafting_by_counters: dict[str, Any] | None = _json()
    overlapped: bool = False
    """The engine's counters cannot be put down to this job alone."""
    last_call_failed: bool = False
    """A call has failed, and none has begun since."""
    tokens_by_language: dict[str, int] | None = _json()
    totals_before_work: dict[str, float] | None = _json()
    """Its totals before the work that the next report will end."""

    @property
    def seconds(self) -> float:
        return self.last_event_at - self.started_at - self.idle_seconds

    @property
    def engine_seconds_so_far(self) -> float | None:
        if self.busy_since is None:
            return self.engine_seconds
        return (self.engine_seconds or 0) + self.last_event_at - self.busy_since


class Call(CallFigures, table=True):
    """One chat completion. Its prompt and reply are not in the store."""

    id: str = Field(primary_key=True)
    job_id: str = Field(foreign_key="job.id", ondelete="CASCADE", index=True)
    engine_run_id: str | None = None
    status: Status = _status()
    streamed: bool = False
    purpose: str | None = None
    language: str | None = None
    """Of its reply, as a BCP 47 tag."""
    started_at: float = Field(sa_type=Double)
    sent_at: float | None = _seconds()
    """When it last left the gateway's queue for the engine."""
    resends: int = 0
    """How often it was sent again because the engine had stopped."""
    first_token_at: float | None = _seconds()
    """As the gateway saw it, so known for streams only."""
    ended_at: float | None = _seconds()
    http_status: int | None = None
    finish_reason: str | None = None
    error: str | None = None
    notices: dict[str, Any] | None = _json()
    accepted_by_position: list[int] | None = _json()


class Render(SQLModel, table=True):
    """A client's report that it made a deck, or could not. It took the `seconds` before `ended_at`."""

    id: int | None = Field(default=None, primary_key=True)
    job_id: str = Field(foreign_key="job.id", ondelete="CASCADE", index=True)
    status: Status = _status()
    ended_at: float = Field(sa_type=Double)
    seconds: float | None = _seconds()
    slides: int | None = None
    model_slides: int | None = None
    fallback_slides: int | None = None
    warnings: list[str] | None = _json()
    error: str | None = None
    notices: dict[str, Any] | None = _json()
    writer: str | None = None
    kind: str | None = None

    work_seconds: float | None = _seconds()
    """This and all below tell of the work that it ends: since the last report that was no plan, or a long pause."""
    held_seconds: float | None = _seconds()
    """Left out of `work_seconds`."""
    engine_run_id: str | None = None
    calls: int | None = None
    prompt_tokens: int | None = _count()
    completion_tokens: int | None = _count()
