"""A line's text with each of its figures tied to one fact, or else with the reason why it cannot stand."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from draftdeck.making.facts.calculations import CalculationError
from draftdeck.making.facts.dossier import Dossier
from draftdeck.making.facts.fact import REST, Fact
from draftdeck.making.facts.matches import Match
from draftdeck.making.writer.phrases import phrases
from draftdeck.making.writer.planned.references import BRACES, referred
from draftdeck.making.writer.planned.sheets import Sheets
from draftdeck.making.writer.planned.spelling import SlideStyle, is_restyled
from draftdeck.making.writer.planned.worked_examples import as_a_count, with_equations_checked
from draftdeck.messages import Notice
from draftdeck.text import normalise
from draftdeck.text.directions import hedge_of
from draftdeck.text.mentions import POINTS, TIMES, direction_at, find_mentions
from draftdeck.text.units import is_a_time

_DERIVED = ("gap", "growth", "attainment", "share")
_SIGNS = "-−▲△+"
_MARKS_BEFORE = re.compile(r"(?:(?<![\w}])([-−▲△+])|([▲△+]))?([$¥€£]?)$")
# Under 件数, 84 is said as 84件.
_COUNT_OF = re.compile("([件人台回社枚本個])数$")
_PARTICLE = re.compile("[ぁ-ゖ、。]")
_RANGE_JOINT = re.compile(r" ?(?:to|[-–~〜]|から) ?")


@dataclass(frozen=True)
class Placed:
    """A fact in its place in a text."""

    fact: Fact
    text: str
    """As it stands until all the slide's figures are known."""
    is_signed: bool = False
    """No words say its direction, so its sign must."""
    is_ours: bool = True
    """We spell it. Otherwise it stays as it was typed."""
    reference: str = ""
    is_sure: bool = True
    """No other fact fits what was typed."""


@dataclass(frozen=True)
class Filled:
    pieces: tuple[str | Placed, ...] = ()
    fault: str = ""

    @property
    def text(self) -> str:
        return self.joined(lambda placed: placed.text)

    @property
    def figures(self) -> list[Placed]:
        return [piece for piece in self.pieces if isinstance(piece, Placed)]

    @property
    def alone(self) -> Placed | None:
        """Its figure, if that is all that it holds besides a word for what is counted."""
        words = "".join(piece for piece in self.pieces if isinstance(piece, str)).strip()
        figure = self.figures[0] if len(self.figures) == 1 else None
        return figure if figure and words in ("", figure.fact.counter) else None

    def spelled(self, style: SlideStyle) -> str:
        return self.joined(lambda placed: spelling_of(placed, style)).replace("％", "%")

    def joined(self, spell: Callable[[Placed], str]) -> str:
        return "".join(piece if isinstance(piece, str) else spell(piece) for piece in self.pieces)


def spelling_of(placed: Placed, style: SlideStyle) -> str:
    return style.text(placed.fact, is_signed=placed.is_signed) if placed.is_ours else placed.text.replace("％", "%")


@dataclass(frozen=True)
class FigureReader:
    """Ties the figures of one slide to the facts of its evidence."""

    dossier: Dossier
    sheets: Sheets
    language: str
    counts: Collection[int] = ()
    """The lengths of the slide's lists."""
    context: str = ""
    """The slide's title."""
    has_prices: bool = False

    def with_facts(self, facts: Sequence[Fact]) -> "FigureReader":
        return replace(self, dossier=self.dossier.with_facts([fact for fact in facts if fact.operands]))

    def read(self, typed: str, labels: Sequence[str] = ()) -> Filled:
        """`labels` are the words that stand beside it, as its row's and its column's do."""
        if (found := self.referred(typed)).fault:
            return found
        gate, text = self.dossier.gate, found.text
        for start, end, placed in _spans(found):
            fact = placed.fact
            if self.sheets.role_of(fact) in _DERIVED:
                # A gap or a share is spoken of by the name of the column that it comes from.
                fact = replace(fact, labels=fact.labels[: len(self.sheets.by_id[fact.excerpt].grid.axes)])
            if objection := gate.objection(fact, text, start, end, labels, self.context):
                return replace(found, fault=objection)
            beside = f"{' '.join(labels)} {text}"
            shift = len(beside) - len(text)
            if labels and found.alone and (objection := gate.objection(fact, beside, start + shift, end + shift)):
                return replace(found, fault=objection)
        return self.tied(found, gate.read(text, self.counts, self.context, labels))

    def referred(self, typed: str) -> Filled:
        """Returns a text with its references spelled, and nothing checked but them."""
        typed = BRACES.sub(lambda braces: self.sheets.words(braces[1]) or braces[0], typed)
        plain, pieces, position = normalise(typed), list[str | Placed](), 0
        if re.search("[{}]", BRACES.sub("", plain)):
            return Filled((typed,), Notice("its braces do not hold one reference each"))
        for braces in BRACES.finditer(plain):
            before, after = plain[position : braces.start()], plain[braces.end() :].partition("{")[0]
            try:
                fact = referred(braces[1], self.dossier, self.sheets)
                fact = _counted_as_said(fact, after)
                style = SlideStyle(self.language, [fact], has_prices=self.has_prices)
                lead, trail = _said_again(fact, style.text(fact, is_signed=False), before, after)
            except CalculationError as error:
                return Filled((typed,), error.args[0])
            text = style.text(fact, is_signed=False)
            words = typed[position : braces.start() - lead]
            if fact.operands and fact.hedge == "about" and (before or after) and not hedge_of(normalise(words), after):
                # What is worked out from a rough figure is rough.
                words += phrases(self.language).about
            pieces += [words, Placed(fact, text, reference=braces[1].strip())]
            position = braces.end() + trail
        return self._signed(Filled((*pieces, typed[position:])))

    def tied(self, found: Filled, matches: Sequence[Match]) -> Filled:
        """Returns a text with the figures that were typed in it tied to the facts that the gate found."""
        text, spans = found.text, list(_spans(found))
        known = [
            next(
                (
                    Match(one.mention, placed.fact)
                    for start, end, placed in spans
                    if one.start < end and start < one.end
                ),
                one,
            )
            for one in matches
        ]
        known = with_equations_checked(text, known)
        typed = [one for one in known if not any(one.start < end and start < one.end for start, end, _ in spans)]
        if fault := next((one.fault for one in known if one.fault), ""):
            return replace(found, fault=fault)
        for one in typed:
            if one.fact and one.mention.is_amount and 0 <= one.start < one.end and text[one.start : one.end].strip():
                spans.append((one.start, one.end, _placed(one, one.fact, text, typed)))
        pieces, position = list[str | Placed](), 0
        for start, end, placed in sorted(spans, key=lambda span: span[0]):
            if start >= position:
                pieces += [text[position:start], placed]
                position = end
        return Filled((*pieces, text[position:]))

    def _signed(self, found: Filled) -> Filled:
        text, signed = found.text, {}
        for start, end, placed in _spans(found):
            if not direction_at(text, start, end) and placed.fact.calculation != REST:
                spelled = SlideStyle(self.language, [placed.fact], has_prices=self.has_prices).text(
                    placed.fact, is_signed=True
                )
                signed[id(placed)] = replace(placed, text=spelled, is_signed=True)
        return Filled(tuple(signed.get(id(piece), piece) for piece in found.pieces))


def _spans(filled: Filled) -> Iterator[tuple[int, int, Placed]]:
    position = 0
    for piece in filled.pieces:
        size = len(piece if isinstance(piece, str) else piece.text)
        if isinstance(piece, Placed):
            yield position, position + size, piece
        position += size


def _counted_as_said(fact: Fact, after: str) -> Fact:
    """A cost over a price is a number of things, and over a month's saving a number of months."""
    said = next(iter(find_mentions(f"7{after}")), None)
    if said and fact.calculation == "ratio" and fact.figure.unit == TIMES and is_a_time(said.figure.unit):
        step = fact.figure.step if fact.figure.value % 1 else 1
        return replace(fact, figure=replace(fact.figure, unit=said.figure.unit, step=step))
    counted = _COUNT_OF.search(fact.labels[-1]) if fact.is_cell and not (fact.figure.unit or fact.counter) else None
    if counted and _PARTICLE.match(after):
        return replace(fact, counter=counted[1])
    return as_a_count(fact) if said and said.counter not in ("", TIMES) else fact


def _said_again(fact: Fact, spelled: str, before: str, after: str) -> tuple[int, int]:
    """Returns how much before and after a reference is the sign and the unit that we spell ourselves."""
    marks = _MARKS_BEFORE.search(before)
    sign, currency = (marks[1] or marks[2] or "", marks[3]) if marks else ("", "")
    like = find_mentions(f"{currency}7{after}")
    said = like[0].figure if like and like[0].is_amount and not like[0].figure.start else None
    trail = said.end - len(currency) - 1 if said and not after[:1].isdecimal() else 0
    # In "from {a1} for 2 months", the unit is not this figure's.
    unit = said.unit if said and (trail or currency) else ""
    if unit and unit != fact.figure.unit and {unit, fact.figure.unit} != {"%", POINTS}:
        raise CalculationError(Notice('"{figure}" has a unit that the source does not give it', figure=spelled))
    if (sign and (sign == "+") == (fact.signed < 0)) or re.search(r"\d[.,]?$", before) or re.match(r"[.,]?\d", after):
        raise CalculationError(Notice("a sign or a digit is typed beside the reference to {figure}", figure=spelled))
    word = next((spelled[at:] for at in range(len(spelled)) if not re.search(r"[\d万億]", spelled[at:])), "")
    if not trail and word and after.startswith(word):
        trail = len(word)
    return len(sign) + len(currency), trail


def _placed(match: Match, fact: Fact, text: str, others: Sequence[Match]) -> Placed:
    """A bound, a figure in words and the ends of a range keep their wording."""
    mention, typed = match.mention, text[match.start : match.end]
    is_in_a_range = any(
        _RANGE_JOINT.fullmatch(text, first.end, second.start) and not first.mention.figure.unit.strip()
        for other in others
        for first, second in ((match, other), (other, match))
    ) or bool(_RANGE_JOINT.fullmatch(text[match.end : match.end + 1]) and not mention.figure.suffix)
    is_plain = not (mention.figure.is_in_words or mention.hedge in ("over", "under") or is_in_a_range)
    has_sign = normalise(typed)[0] in _SIGNS
    is_ours = is_plain and mention.figure.unit == fact.figure.unit and is_restyled(fact)
    return Placed(
        fact, typed, has_sign, is_ours and (not has_sign or mention.sign * fact.signed > 0), "", match.is_sure
    )
