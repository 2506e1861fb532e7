"""Each slide as refreshing sees it: its paragraphs with their captions, and its tables and charts."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property

from draftdeck.making.editing import EditedDeck, EditedParagraph, EditedShape, EditedSlide, Frame
from draftdeck.making.refresh.data.calendars import Calendar
from draftdeck.making.refresh.data.formulas import Formula
from draftdeck.making.refresh.slides.cues import words_of
from draftdeck.making.refresh.slides.figures import Habits, Shown, figures_in, habits_of, without_marks
from draftdeck.making.refresh.slides.grids import Grid, grid_of
from draftdeck.making.refresh.slides.links import GridLink, Rule, checksum
from draftdeck.making.refresh.slides.settings import Setting
from draftdeck.text import decimal_mark, sentences

REMARK_NAME = "DraftDeck check"
_TITLES = ("title", "ctrTitle")
_LONGEST_CAPTION = 48
_SAMPLE = 20_000


@dataclass(frozen=True)
class Outcome:
    """What became of a linked figure. `new` is None if it was left."""

    old: Shown
    rule: Rule
    new: Decimal | None
    sentence: int = 0


@dataclass(eq=False)
class Wording:
    """A paragraph. SmartArt holds each twice."""

    shape: EditedShape
    paragraphs: list[EditedParagraph]
    was: str
    """Its text when the deck was opened."""
    figures: tuple[Shown, ...]
    is_heading: bool = False
    cell: str = ""
    """In a table, the labels of its row and column."""
    rules: dict[int, Rule] = field(default_factory=dict)
    """By the index of the figure."""
    reasons: dict[int, str] = field(default_factory=dict)
    """Why a figure that may well be data has no rule."""
    dismissed: set[int] = field(default_factory=set)
    """The figures that a model found to be no data."""
    outcomes: dict[int, Outcome] = field(default_factory=dict)
    moved: set[int] = field(default_factory=set)
    """The sentences in which a period has a new name."""
    is_rewritten: bool = False
    chosen_periods: set[int] = field(default_factory=set)
    """Where the names start that a model found to be those of the latest period."""

    @property
    def text(self) -> str:
        return self.paragraphs[0].text

    @property
    def place(self) -> str:
        return checksum(self.cell + without_marks(self.text))

    def replace(self, start: int, end: int, new: str) -> None:
        for paragraph in self.paragraphs:
            paragraph.replace(start, end, new)


@dataclass(eq=False)
class Exhibit:
    shape: EditedShape
    grid: Grid
    link: GridLink | None = None
    """With an entry for each of the grid's rows and columns."""
    before: Grid | None = None
    """The grid as it was, once it has changed."""
    was_linked: bool = False
    """The file had a link for it, though that may no longer fit."""
    is_stuck: bool = False
    """It could not be changed, and so stays in its period."""


@dataclass(eq=False)
class Page:
    slide: EditedSlide
    habits: Habits
    wordings: list[Wording] = field(default_factory=list)
    exhibits: list[Exhibit] = field(default_factory=list)
    calendars: dict[EditedShape, Calendar] = field(default_factory=dict)
    """Of each shape that has links, with the period that its figures are for."""
    is_changed: bool = False
    """Whether any figure is."""
    amounts: list[tuple[Decimal, Decimal | None, Formula]] = field(default_factory=list)
    """The old and new value of each linked figure."""

    @property
    def number(self) -> int:
        return self.slide.number

    @cached_property
    def title_shape(self) -> EditedShape | None:
        """A slide without a title's placeholder has it in the text box at its top."""
        shapes = [one for one in self.slide.shapes if one.kind == "text" and any(own.text for own in one.paragraphs)]
        if title := next((one for one in shapes if one.placeholder in _TITLES), None):
            return title
        top = [one for one in shapes if one.frame and one.frame.y < 0.15 * self.slide.deck.page.height]
        return min(top, key=lambda one: (one.frame.y, one.frame.x) if one.frame else (0, 0), default=None)

    @cached_property
    def title(self) -> str:
        return "\n".join(one.was for one in self.wordings if one.shape is self.title_shape)

    def setting(self, wording: Wording, figure: Shown, lead: str = "") -> Setting:
        """A figure that stands alone is described by its caption. `lead` is what its writer knew it to be."""
        sentence = wording.was[slice(*sentence_spans(wording.was)[sentence_at(wording.was, figure.start)])]
        caption, clause = self.caption(wording), figure.clause or sentence
        own = words_of(sentence)
        is_alone = bool(wording.cell) or (
            not own.cues and len(own.topics) < 2 and len(sentence) < len(figure.text) + 14
        )
        before = [one.was for one in self.wordings[: self.wordings.index(wording)] if one.shape is wording.shape][-2:]
        around = "\n".join([*(() if wording.cell else before), wording.was, caption, self.title])
        return Setting(
            words_of(f"{clause}\n{caption if is_alone else ''}\n{lead}"),
            words_of(f"{sentence}\n{caption if is_alone or not own.topics else ''}\n{lead}"),
            words_of(around),
            self.number,
        )

    def where(self, wording: Wording) -> str:
        """Returns the words by which a reader finds a paragraph's figures."""
        words = words_of(wording.was)
        is_bare = wording.figures and not words.topics and len(wording.was) < len(wording.figures[0].text) + 4
        return (self.caption(wording) if is_bare else "") or wording.was

    def caption(self, wording: Wording) -> str:
        """Returns the label of a short line: the nearest words without a figure, in its shape or beside it."""
        if wording.cell or len(wording.was) > _LONGEST_CAPTION or wording.is_heading:
            return wording.cell
        labels = [
            one
            for one in self.wordings
            if len(one.was) <= _LONGEST_CAPTION and not one.figures and one.was[-1] not in ".。"
        ]
        at = self.wordings.index(wording)
        if own := [one for one in labels if one.shape is wording.shape]:
            return min(own, key=lambda one: _distance(self.wordings, one, at)).was
        near = [
            (gap, index)
            for index, one in enumerate(labels)
            if one.shape.kind == "text" and not one.is_heading and one.shape.part is wording.shape.part
            if (gap := _gap(wording.shape, one.shape)) < 0.08 * self.slide.deck.page.height
        ]
        return labels[min(near)[1]].was if near else ""


def read_pages(deck: EditedDeck, pause: Callable[[], None]) -> list[Page]:
    texts = {}
    for slide in deck.slides:
        pause()
        for shape in (*slide.shapes, *filter(None, [slide.notes])):
            if shape.kind in ("text", "table", "chart", "smartart") and shape.placeholder != "sldNum":
                texts[shape] = [(paragraph, paragraph.text) for paragraph in shape.paragraphs]
    every = [text for own in texts.values() for _, text in own]
    with_figures = [text for text in every if len(text) < 20 and any(map(str.isdigit, text))][:500]
    is_japanese = is_in_japanese("".join(every)[:_SAMPLE])
    habits = habits_of(
        every, decimal_mark([one for one in with_figures if "%" in one or "€" in one]), is_japanese=is_japanese
    )
    pages = {slide: Page(slide, habits) for slide in deck.slides}
    for shape, paragraphs in texts.items():
        pause()
        if shape.name != REMARK_NAME:
            _read_shape(pages[shape.slide], shape, paragraphs)
    return list(pages.values())


def is_in_japanese(text: str) -> bool:
    return 5 * sum("ぁ" <= char <= "鿿" for char in text) > sum(map(str.isalpha, text))


def sentence_spans(text: str) -> list[tuple[int, int]]:
    spans, at = [], 0
    for sentence in filter(None, map(str.strip, sentences(text))):
        start = max(at, text.find(sentence, at))
        spans.append((start, at := start + len(sentence)))
    return spans or [(0, len(text))]


def sentence_at(text: str, place: int) -> int:
    return max(0, sum(start <= place for start, _ in sentence_spans(text)) - 1)


def _read_shape(page: Page, shape: EditedShape, paragraphs: list[tuple[EditedParagraph, str]]) -> None:
    grid = grid_of(shape, page.habits)
    if grid:
        page.exhibits.append(Exhibit(shape, grid))
    if shape.table:
        page.wordings += _in_cells(page, shape, grid)
        return
    is_heading = shape is page.title_shape or shape.placeholder in ("subTitle", "ftr") or bool(shape.chart)
    floors = shape.chart.axis_floors if shape.chart else []
    twins: dict[object, Wording] = {}
    for paragraph, text in paragraphs:
        if text.strip():
            key = text if shape.kind == "smartart" else paragraph
            # A chart sees to the words that say where its axis starts.
            figures = tuple(one for one in figures_in(text, page.habits) if float(one.value) not in floors)
            twins.setdefault(key, Wording(shape, [], text, figures, is_heading)).paragraphs.append(paragraph)
    page.wordings += twins.values()


def _in_cells(page: Page, shape: EditedShape, grid: Grid | None) -> Iterator[Wording]:
    """The cells that hold words. A grid sees to its own labels, and to the cells that one figure fills."""
    assert shape.table
    texts = shape.table.texts
    rows, columns = (
        {line.at: at for at, line in enumerate(lines)} for lines in ((grid.rows, grid.columns) if grid else ((), ()))
    )
    for row, cells in enumerate(texts):
        for column, text in enumerate(cells):
            is_inside = row in rows and column in columns
            if not text.strip() or (
                grid and (grid.figures[rows[row]][columns[column]] if is_inside else row in rows or column in columns)
            ):
                continue
            labels = [cells[0] if column else "", texts[0][column] if row and column < len(texts[0]) else ""]
            if grid and is_inside:
                labels = [grid.rows[rows[row]].text, grid.columns[columns[column]].text]
            for paragraph in shape.table.paragraphs(row, column):
                if (own := paragraph.text).strip():
                    yield Wording(
                        shape, [paragraph], own, figures_in(own, page.habits), not row, " ".join(labels).strip()
                    )


def _distance(wordings: list[Wording], label: Wording, at: int) -> float:
    """A label above its figure also holds for the remarks under that."""
    place = wordings.index(label)
    return place - at if place > at else (at - place) / 2.5


def _gap(shape: EditedShape, other: EditedShape) -> float:
    """How far a label is from a figure, if it is above, below or to the left of it. One of its own group is nearer."""
    one, two = shape.frame or Frame(0, 0, 0, 0), other.frame or Frame(1e9, 1e9, 0, 0)
    across, down = max(one.x, two.x) - min(one.right, two.right), max(one.y, two.y) - min(one.bottom, two.bottom)
    if -across > 0.5 * min(one.width, two.width):
        gap = max(0, down) + 0.05 * abs(one.y - two.y) * (1 if two.y < one.y else 1.5)
    elif -down > 0.5 * min(one.height, two.height) and two.x < one.x:
        gap = max(0, across) + 0.1 * (one.x - two.x)
    else:
        return float("inf")
    group = shape.element.getparent()
    return (
        gap / 4
        if group is other.element.getparent() and str(group.tag if group is not None else "").endswith("grpSp")
        else gap
    )
