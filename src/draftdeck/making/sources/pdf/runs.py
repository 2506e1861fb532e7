"""Joins a page's letters into runs."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise

from draftdeck.making.sources.pdf.letters import SLANTED, Letter
from draftdeck.making.sources.pdf.page import PageContent, Rule, Run
from draftdeck.making.sources.pdf.vertical import LetterRun, with_columns_turned, without_ruby
from draftdeck.making.sources.runs import TextRun, shown
from draftdeck.making.sources.symbols import in_unicode
from draftdeck.text import is_wide

_FIGURES = re.compile(r"[\d%％)kMB円–—-][\d$¥€£(▲△–—−-]")
_LEADER = re.compile(r"[.．·・･․‧∙_]{5,}|[…‥⋯]{3,}[.．]*|[-–—─]{8,}")
# Where the name of a symbol font is lost, its boxes and ticks and its signs beside figures can still be told.
_BOXES_AND_TICKS = re.compile("[\uf0a8\uf0fb-\uf0fe]")
_SIGNS = re.compile("[\uf0a3\uf0b0\uf0b1\uf0b3\uf0b4]|\uf06d(?=[a-zA-Z])|(?<=[0-9a-zA-Z])[\uf041-\uf07a]")


def read_runs(letters: list[Letter], page: PageContent) -> list[Run]:
    """`page` gives the size and the rules."""
    walls = {turns: page.turned(turns).verticals for turns in {letter.turns for letter in letters} - {SLANTED}}
    pieces = _pieces(letters, walls)
    kept = without_ruby(with_columns_turned(pieces, page.horizontals, page.width))
    if len(kept) < len(pieces):
        # What ruby or a change of direction had parted.
        walls[1] = page.turned(1).verticals
        kept = _rejoined(kept, walls, page)
    is_spaced = [following[0].follows_space for following in kept[1:]] + [True]
    is_korean = [_is_hangul(piece[-1].char) for piece in kept]
    keeps_spaces = any(map(all, zip(is_korean, is_spaced[:-1], strict=False)))
    runs: list[Run] = []
    for index, piece in enumerate(kept):
        ends_mid_word = keeps_spaces and is_korean[index] and not is_spaced[index]
        for part, has_leader in _between_leaders(piece):
            if not part and runs:
                runs[-1] = runs[-1]._replace(has_leader=True)
            elif part and (run := _run(part, page)).text:
                runs.append(run._replace(ends_mid_word=ends_mid_word, has_leader=has_leader))
    return runs


def _pieces(letters: list[Letter], verticals: dict[int, list[Rule]]) -> list[LetterRun]:
    pieces: list[LetterRun] = []
    piece: LetterRun = []
    walls: list[float] = []
    for letter in letters:
        if piece:
            last = piece[-1]
            # Most letters touch the one before them.
            touches = letter.style is last.style and -0.5 < letter.left - last.right < 0.5
            if touches or _continues(piece, letter, walls):
                piece.append(letter)
                continue
        pieces.append(piece := [letter])
        walls = _walls(letter, verticals)
    return pieces


def _rejoined(pieces: list[LetterRun], verticals: dict[int, list[Rule]], page: PageContent) -> list[LetterRun]:
    joined: list[LetterRun] = []
    for piece in pieces:
        if joined and _continues(joined[-1], piece[0], _walls(piece[0], verticals)):
            joined[-1] += piece
        else:
            joined.append(piece)
    return with_columns_turned(joined, page.horizontals, page.width)


def _walls(letter: Letter, verticals: dict[int, list[Rule]]) -> list[float]:
    height = letter.baseline - letter.size * 0.3
    return [rule.at for rule in verticals.get(letter.turns, ()) if rule.start < height < rule.end]


def _continues(piece: LetterRun, letter: Letter, walls: list[float]) -> bool:
    first, last = piece[0], piece[-1]
    size = max(first.size, last.size, letter.size)
    if letter.turns != last.turns:
        return False
    if min(abs(letter.baseline - first.baseline), abs(letter.baseline - last.baseline)) >= size * 0.6:
        return False
    # The letters of a ligature share one box, but a figure that starts under another is a second figure.
    if letter.left <= last.left - size * 0.6:
        return False
    gap = letter.left - last.right
    if gap < -size * 0.3 and letter.style is not last.style and last.char.isdigit() and letter.char.isdigit():
        return False
    if walls and (gap > 1 or letter.style is not last.style):
        start, end = (last.left + last.right) / 2, (letter.left + letter.right) / 2
        if any(start < wall < end for wall in walls):
            return False
    if gap < size * 0.45:
        return True
    if _FIGURES.fullmatch(last.char + letter.char):
        return letter.follows_space and gap < size * 0.7
    if is_wide(letter.char) and letter.follows_space:
        return gap < size * 1.7
    if letter.follows_space:
        return gap < size * 1.1
    return gap < size * (0.8 if letter.style is last.style else 0.55)


def _between_leaders(piece: LetterRun) -> Iterator[tuple[LetterRun, bool]]:
    """The parts of a piece without its rows of dots, and whether such a row follows each."""
    start = 0
    text = "".join([letter.char for letter in piece])
    for leader in _LEADER.finditer(text):
        # A blank to fill in leads nowhere, and nor does a pause in a sentence.
        if leader.end() < len(text) and text[leader.end()].isalpha() and len(leader[0]) < 7:
            continue
        yield piece[start : leader.start()], True
        start = leader.end()
    if start < len(piece):
        yield piece[start:], False


def _run(piece: LetterRun, page: PageContent) -> Run:
    first = piece[0]
    looks = Counter([(letter.size, letter.baseline) for letter in piece])
    size, baseline = max(looks, key=looks.__getitem__)
    if len(looks) > 1:
        size, baseline = _main_line(looks)
    styles = {letter.style for letter in piece}
    bold = all(style.is_bold for style in styles)
    text = _spelled(piece, size, baseline)
    if first.turns != SLANTED:
        return Run(text, first.left, piece[-1].right, baseline, size, bold, first.turns)
    # A slanted heading stands over the column in which its lower end lies.
    foot = max(first.box(page.width, page.height), piece[-1].box(page.width, page.height), key=lambda box: box.bottom)
    start = page.height - foot.bottom
    return Run(text, start, start + size * 2, foot.centre[0] + size * 0.35, size, bold, 3)


def _main_line(looks: Counter[tuple[float, float]]) -> tuple[float, float]:
    """The size and baseline of the ordinary letters. An exponent may have more letters than its base."""
    size, baseline = max(looks, key=looks.__getitem__)
    largest = max(looks, key=lambda look: (look[0], looks[look]))
    is_shifted = abs(largest[1] - baseline) > largest[0] * 0.1
    return largest if is_shifted and size < largest[0] < size * 2.1 else (size, baseline)


def _spelled(piece: LetterRun, size: float, baseline: float) -> str:
    # Word's bullet for the second level is a letter of another font.
    is_bullet = piece[0].char == "o" and "courier" in piece[0].style.font.name.lower()
    is_bullet = is_bullet and all(letter.style.font != piece[0].style.font for letter in piece[1:2])
    texts = ["◦" if is_bullet else piece[0].char]
    for last, letter in pairwise(piece):
        is_parted = letter.follows_space or letter.left - last.right > size * 0.1
        texts.append(f" {letter.char}" if is_parted and _has_space(last, letter, last is piece[0]) else letter.char)
    if any(letter.is_struck or letter.baseline != baseline for letter in piece):
        looks = (_look(letter, size, baseline) for letter in piece)
        groups = groupby(zip(texts, looks, strict=True), lambda pair: pair[1])
        texts = [shown(_text_runs(("".join(text for text, _ in group), look) for look, group in groups))]
    # PDFium gives characters beyond U+FFFF in two halves.
    text = "".join(texts).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    text = _BOXES_AND_TICKS.sub(lambda symbol: in_unicode(symbol[0], "Wingdings"), text)
    text = _SIGNS.sub(lambda symbol: in_unicode(symbol[0], "Symbol"), text)
    return " ".join(text.split())


def _text_runs(groups: Iterator[tuple[str, TextRun]]) -> Iterator[TextRun]:
    for text, look in groups:
        # The space before a struck word is not struck.
        if text.startswith(" "):
            yield TextRun(" ")
        yield look._replace(text=text.lstrip())


def _look(letter: Letter, size: float, baseline: float) -> TextRun:
    rise = (baseline - letter.baseline) / size
    is_smaller = letter.size < size * 0.9
    is_raised = rise > (0.15 if is_smaller else 0.25)
    return TextRun("", struck=letter.is_struck, raised=is_raised, lowered=is_smaller and rise < -0.07)


def _has_space(last: Letter, letter: Letter, last_is_first: bool) -> bool:
    ems = (letter.left - last.right) / max(last.size, letter.size)
    if letter.follows_space:
        # Some programs type a space under the second half of a ligature.
        return ems > 0.03 or last.char not in "ilﬁﬂ"
    is_guessed = letter.follows_gap or (letter.style is not last.style and ems > 0.22)
    if not is_guessed or not (is_wide(letter.char) or is_wide(last.char)):
        return is_guessed
    if _is_hangul(letter.char) or _is_hangul(last.char):
        return ems > 0.2
    # Typesetting opens gaps around Japanese punctuation and Latin words, and between spread-out letters.
    is_spread = last_is_first or last.follows_gap
    is_between_words = all(is_wide(each.char) and each.char.isalpha() for each in (last, letter))
    return not is_spread and ems > (0.2 if is_between_words else 0.6)


def _is_hangul(char: str) -> bool:
    return "가" <= char <= "힣"
