"""Finds the letters that have a line through them."""

from bisect import bisect
from collections import defaultdict

from draftdeck.making.sources.pdf.graphics import Graphics
from draftdeck.making.sources.pdf.letters import Letter
from draftdeck.making.sources.pdf.page import PdfBox, Rule

_LOWEST, _HIGHEST = 0.14, 0.56
"""Ems above the baseline: an underline is lower, and the border of the row above is higher."""
_OVERHANG_EMS = 1.6


def mark_struck(letters: list[Letter], graphics: Graphics, struck_out: list[PdfBox], sheet: PdfBox) -> None:
    """Also takes those lines from the graphics, so that they rule no table. `struck_out` is what comments strike."""
    for box in struck_out:
        for letter in letters:
            letter.is_struck |= box.holds(*letter.box(sheet.width, sheet.height).centre)
    if not graphics.horizontals and not graphics.verticals:
        return
    lines: dict[tuple[int, float, float], list[Letter]] = defaultdict(list)
    for letter in letters:
        lines[letter.turns, round(letter.baseline, 1), letter.size].append(letter)
    _mark_columns(letters, graphics)
    for turns in {turns for turns, _, _ in lines} & {0, 1, 2, 3}:
        rules = graphics.verticals if turns % 2 else graphics.horizontals
        placed = sorted((_turned(rule, turns, sheet), rule) for rule in rules)
        heights = [rule.at for rule, _ in placed]
        crossed: dict[tuple[Rule, Rule], list[Letter]] = defaultdict(list)
        for (own_turns, baseline, size), line in lines.items():
            first, end = (bisect(heights, baseline - size * ems) for ems in (_HIGHEST, _LOWEST))
            for rule, drawn in placed[first:end] if own_turns == turns else ():
                crossed[rule, drawn] += [each for each in line if rule.start < (each.left + each.right) / 2 < rule.end]
        for (rule, drawn), through in crossed.items():
            if through and _fits(rule, through):
                rules.discard(drawn)
                for letter in through:
                    letter.is_struck = True


def _mark_columns(letters: list[Letter], graphics: Graphics) -> None:
    """In vertical Japanese the line runs down through the middle of upright letters."""
    upright = (
        [letter for letter in letters if not letter.turns and letter.char > "\u3000"] if graphics.verticals else []
    )
    upright.sort(key=lambda letter: letter.left + letter.right)
    centres = [(letter.left + letter.right) / 2 for letter in upright]
    for rule in list(graphics.verticals) if upright else ():
        near = upright[bisect(centres, rule.at - 2) : bisect(centres, rule.at + 2)]
        through = [letter for letter in near if rule.start < letter.baseline - letter.size * 0.35 < rule.end]
        length = rule.end - rule.start
        if through and sum(letter.size for letter in through) > length * 0.85:
            graphics.verticals.discard(rule)
            for letter in through:
                letter.is_struck = True


def _fits(rule: Rule, letters: list[Letter]) -> bool:
    """A chart's grid line also runs through labels, but far beyond them."""
    overhang = _OVERHANG_EMS * letters[0].size
    starts_with_text = min(letter.left for letter in letters) - rule.start < overhang
    ends_with_text = rule.end - max(letter.right for letter in letters) < overhang
    is_covered = sum(letter.right - letter.left for letter in letters) > (rule.end - rule.start) / 2
    is_row = len(letters) > 6 and any(letter.char.isalpha() for letter in letters)
    return is_covered or (starts_with_text and (ends_with_text or is_row))


def _turned(rule: Rule, turns: int, sheet: PdfBox) -> Rule:
    at, start, end = rule
    box = PdfBox(at, start, at, end) if turns % 2 else PdfBox(start, at, end, at)
    left, top, right, _ = box.turned(turns, sheet.width, sheet.height)
    return Rule(top, left, right)
