"""The sources as excerpts with short ids, which is how a model sees them and cites them."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from string import ascii_lowercase
from typing import Any

from draftdeck.errors import DraftDeckError
from draftdeck.making.facts.pieces import passage_pieces, table_pieces, with_unit
from draftdeck.making.facts.stated import Stated, stated_in
from draftdeck.making.facts.tables import (
    Description,
    Finding,
    Query,
    QueryError,
    Result,
    Tables,
    read_descriptions,
    written,
)
from draftdeck.making.facts.tables.findings import findings
from draftdeck.making.facts.tables.sheet import Sheet
from draftdeck.making.facts.tables.subjects import Subject
from draftdeck.making.facts.tables.summaries import summaries
from draftdeck.making.sources import Document, Part, Passage, Picture, Place, SourceTable, without_repeated_messages
from draftdeck.messages import in_file
from draftdeck.text import normalise, sentences
from draftdeck.text.terms import terms

_MOST_TABLES_SUMMED = 8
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
    result: Result | None = field(default=None, repr=False, compare=False)
    recipe: Callable[[], dict[str, Any]] | None = field(default=None, repr=False, compare=False)
    bare: tuple[int, ...] = ()
    """The columns that were described as not being in the caption's unit."""

    @cached_property
    def query(self) -> dict[str, Any] | None:
        """Of a computed table, the JSON from which `Index.rerun` makes it again. It holds no figure."""
        return self.recipe() if self.recipe else None

    @cached_property
    def text(self) -> str:
        match self.part:
            case Passage(in_context=text, number=number):
                return f"{number} {text}".strip()
            case Picture(alt=alt):
                return f"(picture) {alt}".strip()
            case table:
                cells = (table.header, *(table.rows if self.result else table.values))
                rows = [" | ".join(" ".join(cell.split()) for cell in row) for row in cells]
                return "\n".join([" ".join(filter(None, ["Table", table.caption, self.remark])), *rows])

    @cached_property
    def stated(self) -> Stated:
        self.pause()
        return stated_in(self.part, self.id, self.remark, self.query, self.pause, self.result, self.bare)

    @cached_property
    def terms(self) -> set[str]:
        self.pause()
        return terms(" ".join([*self.part.place.headings[-1:], self.text]))


class Index:
    """It is built on first use, which the quick writer never makes. Our own tables are labelled in `language`."""

    def __init__(
        self, documents: Sequence[Document], pause: Callable[[], None] = lambda: None, language: str = "en"
    ) -> None:
        self.documents, self.pause, self.language = without_repeated_messages(documents), pause, language
        self._reruns: dict[str, Tables] = {}
        self.splits: dict[str, Any] = {}

    @cached_property
    def tables(self) -> Tables:
        return Tables(self._read.sheets)

    @property
    def excerpts(self) -> dict[str, Excerpt]:
        return self._summed[0]

    @property
    def own_excerpts(self) -> dict[str, Excerpt]:
        """Without our sums."""
        return self._read.excerpts

    @property
    def findings(self) -> list[Finding]:
        return self._summed[1]

    @property
    def has_records(self) -> bool:
        return any(sheet.is_records for sheet in self._read.sheets.values())

    @cached_property
    def whole_tables(self) -> list[Excerpt]:
        """Each table with all its rows, under the id of its first piece."""
        return [Excerpt(one.id, one.source, pause=self.pause) for one in dict.fromkeys(self._read.sheets.values())]

    @property
    def warnings(self) -> list[str]:
        tables = self.tables
        own = [in_file(one.source.place.file, text) for one in tables.records for text in tables.warnings_of(one)]
        return list(dict.fromkeys([*self._read.warnings, *own]))

    @property
    def descriptions(self) -> dict[str, Description]:
        """Those that a plan keeps."""
        own = self.tables if self.has_records or self.tables.given else ()
        return {one.id: one.description for one in own if one.sheet.is_records or one.id in self.tables.given}

    def describe(self, descriptions: Mapping[str, Description]) -> dict[str, str]:
        """Sums the tables anew. Returns for each description whose table is here the id that the table now has."""
        if not descriptions:
            return {}
        self.tables = self.tables.described(descriptions)
        for name in ("_summed", "_spread", "sentence_count"):
            self.__dict__.pop(name, None)
        return self.tables.renamed

    def presuming(self) -> "Index":
        """Returns an index in which whatever was not described adds up, for matching the figures of a deck."""
        other = Index(self.documents, self.pause, self.language)
        other._read, other.tables = self._read, self.tables.presuming()
        return other

    def findings_listed(self) -> str:
        return "\n".join(f"- {one.text} [{' '.join(one.ids)}]" for one in self.findings)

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
        return self._computed(name, self.tables.run(query), self.tables, self.language)

    def rerun(self, recipe: Mapping[str, Any], name: str = "Q1") -> Excerpt:
        """Makes an `Excerpt.query` again, from these sources. Raises `QueryError` if it has no answer."""
        if (key := repr(recipe.get("tables"))) not in self._reruns:
            try:
                self._reruns[key] = self.tables.described(read_descriptions(recipe.get("tables"), name))
            except DraftDeckError as error:
                raise QueryError(str(error)) from None
        tables, query = self._reruns[key], Query.of(recipe)
        result = tables.run(replace(query, table=tables.renamed.get(query.table, query.table)))
        return self._computed(name, result, tables, str(recipe.get("lang", "en")))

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

    @cached_property
    def _read(self) -> "_Sources":
        return _Sources(self.documents, self.pause)

    @cached_property
    def _summed(self) -> tuple[dict[str, Excerpt], list[Finding]]:
        """Each table of records is followed by its sums, and then by those of its findings."""
        records = sorted(self.tables.records, key=lambda one: -len(one.source.rows))[:_MOST_TABLES_SUMMED]
        subjects = [Subject(self.tables, one) for one in records]
        subjects = [one for one in subjects if one.main and one.main.scenario == "actual"]
        found = findings(subjects)
        results = [*(one for own in subjects for one in summaries(own)), *(one for own in found for one in own.results)]
        computed, ids = {one.id: list[Excerpt]() for one in records}, dict[Query, str]()
        for result in results:
            own = computed[result.query.table]
            if known := next((one for one in own if one.result and one.result.holds(result)), None):
                ids[result.query] = known.id
            elif len(own) < len(ascii_lowercase):
                ids[result.query] = name = result.query.table + ascii_lowercase[len(own)]
                own.append(self._computed(name, result, self.tables, self.language))
        excerpts = {}
        for name, excerpt in self._read.excerpts.items():
            sheet = self._read.sheets.get(name)
            table = self.tables.get(name) if sheet and sheet.id in self.tables.given else None
            excerpts[name] = replace(excerpt, bare=table.bare_columns) if table and table.bare_columns else excerpt
            if sheet and self._read.last_pieces[sheet.id] == name:
                excerpts |= {one.id: one for one in computed.get(sheet.id, ())}
        return excerpts, [
            replace(one, ids=tuple(dict.fromkeys(ids[own.query] for own in one.results if own.query in ids)))
            for one in found
        ]

    def _computed(self, name: str, result: Result, tables: Tables, language: str) -> Excerpt:
        recipe = partial(_recipe, result.query, tables, language)
        return Excerpt(name, result.in_language(language), True, pause=self.pause, result=result, recipe=recipe)


class _Sources:
    """The sources' own excerpts, which no description changes."""

    def __init__(self, documents: Sequence[Document], pause: Callable[[], None]) -> None:
        self.excerpts: dict[str, Excerpt] = {}
        self.sheets: dict[str, Sheet] = {}
        self.last_pieces: dict[str, str] = {}
        self.warnings: list[str] = []
        self._counts, self._pause = Counter[str](), pause
        for document in documents:
            before = None
            for position, part in enumerate(document.parts):
                pause()
                if isinstance(part, SourceTable):
                    before = with_unit(part, document.parts[max(0, position - 1) : position + 2], before, document)
                    self._add_table(Sheet(f"T{self._counts['T'] + 1}", before, document.title, pause))
                elif isinstance(part, Picture):
                    self._add("I", part)
                else:
                    for piece, text in enumerate(passage_pieces(part.text)):
                        self._add("P", replace(part, text=text, number="" if piece else part.number))

    def _add(self, letter: str, part: Part, remark: str = "") -> str:
        self._counts[letter] += 1
        name = f"{letter}{self._counts[letter]}"
        self.excerpts[name] = Excerpt(name, part, remark=remark, pause=self._pause)
        return name

    def _add_table(self, sheet: Sheet) -> None:
        pieces, remark, warning = table_pieces(sheet)
        self.warnings += [warning] if warning else []
        for piece in pieces:
            self.last_pieces[sheet.id] = name = self._add("T", piece, remark)
            self.sheets[name] = sheet


def _recipe(query: Query, tables: Tables, language: str) -> dict[str, Any]:
    return query.fields() | {"lang": language, "tables": written(tables.needed(query))}


def cited(citation: str) -> list[str]:
    """Returns the ids in a text such as `P3, P7-P9 T1a`, whether or not they exist."""
    ids = []
    for letter, first, suffix, last in _ID.findall(normalise(citation)):
        numbers = range(int(first), int(last or first) + 1)[:_LONGEST_RANGE] or [int(first)]
        ids += [f"{letter.upper()}{number}{suffix.lower()}" for number in numbers]
    return list(dict.fromkeys(ids))


def listed(
    excerpts: Iterable[Excerpt], remarks: Mapping[str, str] | None = None, documents: Sequence[Document] = ()
) -> str:
    """Returns excerpts as a prompt shows them, under their files, with the titles of `documents`, and headings."""
    titles = {one.name: f" ({one.title})" for one in documents if one.title}
    lines, place = [], Place("")
    for excerpt in excerpts:
        own = excerpt.part.place
        if own.file != place.file:
            lines.append(f"# File: {own.file}{titles.get(own.file, '')}")
        if own.headings != (place.headings if own.file == place.file else ()):
            lines.append(f"## {' > '.join(own.headings) or '(no heading)'}")
        lines.append(" ".join(filter(None, [f"[{excerpt.id}]", (remarks or {}).get(excerpt.id), excerpt.text])))
        place = own
    return "\n".join(lines)
