"""Finds a design that is drawn on the sample slides and not on their layouts, without the samples' own content."""

import re
from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import median

from draftdeck.making.render.backdrop import Backdrop
from draftdeck.making.render.geometry import Box
from draftdeck.making.render.model import LayoutRole
from draftdeck.making.render.ooxml.drawings import Artwork
from draftdeck.making.render.ooxml.slides import SampleSlide, ShapeWords
from draftdeck.making.render.paints import Bitmap, Paint, ShapeTransform
from draftdeck.messages import Notice

NOTICE = re.compile(
    r"©|\(c\)|copyright|rights reserved|confidential|proprietary|internal use|vertraulich"
    r"|社外秘|部外秘|関係者外秘|極秘|機密|机密|保密|無断|禁複製|대외비",
    re.IGNORECASE,
)
"""Words that belong on every slide of a company, whatever the slide is about."""

# Shares of the slide: how near its edge a design keeps, and how far a shape may move and still be the same one.
_MARGIN, _DRIFT = 0.13, 0.02
_LOGO_AREA = 0.08


@dataclass(frozen=True)
class Motif:
    """The design of one kind of slide: a sample's background, and those of its drawings that are no content."""

    sample: SampleSlide
    drawings: Sequence[Artwork]
    heading: ShapeWords | None
    recurring: Sequence[Artwork] = ()
    """Those of its drawings that other slides of its kind have too."""

    @cached_property
    def backdrop(self) -> Backdrop:
        page, (background, *inherited) = self.sample.layout.page, self.sample.layout.backdrop.paints
        behind = Paint(ShapeTransform.of(page), self.sample.background) if self.sample.background else background
        own = (paint for drawing in self.drawings for paint in drawing.paints)
        return Backdrop(page, [behind, *(inherited if self.sample.shows_layout else ()), *own])

    @property
    def is_drawn(self) -> bool:
        """Whether the sample looks different from its layout."""
        has_notice = any(drawing.text for drawing in self.drawings)
        if self.sample.layout.backdrop.is_plain and self.backdrop.is_plain and not has_notice:
            return False
        return bool(self.drawings or self.sample.background)


def find_motifs(samples: Sequence[SampleSlide]) -> tuple[dict[LayoutRole, Motif], list[str]]:
    """The motif of each kind of slide that has samples, and warnings of what cannot be kept."""
    cover = next((sample for sample in samples[:1] if _is_cover(sample, samples[1:])), None)
    dividers = [sample for sample in samples[1:-1] if _is_divider(sample)]
    others = [sample for sample in samples if sample is not cover and sample not in dividers]
    grounds = Counter(map(_ground, others))
    usual = [sample for sample in others if _ground(sample) == grounds.most_common(1)[0][0]]
    motifs: dict[LayoutRole, Motif] = {}
    if len(usual) > 1 or 0 < len(others) <= 2:
        motifs["content"] = _recurring(usual)
    if cover:
        motifs["cover"] = _alone(cover)
    if dividers:
        motifs["section"] = _divider(dividers)
    is_kept = "content" in motifs and motifs["content"].is_drawn
    warnings: list[str] = []
    if is_kept and (words := _recurring_words(usual)):
        warnings.append(
            Notice(
                'Text that recurs on the template\'s slides was left out: "{text}". To keep it, set `footer`.',
                text=words,
            )
        )
    elif not is_kept and sum(map(_is_designed_by_hand, others)) > len(others) / 2:
        warnings.append(
            Notice(
                "The template's design is drawn on its slides and differs from one to the next, so it could not "
                "be kept. Move it to the master, in View > Slide Master."
            )
        )
    return motifs, warnings


def _heading(sample: SampleSlide, anywhere: bool = False) -> ShapeWords | None:
    page, least = sample.layout.page, sample.layout.style.points(16)
    on_top = [words for words in sample.words if words.box.y < 0.2 * page.height and words.size >= least]
    candidates = [words for words in sample.words if words.is_title] or (not anywhere and on_top) or sample.words
    return max(candidates, key=lambda words: words.size, default=None)


def _is_at_top(words: ShapeWords, page: Box) -> bool:
    return words.box.y + words.box.height / 2 < 0.22 * page.height


def _is_cover(first: SampleSlide, rest: Sequence[SampleSlide]) -> bool:
    if first.has_objects or not (heading := _heading(first, anywhere=True)):
        # A picture with no text beside it may have the sample's own title in it.
        return False
    unlike = rest and all(_ground(other) != _ground(first) for other in rest[:3])
    return bool(unlike or first.layout.slot("ctrTitle") or not _is_at_top(heading, first.layout.page))


def _is_divider(sample: SampleSlide) -> bool:
    heading = _heading(sample, anywhere=True)
    sparse = len(sample.words) <= 3 and not sample.has_objects
    if not heading or not sparse or any(_is_at_top(words, sample.layout.page) for words in sample.words):
        return False
    return heading.size >= sample.layout.style.points(24)


def _ground(sample: SampleSlide) -> Hashable:
    """Equal for slides that have the same thing behind everything else."""
    page = sample.layout.page
    covers = [drawing.paints[0].fill for drawing in sample.drawings if drawing.paints and _fills(drawing.box, page)]
    if own := next(iter(covers), sample.background):
        return own
    return None if sample.layout.backdrop.is_plain else sample.layout.backdrop


def _alone(sample: SampleSlide) -> Motif:
    """With no second slide to compare, only its place tells design from content."""
    heading = _heading(sample, anywhere=True)
    page = sample.layout.page
    around_words = [words.box.inset(*[-0.05 * page.height] * 4) for words in sample.words if words.size > 12]
    drawings = [
        drawing
        for drawing in _design_among(sample, heading)
        # A small mark beside words belongs to them, and ours will stand elsewhere.
        if drawing.text
        or _is_picture(drawing)
        or not any(_holds(box, drawing.box) for box in around_words)
        or drawing.box.area > 0.02 * page.area
    ]
    large = sum(drawing.box.area for drawing in drawings) > 0.25 * page.area
    return Motif(sample, drawings if large or sample.background or sample.layout.backdrop.is_plain else (), heading)


def _divider(dividers: Sequence[SampleSlide]) -> Motif:
    motif = _alone(dividers[0])
    looks = {(_look(drawing), drawing.text) for other in dividers[1:] for drawing in other.drawings}
    return replace(motif, recurring=[found for found in motif.drawings if (_look(found), found.text) in looks])


def _recurring(samples: Sequence[SampleSlide]) -> Motif:
    page, plain = samples[0].layout.page, samples[0].background or samples[0].layout.backdrop.is_plain
    if len(samples) == 1 and not plain:
        return Motif(samples[0], (), None)
    designs = {sample: _design_among(sample, _heading(sample)) for sample in samples}
    places: dict[Hashable, list[tuple[SampleSlide, Box]]] = {}
    for sample, drawings in designs.items():
        for drawing in drawings:
            places.setdefault(_look(drawing), []).append((sample, drawing.box))

    def recurs(drawing: Artwork) -> bool:
        owners = {sample for sample, box in places[_look(drawing)] if _is_near(box, drawing.box, page)}
        # On a layout that has a design of its own, more is needed to show that something is not content.
        return len(owners) >= (0.6 if plain else 0.8) * len(samples)

    motifs = [Motif(sample, list(filter(recurs, designs[sample])), _heading(sample)) for sample in samples]
    tops = [motif.heading.box.y for motif in motifs if motif.heading and _is_at_top(motif.heading, page)]

    def typical(motif: Motif) -> tuple[int, float]:
        return len(motif.drawings), -abs(motif.heading.box.y - median(tops)) if motif.heading and tops else -page.height

    best = max(motifs, key=typical)
    heading = best.heading if best.heading and _is_at_top(best.heading, page) else None
    return Motif(best.sample, best.drawings, heading, best.drawings if len(samples) > 1 else ())


def _design_among(sample: SampleSlide, heading: ShapeWords | None) -> list[Artwork]:
    """Design keeps to the edges of the slide, or lies on something that does, and carries none of the slide's words."""
    page = sample.layout.page
    middle = page.inset(*[_MARGIN * page.width, _MARGIN * page.height] * 2)
    words = [found.box for found in sample.words if found is not heading]
    kept: list[Artwork] = []
    for drawing in sample.drawings:
        box = drawing.box
        if drawing.is_object or not (drawing.paints or drawing.text):
            continue
        at_edge = middle.joined(box).area > middle.area + 1
        is_heading = heading is not None and box == heading.box
        is_ground = _bleeds(box, page) or box.area > 0.4 * page.area or box.width > 0.85 * page.width
        if drawing.text and not (is_heading and drawing.paints):
            wanted = at_edge and box.area < _LOGO_AREA * page.area and bool(NOTICE.search(drawing.text))
        elif _is_picture(drawing):
            on_design = any(_holds(other.box, box) and not _fills(other.box, page) for other in kept)
            wanted = _bleeds(box, page) or (box.area < _LOGO_AREA * page.area and (at_edge or on_design))
        else:
            wanted = at_edge and (
                (is_ground and _keeps_out(box, middle, page)) or not any(_holds(box, own) for own in words)
            )
        if wanted:
            kept.append(drawing)
    return kept


def _keeps_out(box: Box, middle: Box, page: Box) -> bool:
    """Whether it is a band along an edge or the ground of the whole slide, and so no card in the middle."""
    return _bleeds(box, page) or box.area > 0.55 * page.area or box.shared(middle).area < 0.5 * box.area


def _look(drawing: Artwork) -> Hashable:
    return tuple(paint.fill for paint in drawing.paints), drawing.text if NOTICE.search(drawing.text) else ""


def _recurring_words(samples: Sequence[SampleSlide]) -> str:
    texts = Counter(text for sample in samples for text in {drawing.text for drawing in sample.drawings})
    everywhere = (text for text, count in texts.items() if count == len(samples) > 1 and not NOTICE.search(text))
    return max(everywhere, key=len, default="")[:80]


def _is_designed_by_hand(sample: SampleSlide) -> bool:
    page = sample.layout.page
    own = sample.background or any(_bleeds(drawing.box, page) and drawing.paints for drawing in sample.drawings)
    return bool(own) and sample.layout.backdrop.is_plain and not _alone(sample).backdrop.is_plain


def _is_picture(drawing: Artwork) -> bool:
    return any(isinstance(paint.fill.pattern, Bitmap) for paint in drawing.paints)


def _fills(box: Box, page: Box) -> bool:
    return box.shared(page).area > 0.95 * page.area


def _bleeds(box: Box, page: Box) -> bool:
    """Whether it runs from one edge of the slide to the opposite one."""
    shown = box.shared(page)
    return shown.width > 0.97 * page.width or shown.height > 0.97 * page.height


def _holds(outer: Box, inner: Box) -> bool:
    return outer.shared(inner).area > 0.6 * inner.area


def _is_near(one: Box, other: Box, page: Box) -> bool:
    edges = (one.x - other.x, one.y - other.y, one.right - other.right, one.bottom - other.bottom)
    return all(abs(edge) < _DRIFT * page.width for edge in edges)
