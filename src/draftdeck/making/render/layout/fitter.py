"""Fits a content slide: chooses its arrangement, its largest text size and its pages."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain

from draftdeck.deck import Block, Columns, Paragraph, Span, escape
from draftdeck.limits.pictures import CheckedImage
from draftdeck.making.render.layout.arrangements import Arrangement, arrangements
from draftdeck.making.render.layout.breaks import Spans, text_of
from draftdeck.making.render.layout.labels import measuring_style
from draftdeck.making.render.layout.layout_in_use import LayoutInUse
from draftdeck.making.render.layout.pairs import paired_pieces
from draftdeck.making.render.layout.pieces import Surroundings, pieces_of
from draftdeck.making.render.layout.remarks import PlacedRemarks, Remarks, frame_of
from draftdeck.making.render.layout.stack import Piece, paginate, stack_heights
from draftdeck.making.render.layout.tables import Rows
from draftdeck.making.render.layout.text import RunningText, UnsizedParagraph
from draftdeck.making.render.model import LayoutRole
from draftdeck.making.render.templates.area import main_slots
from draftdeck.messages import Notice

_LONGEST_COUNT = (Span(" (99/99)"),)
_MOST_BALANCED = 8


@dataclass(frozen=True)
class Fit:
    """A content slide before it is drawn. It fits at `size` and at any smaller one."""

    stage: LayoutInUse
    title: Spans
    frame: PlacedRemarks
    pages: Sequence[Sequence[Piece]]
    size: float
    warnings: Sequence[str]
    is_paired: bool


class Fitter:
    """Fits slides one at a time and keeps no state, so threads may share it."""

    def __init__(self, stages: Mapping[LayoutRole, LayoutInUse], image: Callable[[str], CheckedImage | str]) -> None:
        self._stages, self._image = stages, image
        content = stages["content"]
        style = content.style
        top = min(max(content.body.level().size, style.points(20)), style.points(22), content.title.sizes[0] - 2)
        sizes = [size for size in style.sizes(22) if style.points(14) <= size <= max(top, style.points(16))]
        self.sizes = [size for size in sizes if size != style.points(15) or size in (sizes[0], sizes[-1])]
        self.comfortable = min(self.sizes[0], style.points(16))

    def fit(self, title: Spans, blocks: Sequence[Block], remarks: Remarks) -> Fit:
        tried = self._tried(title, blocks, remarks, is_tight=False)
        if any(remarks) and not any(fit.size and not fit.warnings for fit in tried):
            tight = self._tried(title, blocks, remarks, is_tight=True)
            tried = max((tried, tight), key=_best_outcome)
        if any(remarks) and not (tried and tried[0].pages[0]):
            return self._with_remarks_as_text(title, blocks, remarks, are_too_long=not tried)
        if (best := max(tried, key=self._merit)).size:
            return best
        stacked = (fit for fit in tried if not fit.is_paired)
        fits = [self._continued(max(stacked, key=lambda fit: round(fit.stage.area.area, -4), default=tried[-1]))]
        if any(isinstance(block, Columns) for block in blocks):
            # One long column would run on for pages beside an empty one.
            parts = (chain(*block.columns) if isinstance(block, Columns) else [block] for block in blocks)
            fits.append(self.fit(title, list(chain(*parts)), remarks))
        return min(fits, key=lambda fit: len(fit.pages))

    def _merit(self, fit: Fit) -> tuple[bool, int, float]:
        return *_outcome(fit), min(fit.size, self.comfortable)

    def _tried(self, title: Spans, blocks: Sequence[Block], remarks: Remarks, is_tight: bool) -> list[Fit]:
        """Each arrangement in turn, until one is comfortable. The size of one that does not fit is 0."""
        tried = []
        for arrangement in arrangements(self._stages, blocks, remarks):
            if fit := self._arranged(arrangement, title, blocks, remarks, is_tight):
                tried.append(fit)
                if fit.size >= self.comfortable and not fit.warnings:
                    break
        return tried

    def _arranged(
        self, arrangement: Arrangement, title: Spans, blocks: Sequence[Block], remarks: Remarks, is_tight: bool
    ) -> Fit | None:
        stage, pair = arrangement
        title, spilled = stage.title.split(title, _LONGEST_COUNT)
        frame = frame_of(stage, remarks, title, is_tight)
        if frame is None:
            return None
        warnings: list[str] = []
        style, area = frame.content_style(stage.style), frame.area
        text_style = measuring_style(style, stage.body.level())
        around = Surroundings(style, stage.body, text_style, area.height, _gutter(stage), self._image, warnings.append)
        pieces = paired_pieces(pair, area.width, around) if pair else pieces_of(blocks, area.width, around)
        if pieces is None:
            return None
        if spilled:
            warnings.append(Notice("The title is too long for its place, so it continues in the body."))
            pieces.insert(0, RunningText([UnsizedParagraph(spilled, "heading")], area.width, text_style, stage.body))

        def fits(size: float) -> bool:
            # Large text that fills the area to the brim looks crowded.
            return stack_heights(pieces, size)[0] <= area.height * (1 if size <= self.comfortable else 0.92)

        sizes = [*self.sizes, style.least] if is_tight else self.sizes
        return Fit(stage, title, frame, [pieces], next(filter(fits, sizes), 0), warnings, pair is not None)

    def _with_remarks_as_text(self, title: Spans, blocks: Sequence[Block], remarks: Remarks, are_too_long: bool) -> Fit:
        """For a slide that has nothing else, and for remarks that would crowd out the rest."""
        lead, takeaway, source = ([Paragraph(text=escape(text_of(text)))] if text else [] for text in remarks)
        if not are_too_long and remarks.source and (lead or takeaway):
            return self.fit(title, [*lead, *takeaway], Remarks(source=remarks.source))
        fit = self.fit(title, [*lead, *blocks, *takeaway, *source], Remarks())
        warning = Notice("The lead, takeaway and source are too long for their places, so they stand in the body.")
        return replace(fit, warnings=[*fit.warnings, warning]) if are_too_long else fit

    def _continued(self, fit: Fit) -> Fit:
        """Over as few pages as stay readable, at the largest size that needs no more, and evenly filled."""
        pieces, height = fit.pages[0], fit.frame.area.height
        size = self.comfortable
        pages = paginate(pieces, size, height)
        if len(pages) <= _MOST_BALANCED:
            for larger in (found for found in self.sizes[1:] if found > size):
                if len(attempt := paginate(pieces, larger, height)) == len(pages):
                    size, pages = larger, attempt
                    break
            if len(pieces) == 1 and isinstance(pieces[0], RunningText | Rows):
                for share in range(96, 50, -4):
                    if len(attempt := paginate(pieces, size, height * share / 100)) > len(pages):
                        break
                    pages = attempt
        return replace(fit, pages=pages, size=size)


def _outcome(fit: Fit) -> tuple[bool, int]:
    """A warning tells of a visual that had to change its form, which is worse than smaller text."""
    return fit.size > 0, -len(fit.warnings)


def _best_outcome(fits: Sequence[Fit]) -> list[tuple[bool, int]]:
    """Empty, and so the least, where there is no fit."""
    return sorted(map(_outcome, fits))[-1:]


def _gutter(stage: LayoutInUse) -> float:
    holders = main_slots(stage.layout.slots)
    own = holders[1].box.x - holders[0].box.right if len(holders) == 2 else 0
    return min(max(own, 20 * stage.style.scale), 0.08 * stage.area.width)
