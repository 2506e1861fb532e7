"""The sources with every row of every table, where a prompt shows only a few of a long one."""

from weakref import WeakKeyDictionary

from draftdeck.making.facts.index import Excerpt, Index
from draftdeck.making.sources import SourceTable

_TABLES = WeakKeyDictionary[Index, list[Excerpt]]()


def whole_tables(index: Index) -> list[Excerpt]:
    """Each has the id of its first piece."""
    if index not in _TABLES:
        pieces = [one for one in index.excerpts.values() if isinstance(one.part, SourceTable) and not one.is_computed]
        found = []
        for table in (part for document in index.documents for part in document.parts if isinstance(part, SourceTable)):
            for piece in pieces:
                assert isinstance(piece.part, SourceTable)
                if (piece.part.place, piece.part.header, piece.part.rows[:1] and piece.part.rows[0][0]) == (
                    table.place,
                    table.header,
                    table.rows[:1] and table.rows[0][0],
                ):
                    whole = SourceTable(table.place, table.header, table.rows, piece.part.caption, table.stored)
                    found.append(Excerpt(piece.id, whole, pause=index.pause))
                    pieces.remove(piece)
                    break
        _TABLES[index] = found
    return _TABLES[index]


def whole_excerpts(index: Index) -> list[Excerpt]:
    """Returns the passages, the whole tables and our sums of them."""
    rest = [one for one in index.excerpts.values() if one.is_computed or not isinstance(one.part, SourceTable)]
    return [*whole_tables(index), *rest]
