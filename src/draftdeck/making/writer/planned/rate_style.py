"""Spells percentages by what each one is, and not by what stands beside it, so that it is the same on every slide."""

from collections.abc import Iterable, Sequence
from decimal import ROUND_HALF_UP, Decimal

from draftdeck.making.facts.addresses import CellAddress
from draftdeck.making.facts.fact import Fact
from draftdeck.text.mentions import POINTS
from draftdeck.text.spelling import POINTS as SPELLED_POINTS
from draftdeck.text.spelling import Figure, HouseStyle

_LEAST_WHOLE = 10
_FINEST_TYPED = Decimal("0.01")


class RateStyle:
    """Our growth or share is whole from 10% up, a source's figure keeps its digits, and any other has one decimal."""

    def __init__(self, language: str, facts: Iterable[Fact]) -> None:
        self._language = language
        self._facts = [fact for fact in facts if fact.figure.unit in ("%", POINTS)]

    def text(self, fact: Fact, *, is_signed: bool) -> str:
        """It is 30.0% only beside a 32.4% of the same measure."""
        like = [one for one in self._facts if _kind(one) == _kind(fact) and one.labels[-1:] == fact.labels[-1:]]
        # Or a share would rise from 30% to 30%.
        twins = [one for one in like if _rounded(one, 0) == _rounded(fact, 0) and _rounded(one, 1) != _rounded(fact, 1)]
        is_whole = _is_whole(fact) and not twins
        others = [one for one in like if (one.is_cell or one.operands) and (twins or not _is_whole(one))]
        figure = _figure(fact, is_whole=is_whole, is_signed=is_signed)
        style = HouseStyle(self._language, [figure, *([] if is_whole else map(_figure, others))])
        text = style.text(figure, signed=is_signed and fact.role == "change")
        needs_decimal = not is_whole and any(_rounded(one, 1) % 1 for one in (fact, *others))
        return text if needs_decimal else text.replace(".0%", "%").replace(".0 ", " ").replace(".0ポ", "ポ")

    def cell(self, fact: Fact, *, is_signed: bool) -> str:
        """The cells of one kind in a table have one precision."""
        like: Sequence[Fact] = [fact, *(one for one in self._facts if _kind(one) == _kind(fact))]
        figures = [_figure(one, is_whole=all(map(_is_whole, like))) for one in like]
        return HouseStyle(self._language, figures).cell(figures[0], signed=is_signed)


def _kind(fact: Fact) -> tuple[object, ...]:
    return fact.figure.unit, fact.excerpt if fact.is_cell else "", fact.calculation, _is_growth_or_share(fact)


def _is_growth_or_share(fact: Fact) -> bool:
    address = fact.address
    if isinstance(address, CellAddress) and address.query:
        return fact.figure.unit == "%" and address.column.endswith(("growth", "share"))
    return fact.calculation in ("growth", "share")


def _is_whole(fact: Fact) -> bool:
    """99.6% is not all."""
    return _is_growth_or_share(fact) and abs(_rounded(fact, 1)) >= _LEAST_WHOLE and abs(_rounded(fact, 0)) != 100


def _rounded(fact: Fact, decimals: int) -> Decimal:
    return Decimal(f"{fact.signed:.15g}").scaleb(decimals).to_integral_value(ROUND_HALF_UP).scaleb(-decimals)


def _figure(fact: Fact, *, is_whole: bool = False, is_signed: bool = True) -> Figure:
    value = _rounded(fact, 0) if is_whole else Decimal(f"{fact.signed:.15g}")
    step = Decimal(1) if is_whole else Decimal(f"{fact.figure.step:.1g}") if fact.figure.step else None
    is_ours = bool(fact.operands or (isinstance(fact.address, CellAddress) and fact.address.query))
    is_exact = is_whole or (not is_ours and not value % _FINEST_TYPED)
    unit = SPELLED_POINTS if fact.figure.unit == POINTS else "%"
    return Figure(value if is_signed else abs(value), unit, step, is_exact)
