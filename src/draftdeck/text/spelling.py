"""House style: the figures of one slide, rounded as people speak, each unit on one scale and at one precision."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from typing import NamedTuple

from draftdeck.text.quantities import Quantity
from draftdeck.text.units import CURRENCIES, unit_named

POINTS = "pt"
"""The unit of a difference between two percentages."""

_IN_JAPANESE = {
    **{"¥": "円", "$": "ドル", "€": "ユーロ", "£": "ポンド", "₩": "ウォン", "₹": "ルピー", "CNY": "人民元"},
    **{"CHF": "スイスフラン", "seconds": "秒", "minutes": "分", "hours": "時間", "days": "日間", "weeks": "週間"},
    **{"months": "か月", "years": "年", "tonnes": "トン", "litres": "リットル", "miles": "マイル", "feet": "フィート"},
    **{"AUD": "豪ドル", "C$": "カナダドル", "HKD": "香港ドル", "NZD": "NZドル", "TWD": "台湾ドル", "BRL": "レアル"},
    **{"SGD": "シンガポールドル", POINTS: "ポイント", "m²": "㎡", "m³": "㎥", "km²": "㎢"},
}
_WITH_CENTS = CURRENCIES - {"¥", "₩"}
_ENGLISH_SCALES = {0: "", 3: "K", 6: "M", 9: "B", 12: " trillion"}
_JAPANESE_SCALES = {0: "", 4: "万", 6: "百万", 8: "億", 12: "兆"}
_SCALE_NAMES = {3: "thousand", 6: "million", 9: "billion", 12: "trillion"}
# Digits of the largest figure, the most that it may get for the sake of small ones, and the least of any in a sentence.
_USUAL_DIGITS, _MOST_DIGITS, _LEAST_DIGITS = 3, 4, 2


@dataclass(frozen=True)
class Figure:
    """A value at its full size: 831,000,000 and ¥, or 97.3 and %."""

    value: Decimal
    unit: str = ""
    """As `Quantity.unit` names it, `POINTS`, or the word for what is counted, such as 人 or tickets."""
    step: Decimal | None = None
    """The worth of its last digit, if it was rounded before we got it. It is never spelled more finely."""
    is_exact: bool = False
    """Whether every digit matters, as in a price, so that it is not rounded."""

    @staticmethod
    def of(quantity: Quantity) -> "Figure":
        """A figure as someone typed it, and so good only to its last digit."""
        return Figure(quantity.exact, quantity.unit or quantity.bare_suffix, Decimal(f"{quantity.step:.1g}"))


class _Notation(NamedTuple):
    """Powers of ten: that of the scale word, and that of the last digit."""

    scale: int
    last: int


class HouseStyle:
    """Give it every figure of a slide, and then ask it for each."""

    def __init__(self, lang: str, figures: Iterable[Figure] = ()) -> None:
        self._is_japanese = lang.startswith("ja")
        by_unit: dict[str, list[Figure]] = {}
        for figure in figures:
            by_unit.setdefault(_unit(figure.unit), []).append(figure)
        self._notations = {unit: self._notation(alike) for unit, alike in by_unit.items()}

    def text(self, figure: Figure, *, signed: bool = False) -> str:
        """For a sentence or a tile: `$128K`, `8億3,100万円`, `▲2.7%`. `signed` gives a rise its plus."""
        notation = self._notations.get(_unit(figure.unit))
        # A unit price beside a year's revenue would be rounded to nothing.
        if not notation or self._is_too_small(figure, notation) or self._known_to(figure, notation) > notation.scale:
            notation = self._notation([figure])
        # People say 6.8万円, but not 1.05万円.
        if self._is_japanese and figure.is_exact and abs(figure.value) < 10**5 and figure.value % 1000:
            notation = self._notation([figure]) if notation.scale else notation
        last = self._known_to(figure, notation)
        value, unit = _rounded(figure.value, last), _unit(figure.unit)
        if self._is_japanese:
            body = _in_japanese(abs(value), notation.scale, last) + _IN_JAPANESE.get(unit, unit)
        else:
            body = _with_unit(_digits(abs(value), notation.scale, last) + _ENGLISH_SCALES[notation.scale], unit)
        return self._sign(value, signed) + body

    def cell(self, figure: Figure, *, signed: bool = False) -> str:
        """For a table or chart whose heading names `unit_of`: `128`, `8.31`, `▲0.23`. A percentage keeps its sign."""
        notation = self._notations[_unit(figure.unit)]
        last = self._known_to(figure, notation)
        if last > notation.scale and self._notation([figure]).scale > notation.scale:
            return self.text(figure, signed=signed)  # on this scale it would need zeros that nobody measured
        value = _rounded(figure.value, last)
        digits = _digits(abs(value), notation.scale, last)
        return self._sign(value, signed) + digits + ("%" if figure.unit == "%" else "")

    def unit_of(self, unit: str) -> str:
        """What cells are counted in: `$K`, `億円`, `million tickets`. Nothing for percentages and bare counts."""
        unit = _unit(unit)
        scale = self._notations[unit].scale
        if unit == "%":
            return ""
        if self._is_japanese:
            return _JAPANESE_SCALES[scale] + _IN_JAPANESE.get(unit, unit)
        if unit in CURRENCIES and len(unit) == 1:
            return unit + _ENGLISH_SCALES[scale]
        words = (unit, _SCALE_NAMES.get(scale)) if unit in CURRENCIES else (_SCALE_NAMES.get(scale), unit)
        return " ".join(filter(None, words))

    def heading(self, name: str, unit: str) -> str:
        """`Revenue ($K)` or `売上高（億円）`, from a name that has no unit."""
        if not (counted_in := self.unit_of(unit)):
            return name
        return f"{name}（{counted_in}）" if self._is_japanese else f"{name} ({counted_in})".strip()

    def _sign(self, value: Decimal, signed: bool) -> str:
        if value < 0:
            return "▲" if self._is_japanese else "−"
        return "+" if signed and value else ""

    def _notation(self, figures: Sequence[Figure]) -> _Notation:
        unit = _unit(figures[0].unit)
        sizes = [abs(figure.value) for figure in figures if figure.value]
        if not sizes:
            return _Notation(0, 0)
        largest, last = max(sizes), _last_digit(figures, unit)
        if unit in ("%", POINTS):
            return _Notation(0, min(0, last))
        limit = 10**5 if self._is_japanese else 10**4 if unit in CURRENCIES else 10**6
        # 621,000円 goes better with 2,300円 than 62.1万円 does.
        is_as_typed = not self._is_japanese and all(figure.is_exact for figure in figures)
        limit *= 10 if (min(sizes) < 10**4 or is_as_typed) and limit < 10**6 else 1
        if largest < limit and not any(map(self._has_a_scale_word, figures)):
            # Below these, people say every whole digit. Money in hundreds has no cents, and a count no fraction.
            is_whole = all(size == size.to_integral_value() for size in sizes)
            has_cents = last == -1 and unit in _WITH_CENTS
            return _Notation(0, 0 if is_whole else min(0, last - has_cents))
        top = _rounded(largest, last).adjusted()
        if top > largest.adjusted() and len(sizes) == 1:  # 999,960 is $1.0M
            last = top - 1
        if not self._is_japanese:
            scale = min(12, top // 3 * 3)
            # $1,240M beside $85M reads better than $1.240B beside $0.085B, and $128,192 than $128.192K.
            while scale and scale - last > 2:
                scale -= 3
            return _Notation(scale, min(scale, last))
        scale = min(12, top // 4 * 4)
        while scale and scale - last > 2:
            scale = 6 if scale == 8 and last == 5 else scale - 4
        return _Notation(scale, min(scale, last))

    def _has_a_scale_word(self, figure: Figure) -> bool:
        """Whether it came rounded as 2万円 or $12K, which are not 20,000円 and $12,000."""
        return bool(figure.step and (10**4 if self._is_japanese else 10**3) <= figure.step <= abs(figure.value))

    def _known_to(self, figure: Figure, notation: _Notation) -> int:
        """The zeros of a plain 1,200 are how anyone writes it, however it was rounded."""
        last = max(notation.last, figure.step.adjusted()) if figure.step else notation.last
        return last if notation.scale or self._has_a_scale_word(figure) else min(0, last)

    def _is_too_small(self, figure: Figure, notation: _Notation) -> bool:
        size = abs(figure.value)
        if figure.is_exact and size and _written_to(figure) < notation.last:
            return True
        is_changed = _rounded(size, notation.last) != size
        is_short = size.adjusted() - notation.last + 1 < (1 if notation.scale == 0 > notation.last else _LEAST_DIGITS)
        # People say 0.6億円, but neither 0.23万円 nor 0.34兆円.
        reach = 0 if self._is_japanese and notation.scale in (4, 12) else 2
        return bool(size) and ((is_short and is_changed) or size.adjusted() < notation.scale - reach)


def spelled(figure: Figure, lang: str, *, signed: bool = False) -> str:
    """One figure by itself."""
    return HouseStyle(lang).text(figure, signed=signed)


def is_rounding_of(said: Quantity, value: Decimal) -> bool:
    """Whether a figure says this value, to its last digit. The zeros of `8億3,100万円` only fill their places."""
    step = Decimal(f"{said.step:.1g}")
    if said.step == 10**4 and "万" in said.text:
        zeros = (Decimal(10**power) for power in (6, 5) if abs(said.exact) >= 10 ** (power + 1))
        step = next((place for place in zeros if not said.exact % place), step)
    return abs(said.exact - value) <= step / 2


def misses_by_rounding(total: Quantity, parts: Sequence[Quantity]) -> bool:
    """Whether the parts, as they are shown, miss their total by no more than rounding explains."""
    missed = abs(total.exact - sum(part.exact for part in parts))
    return len(parts) > 1 and 0 < missed <= sum(Decimal(f"{one.step:.1g}") for one in (total, *parts)) / 2


def _unit(typed: str) -> str:
    return unit_named(typed) or typed


def _last_digit(figures: Sequence[Figure], unit: str) -> int:
    """The coarsest that still tells the figures apart, and leaves the smallest something to say."""
    values = [figure.value for figure in figures]
    sizes = [abs(value) for value in values if value]
    top, spread = max(sizes).adjusted(), max(values) - min(values)
    given = max((figure.step.adjusted() for figure in figures if figure.step), default=None)
    telling = [*sizes, *([spread] if spread else [])]
    if unit in ("%", POINTS):
        # What matters in 99.6% is how far it falls short.
        telling += [abs(100 - size) for size in sizes if 90 < size < 110 and size != 100]
        # A rate has one decimal, whatever rounder ones stand beside it.
        usual, given = -1 if top < 3 else 0, None
        is_enough = all(abs(_rounded(size, -1) - size) <= size / 10 for size in sizes) and (
            len({_rounded(value, -1) for value in values}) == len({_rounded(value, -2) for value in values})
        )
        finest = min(-1, 0 if is_enough else top - 1, *((100 - size).adjusted() for size in sizes if size != 100))
    else:
        digits = _LEAST_DIGITS if top < 1 and unit not in CURRENCIES else _USUAL_DIGITS
        usual, finest = top - digits + 1, top - _MOST_DIGITS + 1
    needed = max(finest, min(usual, min(telling).adjusted() - _LEAST_DIGITS + 1))
    # 25% and 40% need no decimal, and figures that came rounded set the precision if the others can bear it.
    written = min(int(size.normalize().as_tuple().exponent) for size in sizes)
    last = max(needed, min(written, top), given if given is not None and given <= min(sizes).adjusted() - 2 else needed)
    exact = [_written_to(figure) for figure in figures if figure.is_exact and figure.value]
    return min([last, *exact])


def _written_to(figure: Figure) -> int:
    return int(figure.value.normalize().as_tuple().exponent)


def _rounded(value: Decimal, last: int) -> Decimal:
    return value.scaleb(-last).to_integral_value(ROUND_HALF_UP).scaleb(last)


def _digits(size: Decimal, scale: int, last: int) -> str:
    return f"{size.scaleb(-scale):,.{max(0, scale - last)}f}"


def _with_unit(number: str, unit: str) -> str:
    if unit in CURRENCIES:
        return f"{unit}{number}" if len(unit) == 1 else f"{unit} {number}"
    if unit == POINTS:
        return f"{number} {'pt' if number == '1' else 'pts'}"
    if number == "1" and unit_named(unit.removesuffix("s")) == unit and len(unit) > 3:
        unit = unit.removesuffix("s")
    return f"{number} {unit}" if unit[:1].isalpha() else number + unit


def _in_japanese(size: Decimal, scale: int, last: int) -> str:
    """People say 12.3億 and 8億3,100万, but neither 8.31億 nor 831百万."""
    if not size:
        return "0"
    if scale == 0 or last >= 7:
        return _digits(size, scale, last) + _JAPANESE_SCALES[scale]
    hundred_millions, rest = divmod(size, 10**8)
    myriads = f"{_digits(rest, 4, last)}万" if rest else ""
    return f"{hundred_millions:,.0f}億{myriads}" if hundred_millions else myriads
