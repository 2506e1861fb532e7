"""What a file says of its slides elsewhere, and must follow them: typed page numbers, and titles in its properties."""

import re
from collections import defaultdict
from collections.abc import Mapping

from draftdeck.making.editing import EditedDeck, EditedParagraph, EditedSlide
from draftdeck.making.editing.markup import find, remove

_FOOT = 0.85
_NUMBER = re.compile(r"(?<!\d)(?<!\d[.,/:-])\d{1,3}(?![\d,:%]|\.\d)")


def renumber_pages(deck: EditedDeck, numbers: Mapping[EditedSlide, tuple[int, int]], counts: tuple[int, int]) -> None:
    """Takes each slide's old and new number, and the old and new count of slides.

    A page number is one that stands among the same words at the foot of several slides, and counts with them.
    """
    found = defaultdict[tuple[str, str, int], list[tuple[EditedSlide, EditedParagraph, re.Match[str]]]](list)
    for slide, (old, _) in numbers.items():
        at_foot = [
            one for one in slide.shapes if one.kind == "text" and one.frame and one.frame.y > _FOOT * deck.page.height
        ]
        for paragraph in (one for shape in at_foot for one in shape.paragraphs):
            for number in _NUMBER.finditer(text := paragraph.text):
                if 0 <= (uncounted := old - int(number[0])) <= 1 and paragraph.is_editable(*number.span()):
                    found[text[: number.start()], text[number.end() :], uncounted].append((slide, paragraph, number))
    for (_, after, uncounted), own in found.items():
        for slide, paragraph, number in own if len({one[2][0] for one in own}) > 1 else ():
            if total := re.match(rf" ?(?:/|of) ?({counts[0] - uncounted})(?!\d)", after):
                start, end = (number.end() + place for place in total.span(1))
                paragraph.replace(start, end, str(counts[1] - uncounted))
            width = len(number[0]) if number[0].startswith("0") else 0
            paragraph.replace(*number.span(), str(numbers[slide][1] - uncounted).zfill(width))


def retitle(deck: EditedDeck, titles: Mapping[str, str]) -> None:
    """`titles` gives the new one of each title that has changed, or nothing for one that has gone."""
    for part in deck.package.root.related("core-properties"):
        for title in find(part.xml, "*[local-name()='title']"):
            title.text = titles.get(" ".join((title.text or "").split()), title.text)
    for part in deck.package.root.related("extended-properties") if titles else ():
        for outline in find(part.xml, "*[local-name()='HeadingPairs' or local-name()='TitlesOfParts']"):
            remove(outline)
