"""Formatting that changes what text means, as plain text. Every reader gives its runs to `shown`."""

import re
from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

from draftdeck.making.sources.symbols import in_unicode

_RAISED_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_LOWERED_DIGITS = "₀₁₂₃₄₅₆₇₈₉"
_RAISED_LETTERS = "ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻ"
_DIGITS = "0123456789０１２３４５６７８９"
_RAISE = str.maketrans(
    f"{_DIGITS}+-−–=()（）abcdefghijklmnoprstuvwxyz", f"{_RAISED_DIGITS * 2}⁺⁻⁻⁻⁼⁽⁾⁽⁾{_RAISED_LETTERS}"
)
_LOWER = str.maketrans(f"{_DIGITS}+-−=()", f"{_LOWERED_DIGITS * 2}₊₋₋₌₍₎")
_CAN_BE_RAISED = re.compile(r"(?:[\d\s+−–=()（）,.*＊†‡※-]|(?<![a-z])[a-pr-z](?![a-z]))+")
_SAME_ON_THE_LINE = re.compile(r"st|nd|rd|th|er|ème|TM|SM|\[.*\]|[\W_]*")
_MARKS = re.compile(
    rf"(?:(?:[*＊†‡※]+(?:\d(?![\d.,]))?|\[[^\]]{{1,8}}\]|[(（]?注 ?\d?[)）]?"
    rf"|(?:(?<![m{_RAISED_DIGITS}])[{_RAISED_DIGITS}]|[⁽⁾{_RAISED_LETTERS}]|(?<=\d)[{_LOWERED_DIGITS}])"
    rf"[{_RAISED_DIGITS}{_LOWERED_DIGITS},]*) ?)"
)
_POWER_OF_TEN = re.compile(rf"(?<![\d.,])10[⁻{_RAISED_DIGITS}]")


class TextRun(NamedTuple):
    """Text in one format, whether that was set directly or by a style."""

    text: str
    struck: bool = False
    hidden: bool = False
    raised: bool = False
    lowered: bool = False
    font: str = ""
    """Counts only where the font draws symbols for letters, as Symbol and Wingdings do."""
    is_formula: bool = False
    """An equation or a field, which never runs together with a figure beside it."""
    unseen: bool = False
    """It takes up room, but nobody can read it."""


def shown(runs: Iterable[TextRun]) -> str:
    """A line or a paragraph as it now reads: `$95` for a struck 120 before 95, `300¹`, `CO₂`, `5 μm`."""
    kept = _without_removed(runs)
    if len(kept) == 1:
        return kept[0].text
    # A cell that is raised as a whole has only been nudged.
    if len({(run.raised, run.lowered) for run in kept if run.text.strip()}) < 2:
        return "".join(run.text for run in kept)
    pieces = []
    for (is_raised, is_lowered), group in groupby(kept, lambda run: (run.raised, run.lowered)):
        text = "".join(run.text for run in group)
        pieces.append(raised(text) if is_raised else lowered(text) if is_lowered else text)
    return "".join(pieces)


def raised(text: str) -> str:
    """Text above the line, spelled so that it cannot be taken for more digits or for a unit."""
    mark = text.strip()
    if _SAME_ON_THE_LINE.fullmatch(mark) and not re.fullmatch("[-+−()]+", mark):
        return text
    if _CAN_BE_RAISED.fullmatch(mark):
        return text.translate(_RAISE)
    return text.replace(mark, f"[{mark}]")


def lowered(text: str) -> str:
    return text.translate(_LOWER)


def box(is_ticked: bool) -> str:
    """A check box or a radio button."""
    return "☑" if is_ticked else "☐"


def without_marks(figure: str) -> str:
    """A figure without the footnote marks beside it. The exponents of `10⁶` and `5 m²` stay."""
    return figure if _POWER_OF_TEN.search(figure) else _MARKS.sub("", figure).strip()


def _without_removed(runs: Iterable[TextRun]) -> list[TextRun]:
    kept: list[TextRun] = []
    is_parted = False
    for run in runs:
        if run.unseen and not (run.struck or run.hidden):
            # Its spaces and breaks still part the words around it.
            is_parted |= bool(run.text) and not run.text.isdigit()
            if re.search(r"\s", run.text):
                kept.append(TextRun("\n" if "\n" in run.text else run.text if run.text.isspace() else " "))
        elif run.struck or run.hidden:
            # Striking a digit corrects a figure; striking anything else leaves two.
            is_parted |= run.struck and bool(run.text) and not run.text.isdigit()
        elif run.text:
            if run.font:
                run = run._replace(text=in_unicode(run.text, run.font))
            if (is_parted or run.is_formula) and kept and kept[-1].text[-1].isdigit() and run.text[0].isdigit():
                kept.append(TextRun(" "))
            kept.append(run)
            is_parted = run.is_formula
    return kept
