"""Changes a chart's figures and categories in what it draws and in its workbook alike.

python-pptx's `replace_data` is no use here: it writes a new workbook, resets number formats, and leaves each colour at
its old index.
"""

import math
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property

from draftdeck.deck.chart_traits import FIRST_HELPER_INDEX
from draftdeck.making.editing.chart_points import (
    Values,
    axis_floors,
    cached_texts,
    cached_values,
    move_formats,
    widen_axes,
)
from draftdeck.making.editing.chart_sheets import ChartSheet, UneditableError
from draftdeck.making.editing.formulas import CellValue
from draftdeck.making.editing.markup import Element, find, first, insert_before, made, remove
from draftdeck.making.editing.package import EditedPart
from draftdeck.making.editing.text import EditedParagraph, paragraphs_in
from draftdeck.making.sources.office.format_codes import sections_of
from draftdeck.messages import Notice
from draftdeck.text import clean

__all__ = ["EditedChart", "NewData", "UneditableError"]


@dataclass(frozen=True)
class NewData:
    """What a chart is to show, with its series in their order."""

    categories: Sequence[str]
    names: Sequence[str]
    values: Sequence[Values]
    origins: Sequence[int | None]
    """For each category, the index that it had. None for a new one."""
    latest: tuple[int, int] | None = None
    """On a time axis, the old and the new index of the latest period."""


class EditedChart:
    """Its series are those that hold data. The helpers that we add for totals, targets and brackets follow them."""

    def __init__(self, part: EditedPart) -> None:
        self.part = part

    @property
    def categories(self) -> list[str]:
        """Dates are given as `2026-07-01`, and are written so."""
        texts = cached_texts(first(self.part.xml, "//c:ser/c:cat"))
        if self._first_day and all(text.removesuffix(".0").isdecimal() and len(text) < 8 for text in texts):
            return [str(self._first_day + timedelta(float(text))) for text in texts]
        return texts

    @property
    def names(self) -> list[str]:
        return [" ".join(find(series, "c:tx//c:v/text()")) for series in self._series]

    @property
    def values(self) -> list[list[float | None]]:
        count = len(self.categories)
        return [[*cached_values(series), *[None] * count][:count] for series in self._series]

    @property
    def paragraphs(self) -> list[EditedParagraph]:
        holders = [*find(self.part.xml, "//c:rich"), *(part.xml for part in self.part.related("chartUserShapes"))]
        return [paragraph for holder in holders for paragraph in paragraphs_in(holder)]

    @property
    def unseen(self) -> list[int]:
        """The indexes of the series that only lift others or carry labels."""
        bars = "self::*[parent::c:barChart][c:spPr/a:noFill][not(c:spPr/a:ln/a:solidFill)]"
        lines = "self::*[parent::c:lineChart][c:spPr/a:ln/a:noFill][c:marker/c:symbol/@val='none']"
        return [at for at, one in enumerate(self._series) if find(one, f"{bars}|{lines}")]

    @property
    def axis_floors(self) -> list[float]:
        return axis_floors(self.part.xml)

    @property
    def refusal(self) -> str:
        """Why its data cannot be changed, as far as that shows without its workbook. Otherwise empty."""
        root = self.part.xml
        if find(root, "c:externalData") and not self._workbook:
            return Notice("its data is in a linked workbook")
        if find(root, "c:pivotSource"):
            return Notice("it is a pivot chart")
        if find(root, "//c:xVal|//c:bubbleSize") or not self.categories or not self._series:
            return Notice("it has no categories with a figure for each")
        if find(root, "//c:multiLvlStrRef//c:lvl[2]"):
            return Notice("its categories have several levels")
        if find(root, "//*[local-name()='datalabelsRange' or local-name()='fullRef']"):
            return Notice("its labels come from other cells, or some of its data is filtered out")
        if len({tuple(cached_texts(one)) for one in find(root, "//c:ser/c:cat")}) > 1:
            return Notice("its series have different categories")
        return ""

    def write(self, new: NewData) -> None:
        """Raises `UneditableError`, and then nothing has changed."""
        if refusal := self.refusal:
            raise UneditableError(refusal)
        root = deepcopy(self.part.xml)
        series = _data_series(root)
        labels = [self._stored(category) for category in new.categories]
        contents: dict[Element, Sequence[CellValue]] = dict.fromkeys(find(root, "//c:ser/c:cat"), labels)
        for one, name, values in zip(series, new.names, new.values, strict=True):
            contents[first(one, "c:val")] = values
            if name != " ".join(find(one, "c:tx//c:v/text()")):
                contents[first(one, "c:tx")] = [name]
        moves = dict.fromkeys(series, new.origins)
        workbook = None
        if self._workbook:
            sheet = ChartSheet(self._workbook, root, len(self.categories))
            contents, moves = sheet.write(contents, new.origins, new.latest)
            workbook = sheet.saved()
        elif len(series) < len(find(root, "//c:ser")):
            raise UneditableError(Notice("its workbook is gone, so its totals or marks cannot follow the figures"))
        for one, origins in moves.items():
            values = [value if isinstance(value, float) else None for value in contents[first(one, "c:val")]]
            move_formats(one, origins, new.latest if origins is new.origins else None, values)
        for holder, cells in contents.items():
            _cache(holder, cells)
        widen_axes(root)
        self.part.xml[:] = root[:]
        if self._workbook and workbook:
            self._workbook.write(workbook)

    @property
    def _series(self) -> list[Element]:
        return _data_series(self.part.xml)

    @cached_property
    def _workbook(self) -> EditedPart | None:
        return self.part.linked(first(self.part.xml, "c:externalData/@r:id"), "package")

    @cached_property
    def _first_day(self) -> date | None:
        """The day that is numbered 0, if the categories are dates."""
        code = first(self.part.xml, "(//c:ser/c:cat)[1]//c:formatCode/text()", "")
        if not (code and (sections_of(code)[0].is_time or find(self.part.xml, "//c:dateAx"))):
            return None
        is_1904 = first(self.part.xml, "c:date1904/@val") in ("1", "true")
        return date(1904, 1, 1) if is_1904 else date(1899, 12, 30)

    def _stored(self, category: str) -> CellValue:
        if not find(self.part.xml, "(//c:ser/c:cat)[1]/*[self::c:numRef or self::c:numLit]"):
            return category
        try:
            return float(category) if "-" not in category[1:] else self._serial(category)
        except ValueError:
            raise UneditableError(Notice("its categories are numbers, and a new one is not")) from None

    def _serial(self, day: str) -> float:
        return float((date.fromisoformat(day) - (self._first_day or date.min)).days)


def _data_series(root: Element) -> list[Element]:
    return [one for one in find(root, "//c:ser[c:val]") if int(first(one, "c:idx/@val", 0)) < FIRST_HELPER_INDEX]


def _cache(holder: Element, cells: Sequence[CellValue]) -> None:
    texts = [
        clean(cell) if isinstance(cell, str) else "" if cell is None or math.isnan(cell) else f"{cell:.15g}"
        for cell in cells
    ]
    for typed in find(holder, "c:v"):
        typed.text = texts[0]
    for counter in find(holder, ".//c:ptCount"):
        counter.set("val", str(len(texts)))
        cache = first(counter, "../c:lvl", counter.getparent())
        for point in find(cache, "c:pt"):
            remove(point)
        for index, text in enumerate(texts):
            if text:
                insert_before(cache, point := made(f'<c:pt idx="{index}"><c:v/></c:pt>'), ("extLst",))
                point[0].text = text
