"""Keeps each error and warning as a template with its fields, so that it can be translated."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    for table in ("job", "call", "render"):
        op.add_column(table, sa.Column("notices", sa.JSON(none_as_null=True)))
