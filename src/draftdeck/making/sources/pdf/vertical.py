"""Japanese that is written downwards, and the readings that are set beside its characters."""

import re
import unicodedata
from bisect import bisect
from dataclasses import replace

from draftdeck.making.sources.pdf.letters import Letter
from draftdeck.making.sources.pdf.page import Rule

type LetterRun = list[Letter]
"""Letters that follow one another on a line."""

_JAPANESE = re.compile("[ぁ-ヿ㐀-鿿]")
_KANJI = re.compile("[々〆ヶ㐀-鿿豈-﫿]")
_READING = re.compile("[ぁ-ヿ]+|[﹅﹆•●・]+")


def with_columns_turned(pieces: list[LetterRun], horizontals: list[Rule], width: float) -> list[LetterRun]:
    """Upright letters below one another become a line of the turned page, like the Latin words among them."""
    result: list[LetterRun] = []
    start = 0
    for end in range(1, len(pieces) + 1):
        if end < len(pieces) and _stands_below(pieces[end - 1], pieces[end], horizontals, width):
            continue
        column = pieces[start:end]
        upright = [piece for piece in column if not piece[0].turns]
        japanese = sum(bool(_JAPANESE.match(piece[0].char)) for piece in upright)
        if len(column) > 1 and japanese and japanese * 4 > min(len(upright), 8):
            axes = sorted(_place(piece, width)[0] for piece in column)
            result.append([letter for piece in column for letter in _turned(piece, axes[len(axes) // 2], width)])
        else:
            result += column
        start = end
    return result


def without_ruby(pieces: list[LetterRun]) -> list[LetterRun]:
    """Ruby is kana of half the size, right above the kanji that it spells."""
    readings = [piece for piece in pieces if _READING.fullmatch("".join(letter.char for letter in piece[:40]))]
    if not readings:
        return pieces
    ordered = sorted(pieces, key=lambda piece: piece[0].baseline)
    baselines = [piece[0].baseline for piece in ordered]
    ruby = set()
    for piece in readings:
        first = piece[0]
        near = ordered[bisect(baselines, first.baseline) : bisect(baselines, first.baseline + first.size * 3.2)]
        below = [
            letter
            for other in near
            if first.size < other[0].size * 0.66 and other[0].turns == first.turns
            if 0.7 < (other[0].baseline - first.baseline) / other[0].size < 1.45
            for letter in other
            if letter.right > first.left + 1 and letter.left < piece[-1].right - 1
        ]
        is_emphasis = not first.char.isalpha()
        if below and (is_emphasis or sum(bool(_KANJI.match(letter.char)) for letter in below) * 2 >= len(below)):
            ruby.add(id(piece))
    return [piece for piece in pieces if id(piece) not in ruby]


def _place(piece: LetterRun, width: float) -> tuple[float, float, float]:
    """The middle of the column in which a piece would stand, its top and its bottom."""
    first = piece[0]
    if first.turns:
        return width - first.baseline + first.size * 0.35, first.left, piece[-1].right
    return (first.left + piece[-1].right) / 2, first.baseline - first.size * 0.88, first.baseline + first.size * 0.12


def _fits_column(piece: LetterRun) -> bool:
    """One upright letter, a short figure set across the column, or text that lies on its side."""
    first = piece[0]
    is_narrow = len(piece) == 1 or (len(piece) < 5 and piece[-1].right - first.left < first.size * 1.75)
    return first.turns == 1 or (not first.turns and is_narrow)


def _stands_below(above: LetterRun, below: LetterRun, horizontals: list[Rule], width: float) -> bool:
    if not (_fits_column(above) and _fits_column(below)):
        return False
    if above[-1].char.isdigit() and below[0].char.isdigit() and len(above) + len(below) > 2:
        return False
    size = max(above[0].size, below[0].size)
    (axis, top, bottom), (next_axis, next_top, next_bottom) = _place(above, width), _place(below, width)
    is_plain = all(_JAPANESE.match(piece[0].char) and piece[0].char.isalpha() for piece in (above, below))
    widest = 1.4 if below[0].follows_space else 0.32 if is_plain else 0.75
    if abs(axis - next_axis) > size * (0.3 if is_plain else 0.75) or not -0.8 < (next_top - bottom) / size < widest:
        return False
    if is_plain and above[0].size != below[0].size:
        return False
    first, end = (bisect(horizontals, (middle / 2,)) for middle in (top + bottom, next_top + next_bottom))
    return not any(rule.start < axis < rule.end for rule in horizontals[first:end])


def _turned(piece: LetterRun, axis: float, width: float) -> LetterRun:
    _, top, bottom = _place(piece, width)
    baseline = width - axis + piece[0].size * 0.35
    if piece[0].turns:
        return [replace(letter, baseline=baseline) for letter in piece]
    step = (bottom - top) / len(piece)
    return [
        replace(
            letter,
            char=unicodedata.normalize("NFKC", letter.char) if "︐" <= letter.char <= "﹈" else letter.char,
            left=top + step * index,
            right=top + step * (index + 1),
            baseline=baseline,
            turns=1,
            follows_gap=False,
        )
        for index, letter in enumerate(piece)
    ]
