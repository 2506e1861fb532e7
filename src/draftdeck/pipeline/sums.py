"""Shows how the sources' tables are understood, with their sums and findings."""

from collections.abc import Sequence
from dataclasses import dataclass

from draftdeck.making.control import Control
from draftdeck.making.facts.index import Index
from draftdeck.making.facts.tables.report import report
from draftdeck.making.llm.model import Model
from draftdeck.making.sources import Document
from draftdeck.making.writer.decks import chosen_writer
from draftdeck.making.writer.descriptions import describe_tables
from draftdeck.making.writer.plan.markdown import read_plan
from draftdeck.messages import Notice, in_file
from draftdeck.pipeline.decks import Upload, read_uploads


@dataclass(frozen=True)
class Sums:
    markdown: str
    warnings: tuple[str, ...]


def sum_tables(
    sources: Sequence[Upload],
    model: Model | None = None,
    control: Control | None = None,
    *,
    writer: str = "auto",
    plan: str = "",
    language: str = "en",
    documents: Sequence[Document] = (),
) -> Sums:
    """Without a model that suits the planned writer, only sums that are sure are given.

    A `plan` gives its descriptions of the tables. `documents` are the sources, if they have been read already.
    """
    control = control or Control()
    index = Index(documents or read_uploads(sources, control), control.pause)
    warnings = [warning for document in index.documents for warning in document.warnings]
    index.describe(read_plan(plan).tables if plan else {})
    if model and chosen_writer(writer, model) == "planned":
        warnings += describe_tables(index, model, control, every=True)
    elif model:
        warnings.append(Notice("The model is too small to say what tables mean, so only sums that are sure are given."))
    tables = index.tables
    warnings += [in_file(one.source.place.file, text) for one in tables for text in tables.warnings_of(one)]
    return Sums(report(tables, language), tuple(dict.fromkeys(warnings)))
