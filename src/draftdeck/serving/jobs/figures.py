"""A job's figures, as users and programs read them."""

from datetime import UTC, datetime
from typing import Any

from draftdeck.messages.transport import with_notices
from draftdeck.messages.withholding import unquoted
from draftdeck.serving.jobs.rates import acceptance, ratio, tokens_per_step
from draftdeck.serving.jobs.tables import Job, StoredRun


def job_figures(job: Job, run: StoredRun | None = None) -> dict[str, Any]:
    """The JSON form of a job. Rates are sums divided by sums, and None where either is unknown."""
    return {
        "job": job.id,
        "status": job.status.value,
        "started_at": datetime.fromtimestamp(job.started_at, UTC).isoformat(timespec="milliseconds"),
        "seconds": job.seconds,
        "engine_seconds": job.engine_seconds,
        "render_seconds": job.render_seconds,
        "calls": job.calls,
        "failed_calls": job.failed_calls,
        "cut_off_calls": job.cut_off_calls,
        "cancelled_calls": job.cancelled_calls,
        "prompt_tokens": job.prompt_tokens,
        "cached_tokens": job.cached_tokens,
        "completion_tokens": job.completion_tokens,
        "reasoning_tokens": job.reasoning_tokens,
        "queue_seconds": job.queue_seconds,
        "prompt_seconds": job.prompt_seconds,
        "decode_seconds": job.decode_seconds,
        "tokens_per_second": ratio(job.completion_tokens, job.engine_seconds_so_far),
        "stream_tokens_per_second": ratio(job.decoded_tokens, job.decode_seconds),
        "drafted_tokens": job.drafted_tokens,
        "accepted_tokens": job.accepted_tokens,
        "draft_steps": job.draft_steps,
        "accepted_by_position": job.accepted_by_position,
        "acceptance": acceptance(job.accepted_tokens, job.drafted_tokens),
        "tokens_per_step": tokens_per_step(job.accepted_tokens, job.draft_steps),
        "slides": job.slides,
        "model_slides": job.model_slides,
        "fallback_slides": job.fallback_slides,
        "warnings": [unquoted(warning) for warning in with_notices(job.warnings or [], job.notices)],
        "error": job.error and unquoted(with_notices(job.error, job.notices)),
        **{name: getattr(run, name, None) for name in ("engine", "model", "method", "drafter", "depth")},
        "kind": job.kind,
        "writer": job.writer,
        "decks": job.decks,
        "deck_seconds": job.deck_seconds,
        "revisions": job.revisions,
        "idle_seconds": job.idle_seconds,
        "gateway_queue_seconds": job.gateway_queue_seconds,
        "language": job.language,
        "purposes": job.purposes or [],
        "held_seconds": job.held_seconds,
    }
