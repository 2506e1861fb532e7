"""The sources with every row of every table, where a prompt shows only a few of a long one."""

from draftdeck.making.facts.index import Excerpt, Index
from draftdeck.making.sources import SourceTable


def whole_excerpts(index: Index) -> list[Excerpt]:
    """Returns the whole tables, our sums of them and the passages."""
    rest = [one for one in index.excerpts.values() if one.is_computed or not isinstance(one.part, SourceTable)]
    return [*index.whole_tables, *rest]
