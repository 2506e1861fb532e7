"""Splits the sources by the values of one column, such as the branches. What is not surely one's own is left out."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import PurePath

from draftdeck.making.facts.index import Index
from draftdeck.making.facts.split.owners import Owners, has_figures
from draftdeck.making.facts.split.prose import OwnProse
from draftdeck.making.facts.split.tables import TableSplit
from draftdeck.making.sources import Document, Part, Passage, Picture, Place, SourceTable
from draftdeck.messages import Notice, in_file, joined
from draftdeck.text.headings import scale_remark

_MOST_NAMED = 6


class Split:
    """Raises `DraftDeckError` if no table has the column."""

    def __init__(self, index: Index, column: str) -> None:
        self.index, self.owners = index, Owners(index.tables, column)
        parts = (part for one in index.documents for part in one.parts if isinstance(part, SourceTable))
        pairs = zip(parts, self.owners.tables, strict=True)
        self._tables = {id(part): TableSplit(table, self.owners) for part, table in pairs}

    def documents(self, value: str, *, with_own_words: bool = True) -> list[Document]:
        """Returns one value's tables and the text that is for all, `with_own_words` also its own text and pictures."""
        found = []
        for document in self.index.documents:
            name, parts = self._file_name(document.name, value), list[Part]()
            for own in filter(None, self._parts(document, value, with_own_words=with_own_words)):
                headings = tuple(self._heading(one, value) for one in own.place.headings)
                is_message = own.place.is_message and bool(headings[0])
                parts.append(replace(own, place=Place(name, tuple(filter(None, headings)), own.place.page, is_message)))
            if parts:
                found.append(Document(name, self._heading(document.title, value), tuple(parts)))
        return found

    def _parts(self, document: Document, value: str, *, with_own_words: bool = True) -> Iterator[Part | None]:
        """Yields what is left of each part."""
        file_owners = self._file_owners.get(document.name, set())
        prose = OwnProse(self.owners, value if with_own_words else "")
        for part in document.parts:
            self.index.pause()
            around = file_owners.union(*(self.owners.named(one).possible for one in part.place.headings))
            is_own = around == {value} and self._is_surely_placed(part.place, file_owners)
            match part:
                case SourceTable():
                    split = self._tables[id(part)]
                    own = split.own(value, is_under_its_name=is_own, is_under_others=bool(around - {value}))
                    yield own and replace(own, caption=self._heading(own.caption, value))
                case Passage():
                    yield prose.own(part, around, is_under_its_name=is_own)
                case Picture():
                    is_only_its_own = self.owners.named(part.alt).possible <= {value}
                    yield part if is_own and is_only_its_own and with_own_words else None

    def tables_of(self, value: str) -> Mapping[str, SourceTable]:
        """By the ids that they have among all the sources."""
        return {
            self._tables[id(part)].table.id: own
            for document in self.index.documents
            for part, own in zip(document.parts, self._parts(document, value), strict=True)
            if isinstance(own, SourceTable)
        }

    @property
    def warnings(self) -> Iterator[str]:
        """Says what no deck gets."""
        column = self.owners.column
        for one in self._tables.values():
            place = one.table.source.place
            is_placed = place.file in self._file_owners or any(self.owners.named(own).sure for own in place.headings)
            yield from (in_file(place.file, text) for text in one.warnings(is_placed=is_placed))
        for document in self.index.documents:
            if lost := self._unowned(document):
                message = Notice(
                    "{count} passages or pictures are in no deck, as they may not be about one "
                    '"{column}" alone: {names}.',
                    count=len(lost),
                    column=column,
                    names=joined([*lost[:_MOST_NAMED], "…" if lost[_MOST_NAMED:] else ""], ", "),
                )
                yield in_file(document.name, message)

    def _unowned(self, document: Document) -> list[str]:
        if all(isinstance(part, SourceTable) for part in document.parts):
            return []
        kept = {at for value in self.owners.values for at, own in enumerate(self._parts(document, value)) if own}
        return [
            f'"{part.text[:20]}…"' if isinstance(part, Passage) else part.alt[:20] or part.name
            for at, part in enumerate(document.parts)
            if at not in kept and not isinstance(part, SourceTable)
        ]

    @cached_property
    def _file_owners(self) -> dict[str, set[str]]:
        """One file that names a branch may be the head office's, so it takes several to be a file for each."""
        named = {
            one.name: owners
            for one in self.index.documents
            if (owners := self.owners.named(f"{one.name.replace('_', ' ')} / {one.title}").possible)
        }
        return named if len(set(map(frozenset, named.values()))) > 1 else {}

    def _is_surely_placed(self, place: Place, file_owners: set[str]) -> bool:
        """Who sent a mail says nothing of whose its figures are."""
        named = [self.owners.named(heading) for heading in place.subjects]
        return bool(file_owners or any(one.sure for one in named)) and not any(one.is_of_all for one in named)

    def _heading(self, text: str, value: str) -> str:
        named = self.owners.named(text)
        is_safe = named.possible <= {value} and (not has_figures(text) or (named.sure and not named.is_of_all))
        return text if is_safe else scale_remark(text)

    def _file_name(self, name: str, value: str) -> str:
        if self.owners.named(name.replace("_", " ")).possible <= {value}:
            return name
        number = [one.name for one in self.index.documents].index(name) + 1
        return f"{value} ({number}){PurePath(name).suffix}"


def split_by(index: Index, column: str) -> Split:
    """Each deck is linked through the split that it was written from, which is costly to make."""
    if column not in index.splits:
        split = Split(index, column)
        index.splits[column] = index.splits[split.owners.column] = split
    found: Split = index.splits[column]
    return found
