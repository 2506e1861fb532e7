"""Ties the figures in a slide's lines to facts, and finds each line's first fault."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from draftdeck.making.facts.calculations import CALENDAR_NUMBERS, CalculationError, constant
from draftdeck.making.facts.fact import Fact
from draftdeck.making.writer.assignment import Assignment
from draftdeck.making.writer.planned.captions import captioned
from draftdeck.making.writer.planned.figures import FigureReader, Filled, Placed
from draftdeck.making.writer.planned.lines import SlideLine
from draftdeck.making.writer.planned.spelling import SlideStyle
from draftdeck.making.writer.planned.typed_rows import examined_rows
from draftdeck.making.writer.planned.worked_examples import result_of
from draftdeck.messages import Notice
from draftdeck.text import figure_sizes, folded, read_quantity
from draftdeck.text.measures import ems
from draftdeck.text.mentions import find_mentions
from draftdeck.text.units import is_a_time

_WIDE = re.compile("[ぁ-ヺ一-鿿가-힣]")
_LATIN_WORD = re.compile(r"\b[A-Z]?[a-z]{3,}\b")
_GARBLED = re.compile(r"\ufffd|</?think>|(\D{2,}?)\1{4,}")
_LONGEST = 600
# A date or a name may stand in place of a large figure, but no sentence.
_WIDEST_WORDS_IN_A_TILE_EMS = 16
_LISTS = ("text", "tiles", "items", "rows", "options", "links", "factors")
_NO_WORKING = Notice("nothing comes before it that can be worked out")
UNTRANSLATED = Notice("it is not all in the deck's language; if that is only a name, give the line again")


@dataclass(frozen=True)
class Examiner:
    reader: FigureReader
    visual: str
    assignment: Assignment
    right_option: int | None = None
    """Of a quiz. The other options are wrong on purpose, and so need no source."""

    def examined(self, lines: Sequence[SlideLine]) -> list[SlideLine]:
        lengths = Counter(line.field for line in lines)
        reader = replace(self.reader, counts={lengths[field] for field in _LISTS if lengths[field] > 1})
        title = next((reader.referred(line.typed[0]).text for line in lines if line.field == "title"), "")
        reader = replace(reader, context=title)
        # What one line computes, another may repeat.
        reader = reader.with_facts(
            [one.fact for line in lines for cell in line.typed for one in reader.referred(cell).figures]
        )
        done = dict(self._terms(lines, reader))
        reader = reader.with_facts([fact for line in done.values() for fact in line.facts])
        if self.visual not in self.assignment.phrases.headers:
            done |= examined_rows(lines, self.visual, reader)
        options = [position for position, line in enumerate(lines) if line.field == "options"]
        right = next((at for number, at in enumerate(options) if number == self.right_option), None)
        for position, line in enumerate(lines):
            if position in options and position != right:
                done[position] = replace(line, cells=(reader.referred(line.typed[0]),))
            elif position not in done:
                done[position] = replace(line, cells=self._cells(line, reader))
        answer = done[right].text if right is not None else ""
        return [replace(line, fault=next(self._faults(line, answer), "")) for _, line in sorted(done.items())]

    def _cells(self, line: SlideLine, reader: FigureReader) -> tuple[Filled, ...]:
        if line.field == "script":
            # A speaker counts off what is on the screen, and on the slides before.
            return (replace(reader, counts={*reader.counts, *range(2, 7)}).read(line.typed[0]),)
        if line.field == "title":
            # It may count some of the slide's rows, as in "the three main units".
            return (
                replace(reader, context="", counts=range(2, max(reader.counts, default=0) + 1)).read(line.typed[0]),
            )
        if line.field in ("tiles", "target"):
            figure, label, *change = line.typed
            read = reader.read(label), reader.read(figure, [reader.referred(label).text])
            tile = captioned(read[1], read[0], "".join(change), reader, is_translated=self.assignment.is_translated)
            return *tile, *(reader.read(text, [tile[1].text]) for text in change)
        if line.field == "names":
            source, translation = line.typed[0], line.typed[-1]
            is_faithful = set(figure_sizes(translation)) <= set(figure_sizes(source))
            return Filled((source,)), Filled((translation,)) if is_faithful else reader.read(translation)
        first = reader.read(line.typed[0])
        return first, *(reader.read(cell, [first.text]) for cell in line.typed[1:])

    def _terms(self, lines: Sequence[SlideLine], reader: FigureReader) -> Iterator[tuple[int, SlideLine]]:
        """Yields the terms of a worked example, in which each result is ours."""
        first: Fact | None = None
        steps: list[tuple[str, Fact]] = []
        terms = [(position, line) for position, line in enumerate(lines) if line.field == "terms"]
        are_bare = all(re.fullmatch(r"[\d,.]*", line.typed[0]) for _, line in terms)
        is_broken = False
        for position, line in terms:
            label = reader.read(line.typed[1])
            if line.mark == "=":
                figure = Filled(fault=_NO_WORKING) if is_broken else self._result(first, steps, is_bare=are_bare)
                first, steps = (
                    next((replace(one.fact, counter=str(figure.pieces[-1]).strip()) for one in figure.figures), None),
                    [],
                )
            else:
                figure = self._term(line, label, reader)
                if not figure.fault and len(figure.figures) != 1:
                    figure = replace(figure, fault=Notice("it needs one figure"))
                elif position == terms[0][0]:
                    # The noun that was typed, since "12 a day" counts nothing in the source.
                    noun = next((one.counter for one in find_mentions(figure.text)), "")
                    first = next((replace(one.fact, counter=one.fact.counter or noun) for one in figure.figures), None)
                elif not line.mark or position == terms[-1][0]:
                    figure = replace(figure, fault=Notice('the terms need their signs, and the last one "="'))
                steps += [(line.mark, one.fact) for one in figure.figures if position != terms[0][0] and line.mark]
            is_broken |= bool(figure.fault)
            yield position, replace(line, cells=(figure, label))

    def _term(self, line: SlideLine, label: Filled, reader: FigureReader) -> Filled:
        """The 12 months of a year need no source to multiply or divide by."""
        figure = reader.read(line.typed[0], [label.text])
        number = read_quantity(line.typed[0])
        if figure.fault and line.mark in ("×", "÷") and number and number.value in CALENDAR_NUMBERS:
            is_a_length = is_a_time(number.unit) or number.text == f"{number.value:g}"
            return Filled((Placed(constant(number.value), line.typed[0], is_ours=False),)) if is_a_length else figure
        return figure

    def _result(self, first: Fact | None, steps: Sequence[tuple[str, Fact]], *, is_bare: bool) -> Filled:
        if not (first and steps):
            return Filled(fault=_NO_WORKING)
        try:
            result = result_of(first, steps)
        except CalculationError as error:
            return Filled(fault=error.args[0])
        result = replace(result, counter="")
        text = SlideStyle(self.reader.language, [result], has_prices=True).text(result, is_signed=True)
        counters = [fact.counter for fact in (first, *(fact for sign, fact in steps if sign in "+−"))]
        counter = (
            ""
            if is_bare or result.figure.unit or any(sign == "÷" for sign, _ in steps)
            else next(filter(None, counters[::-1]), "")
        )
        noun = f" {counter}" if counter and counter.isascii() else counter
        about = self.assignment.phrases.about if result.hedge == "about" else ""
        return Filled((*filter(None, [about]), Placed(result, text, is_signed=True), noun))

    def _faults(self, line: SlideLine, answer: str) -> Iterator[str]:
        if len(line.text) > _LONGEST or _GARBLED.search(line.text):
            yield Notice("it is garbled")
        yield from (cell.fault for cell in line.cells if cell.fault)
        if line.field == "links" and not all([*line.texts, ""][:2]):
            yield Notice("an arrow needs two boxes")
        is_wordy_tile = line.field == "tiles" and ems(line.typed[0]) > _WIDEST_WORDS_IN_A_TILE_EMS
        if (line.field == "target" or is_wordy_tile) and not line.cells[0].figures:
            yield Notice("it needs one figure")
        if self.assignment.documents and self.assignment.phrases.blank in line.text:
            yield Notice("it has a gap where a figure was not in the source")
        if answer and line.field != "options" and _gives_away(line.text, answer):
            yield Notice("it gives the answer away")
        if self._is_untranslated(line.texts[-1:] if line.field == "names" else line.texts):
            yield UNTRANSLATED

    def _is_untranslated(self, cells: Sequence[str]) -> bool:
        if not self.assignment.is_wide:
            return any(map(_WIDE.search, cells))
        return self.assignment.is_translated and any(_LATIN_WORD.search(one) and not _WIDE.search(one) for one in cells)


def _gives_away(text: str, answer: str) -> bool:
    """A price of $800 does not tell that 800 must be sold, though a bare 800 would."""
    if figures := [one.figure for one in find_mentions(answer) if one.is_amount]:
        said = [one.figure for one in find_mentions(text) if one.is_amount]
        return all(any(one.value == own.value and one.unit in ("", own.unit) for one in said) for own in figures)
    return folded(answer) in folded(text)
