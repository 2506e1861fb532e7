"""The first tables."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "engine_run",
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("started_at", sa.Double(), nullable=False),
        sa.Column("engine", sa.String()),
        sa.Column("version", sa.String()),
        sa.Column("profile", sa.String()),
        sa.Column("model", sa.String()),
        sa.Column("drafter", sa.String()),
        sa.Column("method", sa.String()),
        sa.Column("depth", sa.Integer()),
        sa.Column("confidence", sa.Double()),
        sa.Column("attached", sa.Boolean(), nullable=False),
        sa.Column("command", sa.String()),
        sa.Column("draftdeck_version", sa.String(), nullable=False),
        sa.Column("gateway_host", sa.String(), nullable=False),
        sa.Column("gateway_pid", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_table(
        "job",
        sa.Column("prompt_tokens", sa.BigInteger()),
        sa.Column("cached_tokens", sa.BigInteger()),
        sa.Column("completion_tokens", sa.BigInteger()),
        sa.Column("reasoning_tokens", sa.BigInteger()),
        sa.Column("queue_seconds", sa.Double()),
        sa.Column("prompt_seconds", sa.Double()),
        sa.Column("decode_seconds", sa.Double()),
        sa.Column("decoded_tokens", sa.BigInteger()),
        sa.Column("drafted_tokens", sa.BigInteger()),
        sa.Column("accepted_tokens", sa.BigInteger()),
        sa.Column("draft_steps", sa.BigInteger()),
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("tagged", sa.Boolean(), nullable=False),
        sa.Column("status", sa.String(16), nullable=False),
        sa.Column("started_at", sa.Double(), nullable=False),
        sa.Column("last_event_at", sa.Double(), nullable=False),
        sa.Column("engine_run_id", sa.String()),
        sa.Column("calls", sa.Integer(), nullable=False),
        sa.Column("running_calls", sa.Integer(), nullable=False),
        sa.Column("failed_calls", sa.Integer(), nullable=False),
        sa.Column("cut_off_calls", sa.Integer(), nullable=False),
        sa.Column("cancelled_calls", sa.Integer(), nullable=False),
        sa.Column("engine_seconds", sa.Double()),
        sa.Column("accepted_by_position", sa.JSON()),
        sa.Column("render_seconds", sa.Double()),
        sa.Column("slides", sa.Integer()),
        sa.Column("model_slides", sa.Integer()),
        sa.Column("fallback_slides", sa.Integer()),
        sa.Column("warnings", sa.JSON()),
        sa.Column("error", sa.String()),
        sa.Column("seen_at", sa.Double(), nullable=False),
        sa.Column("busy_since", sa.Double()),
        sa.Column("drafting_by_replies", sa.JSON()),
        sa.Column("drafting_by_counters", sa.JSON()),
        sa.Column("overlapped", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_job_engine_run_id", "job", ["engine_run_id"])
    op.create_index("ix_job_running_calls", "job", ["running_calls"])
    op.create_index("ix_job_started_at", "job", ["started_at"])
    op.create_index("ix_job_status", "job", ["status", "started_at"])
    op.create_table(
        "call",
        sa.Column("prompt_tokens", sa.BigInteger()),
        sa.Column("cached_tokens", sa.BigInteger()),
        sa.Column("completion_tokens", sa.BigInteger()),
        sa.Column("reasoning_tokens", sa.BigInteger()),
        sa.Column("queue_seconds", sa.Double()),
        sa.Column("prompt_seconds", sa.Double()),
        sa.Column("decode_seconds", sa.Double()),
        sa.Column("decoded_tokens", sa.BigInteger()),
        sa.Column("drafted_tokens", sa.BigInteger()),
        sa.Column("accepted_tokens", sa.BigInteger()),
        sa.Column("draft_steps", sa.BigInteger()),
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("job_id", sa.String(), nullable=False),
        sa.Column("engine_run_id", sa.String()),
        sa.Column("status", sa.String(16), nullable=False),
        sa.Column("streamed", sa.Boolean(), nullable=False),
        sa.Column("started_at", sa.Double(), nullable=False),
        sa.Column("first_token_at", sa.Double()),
        sa.Column("ended_at", sa.Double()),
        sa.Column("http_status", sa.Integer()),
        sa.Column("finish_reason", sa.String()),
        sa.Column("error", sa.String()),
        sa.Column("accepted_by_position", sa.JSON()),
        sa.ForeignKeyConstraint(["job_id"], ["job.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_call_job_id", "call", ["job_id"])
    op.create_table(
        "render",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("job_id", sa.String(), nullable=False),
        sa.Column("status", sa.String(16), nullable=False),
        sa.Column("ended_at", sa.Double(), nullable=False),
        sa.Column("seconds", sa.Double()),
        sa.Column("slides", sa.Integer()),
        sa.Column("model_slides", sa.Integer()),
        sa.Column("fallback_slides", sa.Integer()),
        sa.Column("warnings", sa.JSON()),
        sa.Column("error", sa.String()),
        sa.ForeignKeyConstraint(["job_id"], ["job.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_render_job_id", "render", ["job_id"])
