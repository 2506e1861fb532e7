"""Fractions, which are drawn as two small lines of letters and a bar."""

from bisect import bisect
from dataclasses import replace

from draftdeck.making.sources.pdf.graphics import Graphics
from draftdeck.making.sources.pdf.letters import Letter
from draftdeck.making.sources.pdf.page import Rule

_LONGEST_BAR_POINTS = 150
_MOST_BARS = 300


def with_fractions(letters: list[Letter], graphics: Graphics) -> list[Letter]:
    """The letters with each fraction spelled on one line, as `3/4`. Takes the bars from the graphics."""
    bars = sorted(rule for rule in graphics.horizontals if rule.end - rule.start < _LONGEST_BAR_POINTS)
    if not 0 < len(bars) < _MOST_BARS:
        return letters
    by_height = sorted((letter.baseline, index) for index, letter in enumerate(letters) if not letter.turns)
    spelled: dict[int, list[Letter]] = {}
    for bar in bars:
        near = by_height[bisect(by_height, (bar.at - 15,)) : bisect(by_height, (bar.at + 25,))]
        parts = sorted(index for _, index in near if _is_part(letters[index], bar))
        if len(parts) < 2 or parts[-1] - parts[0] >= len(parts) or parts[0] in spelled:
            continue
        neighbours = letters[max(0, parts[0] - 1) : parts[0]] + letters[parts[-1] + 1 : parts[-1] + 2]
        if fraction := _spelled([letters[index] for index in parts], neighbours, bar):
            spelled |= {index: [] for index in parts} | {parts[0]: fraction}
            graphics.horizontals.discard(bar)
    if not spelled:
        return letters
    return [each for index, letter in enumerate(letters) for each in spelled.get(index, [letter])]


def _is_part(letter: Letter, bar: Rule) -> bool:
    is_close = -0.75 < (letter.baseline - bar.at) / letter.size < 1.5
    return is_close and bar.start - 1 < letter.left and letter.right < bar.end + 1.5


def _spelled(parts: list[Letter], neighbours: list[Letter], bar: Rule) -> list[Letter]:
    """Nothing unless both halves are centred on a bar of their own width, as a sum under a column is not."""
    upper, lower = (
        [each for each in parts if each.baseline < bar.at],
        [each for each in parts if each.baseline > bar.at],
    )
    if not upper or not lower:
        return []
    size = upper[0].size
    margins = [(half[0].left - bar.start, bar.end - half[-1].right) for half in (upper, lower)]
    if any(abs(left - right) > size * 0.4 for left, right in margins) or min(map(sum, margins)) > size * 0.7:
        return []
    beside = [each for each in neighbours if 0 < each.baseline - bar.at < each.size * 0.6]
    if not beside and (len(upper) > 4 or not all(each.char.isdigit() for each in parts)):
        return []
    line = beside[0] if beside else lower[0]
    text = "/".join(map(_operand, (upper, lower)))
    step = (bar.end - bar.start) / len(text)
    return [
        replace(
            line,
            char=char,
            left=bar.start + step * index,
            right=bar.start + step * (index + 1),
            # `1 3/4` must not become 13/4.
            follows_space=not index,
            follows_gap=False,
        )
        for index, char in enumerate(text)
    ]


def _operand(half: list[Letter]) -> str:
    text = "".join(letter.char for letter in half)
    return f"({text})" if any(sign in text[1:] for sign in "+-−×") else text
