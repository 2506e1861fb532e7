"""The sources as excerpts with short ids, which is how a model sees them and cites them."""

import math
import re
import textwrap
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from draftdeck.making.facts.queries import Query, QueryError, answer
from draftdeck.making.facts.records import Records
from draftdeck.making.facts.stated import Stated, stated_in
from draftdeck.making.facts.summaries import summaries
from draftdeck.making.sources import Document, Part, Passage, Picture, Place, SourceTable
from draftdeck.messages import Notice
from draftdeck.text import normalise, read_heading, read_quantity, sentences
from draftdeck.text.headings import scale_remark
from draftdeck.text.measures import ems
from draftdeck.text.terms import terms

_PASSAGE_EMS = 400
_TABLE_EMS = 1500
_UNIT_NOTE_EMS = 30
_LEAST_RECORDS = 12
_MOST_ROWS_READ = 60
_MOST_WORDY_ROWS_READ = 5000
_WORDY_CELL_EMS = 20
_SAMPLE_ROWS = 3
_LONGEST_RANGE = 200
_ID = re.compile(r"\b([PTIQ])(\d{1,7})([a-z]?)(?: ?[-–~] ?\1?(\d{1,7})\b)?", re.IGNORECASE | re.ASCII)


@dataclass(frozen=True)
class Excerpt:
    """A passage (`P7`), a picture (`I1`), a table (`T2`), or a table that we computed (`T2a`, `Q1`)."""

    id: str
    part: Part
    is_computed: bool = False
    remark: str = ""
    pause: Callable[[], None] = field(default=lambda: None, repr=False, compare=False)
    """Figures and words are found on first use, which may be in a loop over a whole source."""

    @cached_property
    def text(self) -> str:
        match self.part:
            case Passage(text=text, number=number):
                return f"{number} {text}".strip()
            case Picture(alt=alt):
                return f"(picture) {alt}".strip()
            case table:
                rows = [" | ".join(" ".join(cell.split()) for cell in row) for row in (table.header, *table.values)]
                return "\n".join([" ".join(filter(None, ["Table", table.caption, self.remark])), *rows])

    @cached_property
    def stated(self) -> Stated:
        self.pause()
        return stated_in(self.part, self.id, self.remark, {} if self.is_computed else None, self.pause)

    @cached_property
    def terms(self) -> set[str]:
        self.pause()
        return terms(" ".join([*self.part.place.headings[-1:], self.text]))


class Index:
    """It is built on first use, which the quick writer never makes."""

    def __init__(self, documents: Sequence[Document], pause: Callable[[], None] = lambda: None) -> None:
        self.documents, self.pause = documents, pause
        self.warnings: list[str] = []
        self._counts = Counter[str]()
        self._excerpts: dict[str, Excerpt] = {}
        self._records: dict[str, Records] = {}

    @cached_property
    def excerpts(self) -> dict[str, Excerpt]:
        for document in self.documents:
            before = None
            for position, part in enumerate(document.parts):
                self.pause()
                if isinstance(part, SourceTable):
                    before = _with_unit(part, document.parts[max(0, position - 1) : position + 2], before, document)
                    self._add_table(before)
                elif isinstance(part, Picture):
                    self._add("I", part)
                else:
                    for piece, text in enumerate(_pieces(part.text)):
                        self._add("P", replace(part, text=text, number="" if piece else part.number))
        return self._excerpts

    @property
    def has_records(self) -> bool:
        return bool(self.excerpts and self._records)

    @cached_property
    def sentence_count(self) -> int:
        """A rough measure of how much there is to say, in which a table's row counts as a sentence."""
        return sum(len(sentences(excerpt.text)) for excerpt in self.excerpts.values())

    def found(self, ids: Iterable[str]) -> list[Excerpt]:
        """Returns the excerpts that exist, in the order of the sources."""
        wanted = set(ids)
        return [excerpt for excerpt in self.excerpts.values() if excerpt.id in wanted]

    def run(self, query: Query, name: str) -> Excerpt:
        """Raises `QueryError` if the query has no answer."""
        table = query.table.upper().rstrip("ABCDEFGHIJKLMNOPQRSTUVWXYZ")
        if not self.has_records or table not in self._records:
            raise QueryError(Notice('"{table}" is not a table of records', table=query.table))
        return Excerpt(name, answer(query, self._records[table]), is_computed=True)

    def search(self, text: str, most: int) -> list[Excerpt]:
        """Returns the excerpts that share the most telling words with a text, best first."""
        wanted, count = terms(text), len(self.excerpts)
        scores = {
            excerpt.id: sum(math.log(1 + count / self._spread[term]) for term in sorted(wanted & excerpt.terms))
            for excerpt in self.excerpts.values()
        }
        best = sorted(scores, key=lambda name: -scores[name])[:most]
        return [self.excerpts[name] for name in best if scores[name] and scores[name] >= scores[best[0]] / 2]

    @cached_property
    def _spread(self) -> Counter[str]:
        return Counter(term for excerpt in self.excerpts.values() for term in excerpt.terms)

    def _add(self, letter: str, part: Part, remark: str = "") -> str:
        self._counts[letter] += 1
        name = f"{letter}{self._counts[letter]}"
        self._excerpts[name] = Excerpt(name, part, remark=remark, pause=self.pause)
        return name

    def _add_table(self, table: SourceTable) -> None:
        records = Records(table, self.pause) if len(table.rows) >= _LEAST_RECORDS else None
        is_long = len(table.rows) > _MOST_ROWS_READ
        if not records or not (is_long or _repeats_categories(records)):
            names = [self._add("T", piece) for piece in _row_ranges(table)]
            self._records |= dict.fromkeys(names, records) if records else {}
            return
        is_wordy = any(_mean_ems(column.cells) > _WORDY_CELL_EMS for column in records.labels)
        if is_long and not (is_wordy and len(table.rows) <= _MOST_WORDY_ROWS_READ):
            names = [self._add("T", _shown(table, 0, _SAMPLE_ROWS), _description(records))]
            if is_wordy:
                self.warnings.append(
                    Notice(
                        "{file}: a table of {rows:,} rows was counted and summed, but the text "
                        "in its cells was not read.",
                        file=table.place.file,
                        rows=len(table.rows),
                    )
                )
        else:
            names = [self._add("T", piece) for piece in _row_ranges(table)]
        self._records |= dict.fromkeys(names, records)
        for letter, summary in zip("abcdefghijklmnopqrstuvwxyz", summaries(records), strict=False):
            self._excerpts[names[0] + letter] = Excerpt(names[0] + letter, summary, is_computed=True)
        self.warnings += _doubts(records)


def cited(citation: str) -> list[str]:
    """Returns the ids in a text such as `P3, P7-P9 T1a`, whether or not they exist."""
    ids = []
    for letter, first, suffix, last in _ID.findall(normalise(citation)):
        numbers = range(int(first), int(last or first) + 1)[:_LONGEST_RANGE] or [int(first)]
        ids += [f"{letter.upper()}{number}{suffix.lower()}" for number in numbers]
    return list(dict.fromkeys(ids))


def listed(excerpts: Iterable[Excerpt], remarks: Mapping[str, str] | None = None) -> str:
    """Returns excerpts as a prompt shows them, under their files and headings."""
    lines, place = [], Place("")
    for excerpt in excerpts:
        own = excerpt.part.place
        if own.file != place.file:
            lines.append(f"# File: {own.file}")
        if own.headings != (place.headings if own.file == place.file else ()):
            lines.append(f"## {' > '.join(own.headings) or '(no heading)'}")
        lines.append(" ".join(filter(None, [f"[{excerpt.id}]", (remarks or {}).get(excerpt.id), excerpt.text])))
        place = own
    return "\n".join(lines)


def _pieces(text: str) -> Iterator[str]:
    if ems(text) <= _PASSAGE_EMS:
        yield " ".join(text.split())
        return
    piece = ""
    for sentence in (line for whole in sentences(text) for line in textwrap.wrap(whole, 2 * _PASSAGE_EMS)):
        if piece and ems(piece) + ems(sentence) > _PASSAGE_EMS:
            yield piece
            piece = ""
        piece += f"{(' ' if piece and piece[-1].isascii() else '')}{sentence}"
    yield piece


def _with_unit(
    table: SourceTable, neighbours: Sequence[Part], before: SourceTable | None, document: Document
) -> SourceTable:
    """A line such as "(in thousands of dollars)" beside a table, or in a heading above it, is part of it."""
    if read_heading(table.caption).scale > 1:
        return table
    near = [part for part in neighbours if part.place.headings == table.place.headings]
    notes = [part.text for part in near if isinstance(part, Passage) and ems(part.text) <= _UNIT_NOTE_EMS]
    notes += map(scale_remark, [*reversed(table.place.headings), document.title])
    notes = [text for text in notes if not re.search("[1-9]", text)]
    notes += [scale_remark(before.caption)] if before and before.place == table.place else []
    note = next((text for text in notes if read_heading(text).scale > 1), "")
    return replace(table, caption=f"{table.caption} {note}".strip()) if note else table


def _row_ranges(table: SourceTable) -> Iterator[SourceTable]:
    start, size = 0, 0.0
    for end, row in enumerate(table.rows):
        size += ems(" | ".join(row))
        if size > _TABLE_EMS and end > start:
            yield _shown(table, start, end)
            start, size = end, ems(" | ".join(row))
    yield _shown(table, start, len(table.rows))


def _shown(table: SourceTable, start: int, end: int) -> SourceTable:
    """Returns some rows, with figures as they are stored and all else as it is shown."""
    rows = [
        tuple(
            re.sub(r"(\.0*\d{4})\d+", r"\1", stored) if stored != shown and read_quantity(stored) else shown
            for shown, stored in zip(*pair, strict=True)
        )
        for pair in zip(table.rows[start:end], table.values[start:end], strict=True)
    ]
    return SourceTable(table.place, table.header, tuple(rows), table.caption)


def _repeats_categories(records: Records) -> bool:
    columns = [*records.labels, *records.periods]
    return bool(records.measures) and any(1 < len(set(column.cells)) <= len(records.rows) / 2 for column in columns)


def _mean_ems(cells: Sequence[str]) -> float:
    sample = cells[:: len(cells) // 100 + 1]
    return sum(map(ems, sample)) / len(sample)


def _description(records: Records) -> str:
    spans = []
    for column in records.periods[:1]:
        days = records.grouping(column, "day").order
        spans += [f", {column.name} from {days[0]} to {days[-1]}"] if days else []
    return f"of {len(records.rows):,} records{''.join(spans)}. Only the first rows are shown; its totals follow."


def _doubts(records: Records) -> Iterator[str]:
    file = records.table.place.file
    # Without an id of their own, two like rows may well be two sales.
    has_ids = any(column.role == "identifier" and column not in records.labels for column in records.columns)
    if has_ids and (repeats := len(records.rows) - len({records.table.values[row] for row in records.rows})):
        yield Notice(
            "{file}: {repeats:,} rows repeat another row exactly, id and all. The totals count each of them.",
            file=file,
            repeats=repeats,
        )
    for column in records.columns:
        readings = column.figures or column.periods
        unread = [column.cells[row] for row in records.rows if readings and not readings[row]]
        if column.has_mixed_units:
            yield Notice(
                '{file}: the column "{column}" mixes units, so it was not summed.', file=file, column=column.name
            )
        elif unread := [cell for cell in unread if any(char.isdigit() for char in cell)]:
            yield (
                Notice(
                    '{file}: {unread:,} cells of the column "{column}" could not be read, such as "{text}", and are '
                    "not in the totals by that column.",
                    file=file,
                    unread=len(unread),
                    column=column.name,
                    text=unread[0][:40],
                )
            )
