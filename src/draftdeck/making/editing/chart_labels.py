"""Changes the words that a chart takes from its workbook, such as its categories, in both alike."""

import re
from collections.abc import Mapping
from functools import cache
from itertools import islice

from draftdeck.errors import DraftDeckError
from draftdeck.making.editing.chart_sheets import UneditableError
from draftdeck.making.editing.formulas import CellValue, FormulaError, evaluate
from draftdeck.making.editing.markup import find, first
from draftdeck.making.editing.package import EditedPart
from draftdeck.making.editing.workbooks import EditedSheet, Spot
from draftdeck.making.sources.office.excel.addresses import ranges
from draftdeck.messages import Notice
from draftdeck.text import clean

_HOLDERS = "//c:strRef|//c:multiLvlStrRef|//*[local-name()='datalabelsRange']|//*[local-name()='dlblFTEntry']"
_TYPED = "//c:strLit//c:v|//c:tx/c:v|//c:trendline/c:name"
_LITERAL = re.compile(r'"((?:[^"]|"")*)"')
# A formula that finds its figures by a label would find none under the new one.
_BY_LABEL = re.compile(r"\[|(?:SUM|COUNT|AVERAGE|MAX|MIN)IF|SUMPRODUCT|LOOKUP|MATCH|FILTER|GETPIVOT", re.IGNORECASE)
_MOST_CELLS = 2000


class ChartLabels:
    """Raises `UneditableError` for a chart whose labels must stay."""

    def __init__(self, chart: EditedPart) -> None:
        self._chart, holders = chart, find(chart.xml, _HOLDERS)
        self._cached = [*(one for holder in holders for one in find(holder, ".//c:v")), *find(chart.xml, _TYPED)]
        self._workbook = chart.linked(first(chart.xml, "c:externalData/@r:id"), "package")
        if find(chart.xml, "c:pivotSource"):
            raise UneditableError(Notice("it is a pivot chart"))
        if find(chart.xml, "c:externalData") and not self._workbook:
            raise UneditableError(Notice("its data is in a linked workbook"))
        references = [one for holder in holders for one in find(holder, "*[local-name()='f']/text()") if "!" in one]
        self._sheet = self._opened(references) if references else None
        self._spots = [spot for reference in references for spot in _cells(reference)]
        self._values = self._worked_out() if self._sheet else {}

    @property
    def texts(self) -> list[str]:
        """Of a label that a formula puts together, these are the words that it is made of."""
        formulas = self._sheet.formulas if self._sheet else {}
        computed = {value for spot, value in self._values.items() if spot in formulas}
        typed = [value for spot, value in self._values.items() if spot not in formulas and isinstance(value, str)]
        quoted = [one for spot in self._values for one in _LITERAL.findall(formulas.get(spot, "")) if _are_words(one)]
        shown = [one.text for one in self._cached if one.text not in computed]
        return [text for text in dict.fromkeys([*shown, *typed, *quoted]) if text and text.strip()]

    def write(self, new: Mapping[str, str]) -> None:
        """`new` gives other words for some of `texts`."""
        new = {old: clean(text) for old, text in new.items()}
        if self._sheet and self._workbook:
            formulas = self._sheet.formulas
            for spot, value in self._values.items():
                if spot in formulas:
                    self._sheet.write(spot, value, _LITERAL.sub(lambda one: _quoted(one, new), formulas[spot]))
                elif isinstance(value, str) and value in new:
                    self._sheet.write(spot, new[value])
            formulas = self._sheet.formulas
            for spot, value in self._worked_out().items():
                if spot in formulas and isinstance(value, str) and isinstance(old := self._values.get(spot), str):
                    self._sheet.write(spot, value, formulas[spot])
                    new[old] = value
            self._workbook.write(self._sheet.saved())
        for cached in self._cached:
            cached.text = new.get(cached.text, cached.text)

    def _opened(self, references: list[str]) -> EditedSheet | None:
        if not self._workbook:
            return None
        name, *others = {one.lstrip("(").partition("!")[0] for one in references}
        if others:
            raise UneditableError(Notice("its data is not in one block of its workbook"))
        try:
            sheet = EditedSheet(self._workbook.data, name.strip("'").replace("''", "'"), self._workbook.path)
        except (KeyError, DraftDeckError):
            raise UneditableError(Notice("its workbook cannot be read")) from None
        if any(map(_BY_LABEL.search, sheet.formulas.values())):
            raise UneditableError(Notice("it is drawn from formulas"))
        return sheet

    def _worked_out(self) -> dict[Spot, CellValue]:
        """The cells of the labels, and all that their formulas read."""
        assert self._sheet
        sheet, formulas, found = self._sheet, self._sheet.formulas, dict[Spot, CellValue]()

        @cache
        def value(row: int, column: int) -> CellValue:
            spot = row, column
            found[spot] = evaluate(formulas[spot], value) if spot in formulas else sheet.value(spot)
            return found[spot]

        try:
            for spot in self._spots:
                value(*spot)
        except FormulaError:
            raise UneditableError(Notice("it is drawn from formulas")) from None
        return found


def _cells(reference: str) -> list[Spot]:
    areas = [area for one in reference.strip("()").split(",") for area in ranges(one.rpartition("!")[2])]
    return list(islice(((row, column) for area in areas for row in area.rows for column in area.columns), _MOST_CELLS))


def _are_words(literal: str) -> bool:
    """And no number format."""
    return any(map(str.isalpha, literal)) and not re.search(r"[#0]", literal)


def _quoted(literal: re.Match[str], new: Mapping[str, str]) -> str:
    return '"{}"'.format(new[literal[1]].replace('"', '""')) if literal[1] in new else literal[0]
