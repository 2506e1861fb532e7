"""Keeps each error and warning as a template with its fields, and takes the quotations out of those that are there."""

from collections import defaultdict
from typing import Any

import sqlalchemy as sa
from alembic import op

from draftdeck.messages import translated
from draftdeck.messages.transport import notices_in
from draftdeck.messages.withholding import engine_error, withheld
from draftdeck.serving.jobs.search import searchable

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    connection = op.get_bind()
    if connection.dialect.name == "sqlite":
        # Or the old text would stay in the file's free space.
        connection.exec_driver_sql("PRAGMA secure_delete = ON")
    engine_errors: defaultdict[str, set[str]] = defaultdict(set)
    for name in ("call", "render", "job"):
        op.add_column(name, sa.Column("notices", sa.JSON(none_as_null=True)))
        table = sa.Table(
            name, sa.MetaData(), sa.Column("notices", sa.JSON(none_as_null=True)), autoload_with=connection
        )
        texts = [column for column in table.c if column.name in ("error", "warnings")]
        job = table.c.id if name == "job" else table.c.job_id
        told = sa.select(table.c.id, job.label("job"), *texts).where(sa.or_(*(text.is_not(None) for text in texts)))
        for row in connection.execute(told).mappings().all():
            if name == "call":
                engine_errors[row["job"]].add(row["error"])
            if row["error"] or row.get("warnings"):
                values = _without_quotations(dict(row), engine_errors[row["job"]])
                own = {key: value for key, value in values.items() if key in table.c}
                connection.execute(table.update().where(table.c.id == row["id"]).values(own))


def _without_quotations(row: dict[str, Any], engine_errors: set[str]) -> dict[str, Any]:
    error = row["error"] and (engine_error if row["error"] in engine_errors else withheld)(row["error"])
    warnings = [withheld(warning) for warning in row.get("warnings") or ()]
    messages = [error or "", *warnings]
    both_languages = dict.fromkeys([*messages, *(translated(message, "ja") for message in messages)])
    return {
        "error": error,
        **({"warnings": warnings} if warnings else {}),
        "notices": notices_in(messages) or None,
        "search_text": searchable(row["job"], *both_languages),
    }
