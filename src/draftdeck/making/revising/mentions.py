"""What must follow when slides come, go or change: footers, page numbers, and titles in its properties."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from copy import deepcopy

from draftdeck.making.editing import EditedDeck, EditedParagraph, EditedShape, EditedSlide, Frame
from draftdeck.making.editing.markup import find, first, insert_before, remove

_FOOT = 0.85
_IS_A_LOOSE_BOX = "self::*[parent::p:spTree][not(*/p:nvPr/p:ph)][not(.//@r:*)]"
_NUMBER = re.compile(r"(?<!\d)(?<!\d[.,/:-])\d{1,3}(?![\d,:%]|\.\d)")


def renumber_pages(deck: EditedDeck, numbers: Mapping[EditedSlide, tuple[int, int]], counts: tuple[int, int]) -> None:
    """Takes each slide's old and new number, and the old and new count of slides.

    A page number is one that stands among the same words at the foot of several slides, and counts with them.
    """
    found = defaultdict[tuple[str, str, int], list[tuple[EditedSlide, EditedParagraph, re.Match[str]]]](list)
    for slide, (old, _) in numbers.items():
        for paragraph in (one for shape in _at_foot(slide) for one in shape.paragraphs):
            for number in _NUMBER.finditer(text := paragraph.text):
                if 0 <= (uncounted := old - int(number[0])) <= 1 and paragraph.is_editable(*number.span()):
                    found[text[: number.start()], text[number.end() :], uncounted].append((slide, paragraph, number))
    for (_, after, uncounted), own in found.items():
        width = max(len(number[0]) if number[0].startswith("0") else 0 for _, _, number in own)
        for slide, paragraph, number in own if len({one[2][0] for one in own}) > 1 else ():
            if total := re.match(rf" ?(?:/|of) ?({counts[0] - uncounted})(?!\d)", after):
                start, end = (number.end() + place for place in total.span(1))
                paragraph.replace(start, end, str(counts[1] - uncounted))
            paragraph.replace(*number.span(), str(numbers[slide][1] - uncounted).zfill(width))


def carry_footers(deck: EditedDeck, new: Sequence[EditedSlide]) -> list[str]:
    """Gives new slides the text boxes that most others have at their foot, and returns the texts of those."""
    old = [slide for slide in deck.slides if slide not in new]
    alike = defaultdict[str, dict[EditedSlide, EditedShape]](dict)
    for shape in (one for slide in old for one in _at_foot(slide) if find(one.element, _IS_A_LOOSE_BOX)):
        alike[re.sub(r"\d+", "0", _text(shape))][shape.slide] = shape
    usual = [own for text, own in alike.items() if text and len(own) > max(1, len(old) / 2)]
    numbers = {slide: (slide.number, slide.number) for slide in old}
    for slide in new:
        models = [one for one in old if usual and all(one in own for own in usual)]
        model = min(models, key=lambda one: (one.number == 1, abs(one.number - slide.number)), default=None)
        for shape in (own[model] for own in usual if model):
            if not any(_overlap(shape.frame, one.frame) or _text(one) == _text(shape) for one in slide.shapes):
                numbers[slide] = (shape.slide.number, slide.number)
                _add_copy(shape, slide)
    renumber_pages(deck, numbers, (len(deck.slides), len(deck.slides)))
    return [_text(shape) for own in usual for shape in own.values()]


def retitle(deck: EditedDeck, titles: Mapping[str, str]) -> None:
    """`titles` gives the new one of each title that has changed, or nothing for one that has gone."""
    for part in deck.package.root.related("core-properties"):
        for title in find(part.xml, "*[local-name()='title']"):
            title.text = titles.get(" ".join((title.text or "").split()), title.text)
    for part in deck.package.root.related("extended-properties") if titles else ():
        for outline in find(part.xml, "*[local-name()='HeadingPairs' or local-name()='TitlesOfParts']"):
            remove(outline)


def _at_foot(slide: EditedSlide) -> list[EditedShape]:
    top = _FOOT * slide.deck.page.height
    return [one for one in slide.shapes if one.kind == "text" and one.frame and one.frame.y > top]


def _text(shape: EditedShape) -> str:
    return " ".join(" ".join(one.text for one in shape.paragraphs).split())


def _overlap(one: Frame | None, other: Frame | None) -> bool:
    if not (one and other):
        return False
    return min(one.right, other.right) > max(one.x, other.x) and other.y < one.y + one.height / 2 < other.bottom


def _add_copy(shape: EditedShape, slide: EditedSlide) -> None:
    copy = deepcopy(shape.element)
    first(copy, "*/p:cNvPr").set("id", str(1 + max(map(int, find(slide.part.xml, "//p:cNvPr/@id")))))
    insert_before(first(slide.part.xml, "p:cSld/p:spTree"), copy, ("extLst",))
    slide.shapes.append(EditedShape(slide, slide.part, copy))
