"""Keeps each error and warning as a template with its fields, so that it can be translated, and held time."""

import re

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    for table in ("job", "call", "render"):
        op.add_column(table, sa.Column("notices", sa.JSON(none_as_null=True)))
    for table in ("job", "call"):
        op.add_column(table, sa.Column("gateway_held_seconds", sa.Double()))
    for table in ("job", "render"):
        op.add_column(table, sa.Column("held_seconds", sa.Double()))
    # Old messages stay whole, and are cut at their quotations where they are shown. A search must not find those.
    job = sa.table("job", sa.column("id"), sa.column("search_text"))
    quoting = sa.select(job.c.id, job.c.search_text).where(job.c.search_text.contains('"'))
    for key, text in op.get_bind().execute(quoting).all():
        name, _, messages = text.partition("\n")
        unquoted = re.sub('["“「].*', "…", messages, flags=re.DOTALL)
        op.execute(job.update().where(job.c.id == key).values(search_text=f"{name}\n{unquoted}"))
