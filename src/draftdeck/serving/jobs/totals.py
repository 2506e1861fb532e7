"""The changes to a job's times and totals that several events share."""

from typing import Any

from draftdeck.messages import Notice, translated
from draftdeck.messages.transport import notices_in, with_notices
from draftdeck.serving.jobs.drafts import plus
from draftdeck.serving.jobs.search import searchable
from draftdeck.serving.jobs.tables import Job, Status

_WORK_TOTALS = ("seconds", "held_seconds", "calls", "failed_calls", "prompt_tokens", "completion_tokens")
INTERRUPTED = Notice("DraftDeck was stopped, or could no longer record, before this job ended. Run the job again.")


def end_unreported(job: Job) -> None:
    """Ends a job that sent no render report, by how its calls went."""
    if job.status is Status.RUNNING:
        if job.running_calls:
            interrupt(job)
        elif job.calls > job.failed_calls + job.cancelled_calls and not _ended_on_a_failure(job):
            job.status = Status.DONE
        else:
            job.status = Status.FAILED if job.failed_calls else Status.CANCELLED
    job.running_calls, job.queued_calls, job.busy_since = 0, 0, None


def interrupt(job: Job) -> None:
    job.status, job.error = Status.INTERRUPTED, INTERRUPTED
    index_messages(job)


def _ended_on_a_failure(job: Job) -> bool:
    """A client that has reported before would have reported again, had it got over a failed call."""
    has_failed_since = job.failed_calls > (job.totals_before_work or {}).get("failed_calls", 0)
    return job.last_call_failed or (job.kind is not None and has_failed_since)


def skip_idle_time(job: Job, at: float, work_seconds: float, idle_seconds: float) -> float:
    """Returns how long the job lay idle before an event that tells of `work_seconds` up to `at`."""
    pause = max(0, at - work_seconds - job.last_event_at)
    if job.running_calls or (job.status is Status.RUNNING and pause <= idle_seconds):
        return 0
    if at < job.last_event_at:
        # The clock was set back in between.
        shift_times(job, at - job.last_event_at)
    job.idle_seconds += pause
    job.last_event_at += pause
    return pause


def shift_times(job: Job, seconds: float) -> None:
    job.started_at += seconds
    job.last_event_at += seconds
    job.seen_at += seconds
    if job.busy_since is not None:
        job.busy_since += seconds


def count_engine_time(job: Job, at: float) -> None:
    is_at_engine = job.running_calls > job.queued_calls
    if is_at_engine and job.busy_since is None:
        job.busy_since = at
    elif not is_at_engine and job.busy_since is not None:
        job.engine_seconds = plus(job.engine_seconds, at - job.busy_since)
        job.busy_since = None


def work_totals(job: Job) -> dict[str, Any]:
    return {name: total for name in _WORK_TOTALS if (total := getattr(job, name)) is not None}


def begin_new_work(job: Job) -> None:
    job.totals_before_work = work_totals(job)


def index_messages(job: Job) -> None:
    """Keeps what translates the job's error and warnings, and makes them searchable in both languages."""
    messages = with_notices([job.error or "", *(job.warnings or ())], job.notices)
    job.notices = notices_in(messages) or None
    japanese = [translated(message, "ja") for message in messages]
    job.search_text = searchable(job.id, *dict.fromkeys([*messages, *japanese]))
