"""The values of the column, all that each is called, and which of them a cell or a text speaks of."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from draftdeck.errors import DraftDeckError
from draftdeck.making.facts.tables import Description, Table, Tables
from draftdeck.making.facts.tables.columns import GAP
from draftdeck.making.facts.tables.description import Role
from draftdeck.making.facts.tables.selection import is_named
from draftdeck.messages import Notice
from draftdeck.text import folded, is_total, normalise, read_period
from draftdeck.text.mentions import find_mentions

_OF_ALL = re.compile(
    r"全[社店体国館]|全(?:支店|拠点|店舗|部門|顧客|地域|センター)|各(?:支店|拠点|店|社|部門|センター)|連結|グループ|"
    r"他[のな]?(?:支店|拠点|店|社|部門|顧客|地域|センター)|それ以外|残り|"
    r"\b(?:company|group|firm|nation|world)(?:-?wide|'s)?\b|\b(?:overall|consolidated|national|global|elsewhere)\b|"
    r"\b(?:all|other|others|rest|every|peers?)\b",
    re.IGNORECASE,
)
_LEGAL_FORM = re.compile(r"株式会社|有限会社|\(株\)|㈱|,? (?:Inc|Ltd|LLC|Corp|Co|GmbH|plc)\b\.?", re.IGNORECASE)
_NUMBERING = re.compile(r"^\W*\d{1,2}(?:(?:\.\d{1,2})+(?= [A-Z])|[.)．）](?!\d))")
_CODE = re.compile(r"[A-Z]+|[A-Za-z_-]*\d[A-Za-z\d_-]*")
_KANJI = re.compile("[一-鿿]")
_MOST_LABELS, _MOST_COLUMNS_NAMED, _LONGEST_LABEL = 3000, 12, 40


def has_figures(text: str) -> bool:
    return any(one.is_amount for one in find_mentions(_NUMBERING.sub("", text)))


@dataclass
class Named:
    """`possible` has the `sure` ones, and those that a word merely hints at."""

    sure: set[str] = field(default_factory=set)
    possible: set[str] = field(default_factory=set)
    is_of_all: bool = False
    """It may speak of the whole company, or of the others."""


class Owners:
    def __init__(self, tables: Tables, column: str) -> None:
        self.tables = list(_with_labels(Tables(tables.sheets), column))
        holders = [table for table in self.tables if table.cells_of(column)]
        if not holders:
            names = list(dict.fromkeys(name for table in self.tables for name in table.labels))[:_MOST_COLUMNS_NAMED]
            if not names:
                raise DraftDeckError(Notice('The sources have no table with the column "{column}".', column=column))
            raise DraftDeckError(
                Notice(
                    'No table has a column of names called "{column}". Choose from {names}.',
                    column=column,
                    names=", ".join(names),
                )
            )
        self.column = next(name for name in holders[0].labels if is_named(name, column))
        # A master sheet may list those that have closed.
        holders = [table for table in holders if table.structure.measures] or holders
        cells = dict.fromkeys(cell for table in holders for cell in table.values_of(column))
        self._values: dict[str, str] = {}
        for cell in cells:
            if not (GAP.fullmatch(cell) or is_total(cell) or _OF_ALL.fullmatch(cell)):
                self._values.setdefault(folded(cell), cell)
        self.values = list(self._values.values())

    def value_called(self, name: str) -> str | None:
        return self._values.get(folded(name))

    def names_the_values(self, labels: Iterable[str]) -> bool:
        return all(folded(label) in self._by_name for label in labels if label and not is_total(label))

    def named(self, text: str, *, by_staff: bool = True) -> Named:
        """With `by_staff`, naming what only one value has, such as its manager, is as sure as naming the value."""
        found, text = Named(), normalise(text)
        for match in self._words.finditer(text):
            key = folded(match[0])
            owner, is_a_name = self._by_name.get(key), key in self._by_name
            owner = owner or self._members.get(key)
            # A bare number may be a figure, "north" a direction, and 京都 the end of 東京都.
            is_vague = len(key) < 2 or key.isdecimal() or match[0].islower()
            is_vague |= bool(_KANJI.match(match[0]) and _KANJI.match(text[match.start() - 1 : match.start()]))
            if owner and not (len(key) < 2 and match[0].islower()):
                found.possible.add(owner)
                if not is_vague and (is_a_name or (by_staff and key in self._own_members)):
                    found.sure.add(owner)
        found.is_of_all = bool(_OF_ALL.search(self._words.sub(" ", text)))
        return found

    def of_cells(self, header: str, cells: Iterable[str]) -> dict[str, str]:
        """Returns the owner of each cell that is a name, or is something that only one value has, like its staff."""
        known = self._nested.get(folded(header), {})
        found = {cell: owner for cell in cells if (owner := known.get(folded(cell)))}
        words = [cell for cell in cells if cell not in found and not folded(cell).isdecimal()]
        return found | {cell: owner for cell, (owner, _) in self.in_labels(words).items()}

    def in_labels(self, labels: Iterable[str]) -> dict[str, tuple[str, str]]:
        """Returns the owner of each label that is a name, and its other words, if another value's has the same."""
        found, by_rest = {}, defaultdict[str, set[str]](set)
        for label in labels:
            text = normalise(label).replace("_", " ")
            matches = [one for one in self._words.finditer(text) if folded(one[0]) in self._by_name]
            if len(owners := {self._by_name[folded(one[0])] for one in matches}) == 1:
                rest = folded(text[: matches[0].start()] + text[matches[0].end() :])
                by_rest[rest] |= owners
                found[label] = owners.pop(), rest
        plain = ("", folded(self.column))
        return {label: one for label, one in found.items() if one[1] in plain or len(by_rest[one[1]]) > 1}

    def renamed(self, text: str, old: str, new: str) -> str:
        """Returns a text with each name of one value turned into the like name of another."""
        pairs = {folded(names[old]): names.get(new, new) for names in reversed(self._names) if old in names}
        pieces, position = [], 0
        for match in self._words.finditer(normalise(text)) if old != new else ():
            if (key := folded(match[0])) in pairs and not key.isdecimal() and not match[0].islower():
                pieces += [text[position : match.start()], pairs[key]]
                position = match.end()
        return pairs.get(folded(text)) or "".join([*pieces, text[position:]])

    def without_names(self, text: str, mark: str) -> str:
        return self._words.sub(lambda match: mark if self.named(match[0]).possible else match[0], normalise(text))

    @cached_property
    def _pairs(self) -> dict[str, dict[str, set[str]]]:
        """For each other column of labels, the values that each of its labels occurs with."""
        found = defaultdict[str, dict[str, set[str]]](dict)
        for table in self.tables:
            own = table.cells_of(self.column)
            for header, cells in table.labels.items() if own else ():
                table.sheet.pause()
                pairs = {(cells[row], own[row]) for row in table.structure.rows}
                for cell, value in pairs if len({cell for cell, _ in pairs}) <= _MOST_LABELS else ():
                    if len(cell) <= _LONGEST_LABEL and not GAP.fullmatch(cell) and not read_period(cell):
                        found[header].setdefault(cell, set()).add(self._values.get(folded(value), ""))
        return found

    @cached_property
    def _nested(self) -> dict[str, dict[str, str]]:
        return {
            folded(header): {folded(cell): min(owners) for cell, owners in labels.items()}
            for header, labels in self._pairs.items()
            if all(len(owners) == 1 for owners in labels.values())
        }

    @cached_property
    def _recurring(self) -> list[str]:
        """The nested columns whose labels repeat. In a table with one row for each value, every column is nested."""
        return [
            header
            for header, labels in self._pairs.items()
            if folded(header) in self._nested
            and any(len(table.labels.get(header, ())) >= 2 * len(labels) for table in self.tables)
        ]

    @cached_property
    def _names(self) -> list[dict[str, str]]:
        """Each way to call the values: their own names, their codes, and either without the word that all share."""
        ways = [{value: value for value in self.values}]
        for header in self._recurring:
            names = {min(owners): cell for cell, owners in self._pairs[header].items()}
            # A second column of words is more often the manager than another name.
            has_codes = all(map(_CODE.fullmatch, names.values())) or (
                all(map(_CODE.fullmatch, self.values)) and not any(map(has_figures, names.values()))
            )
            if len(names) == len(self._pairs[header]) > 1 and has_codes:
                ways.append({value: name for value, name in names.items() if value})
        return [*ways, *(dict(_shortened(names)) for names in ways)]

    @cached_property
    def _by_name(self) -> dict[str, str]:
        return {folded(name): value for names in reversed(self._names) for value, name in names.items()}

    @cached_property
    def _members(self) -> dict[str, str]:
        """The labels that only one value has, and the first word of a longer name."""
        found = defaultdict[str, set[str]](set)
        for labels in self._pairs.values():
            for cell, owners in labels.items():
                found[folded(cell)] |= owners
        firsts = defaultdict[str, set[str]](set)
        for value in self.values:
            firsts[folded(value.split()[0])].add(value)
        return {
            key: min(owners)
            for key, owners in (firsts | found).items()
            if len(owners) == 1 and len(key) > (2 if key.isascii() else 1) and not key.isdecimal()
        }

    @cached_property
    def _own_members(self) -> set[str]:
        return {folded(cell) for header in self._recurring for cell in self._pairs[header]}

    @cached_property
    def _words(self) -> re.Pattern[str]:
        """With the labels that hold a name, so that the customer 大阪ガス is not taken for the branch 大阪."""
        names = self._by_name.keys()
        labels = {folded(cell): cell for own in self._pairs.values() for cell in own}
        holders = {key for key in labels if any(name in key for name in names)}
        remarks = {key for key in holders if has_figures(labels[key])}
        words = {*names, *({*self._members, *holders} - remarks)}
        patterns = (
            ("(?<![a-z0-9])" if word[0].isascii() else "")
            + r"\s*".join(map(re.escape, word))
            + ("(?![a-z0-9])" if word[-1].isascii() else "")
            for word in sorted(filter(None, words), key=lambda word: (-len(word), word))
        )
        return re.compile("|".join(patterns) or "(?!)", re.IGNORECASE)


def _with_labels(tables: Tables, column: str) -> Tables:
    """Branches that are numbered look like a column of figures."""
    numbered = {
        table.id: Description(table.name, {one.name: Role("label")})
        for table in tables
        for one in table.structure.measures
        if is_named(one.name, column) and _is_numbering(table, one.column.cells) and not one.column.whole_unit
    }
    return Tables(tables.sheets, numbered) if numbered else tables


def _is_numbering(table: Table, cells: Sequence[str]) -> bool:
    own = [cells[row] for row in table.structure.rows]
    return all(cell.isdecimal() for cell in own if cell) and 2 * len(set(own)) <= len(own)


def _shortened(names: dict[str, str]) -> Iterator[tuple[str, str]]:
    bare = {value: _LEGAL_FORM.sub("", normalise(name)).strip() for value, name in names.items()}
    first = min(bare.values(), key=len, default="")
    endings = (first[at:] for at in range(len(first)) if len(bare) > 1)
    ending = next((one for one in endings if all(name.endswith(one) for name in bare.values())), "")
    ending = ending[ending.find(" ") :] if " " in ending else "" if ending.isascii() else ending
    for value, name in bare.items():
        if len(short := name.removesuffix(ending)) > 1:
            yield value, short
