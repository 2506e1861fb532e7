"""Has a model say what the columns of the sources' tables mean, where code cannot tell."""

from collections.abc import Iterator, Sequence

from draftdeck.making.control import Control
from draftdeck.making.facts.index import Index
from draftdeck.making.facts.tables import Table
from draftdeck.making.facts.tables.meaning import Inquiry, has_a_doubtful_unit
from draftdeck.making.llm.model import Model, ModelError
from draftdeck.making.writer.calls import Attempt, attempt_all, quietly
from draftdeck.messages import Notice, without_stop
from draftdeck.text import read_heading

_COLUMNS_IN_A_CALL = 40
_MOST_TABLES = 8


def describe_tables(index: Index, model: Model, control: Control, *, every: bool = False) -> list[str]:
    """Describes the largest tables of records, or `every` table, and the units of the others.

    Returns a warning if the model gave no answer.
    """
    warnings = []
    has_units = any(read_heading(one.source.caption).is_known for one in index.tables.sheets.values())
    # Rows are asked about a second time only if the first answer says that they differ in kind.
    for of_rows_only in (False, True):
        largest = sorted(index.tables.records, key=lambda one: -len(one.source.rows))[:_MOST_TABLES]
        tables = list(index.tables) if every or largest or has_units else []
        unsummed = [one for one in tables if not (every or one in largest)]
        tables = [one for one in tables if one not in unsummed or has_a_doubtful_unit(one)]
        batches = _batches([one for one in tables if one.structure.measures])
        inquiries = [Inquiry(own, index.documents, unsummed=unsummed, of_rows_only=of_rows_only) for own in batches]
        if not (inquiries := [one for one in inquiries if one.is_needed]):
            break
        try:
            attempts = attempt_all([one.question() for one in inquiries], model, quietly(control))
        except ModelError as error:
            attempts = [Attempt(None, {"": [without_stop(str(error))]})] * len(inquiries)
        for inquiry, attempt in zip(inquiries, attempts, strict=True):
            if attempt.answer is not None:
                index.describe(inquiry.described(attempt.answer))
                continue
            warnings.append(
                Notice(
                    "The model did not say what the tables mean, so only sums that are sure were made: {message}.",
                    message=attempt.fault,
                )
            )
        if warnings:
            break
    return list(dict.fromkeys(warnings))


def _batches(tables: Sequence[Table]) -> Iterator[list[Table]]:
    batch: list[Table] = []
    for table in tables:
        if batch and sum(len(one.structure.fields) for one in (*batch, table)) > _COLUMNS_IN_A_CALL:
            yield batch
            batch = []
        batch.append(table)
    if batch:
        yield batch
