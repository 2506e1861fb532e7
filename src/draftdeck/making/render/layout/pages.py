"""A whole deck as pages: every slide is fitted first, so that siblings can share their sizes, and then drawn."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from draftdeck.deck import Block, Deck, Diagram, Paragraph, Slide, Span, escape, plain
from draftdeck.limits.pictures import CheckedImage
from draftdeck.making.render.canvas import Canvas, ChartFrame, Drawn, PlacedImage, Shape, TableFrame
from draftdeck.making.render.layout.breaks import Spans, text_of
from draftdeck.making.render.layout.cover_picture import with_picture
from draftdeck.making.render.layout.covers import open_with, with_addressee
from draftdeck.making.render.layout.fitter import Fit, Fitter
from draftdeck.making.render.layout.footers import Footers
from draftdeck.making.render.layout.layout_in_use import LayoutInUse
from draftdeck.making.render.layout.pieces import Visual
from draftdeck.making.render.layout.points import Points, draw_text_alone
from draftdeck.making.render.layout.remarks import Remarks
from draftdeck.making.render.layout.stack import LIFT, Piece, draw_stack
from draftdeck.making.render.layout.tables import Rows
from draftdeck.making.render.layout.text import RunningText
from draftdeck.making.render.model import FinishedSlide, LayoutRole, PlacedShape, SlideLayout
from draftdeck.making.render.style import clean_spans
from draftdeck.making.render.templates.area import main_slots
from draftdeck.making.render.templates.template import LoadedTemplate
from draftdeck.messages import Notice
from draftdeck.text import clean

_TAKES = {TableFrame: ("obj", "tbl"), ChartFrame: ("obj", "chart"), PlacedImage: ("obj", "pic"), Shape: ("obj", "body")}


@dataclass(frozen=True)
class Opener:
    """A cover or a section divider, which takes one page."""

    layout: SlideLayout
    placed: Sequence[PlacedShape]
    section: str | None
    warnings: Sequence[str] = ()


@dataclass(frozen=True)
class Spread:
    """A slide of the deck once it is fitted: an opener, content, or an opener with content that did not fit on it."""

    opener: Opener | None
    fit: Fit | None
    notes: str

    @property
    def pages(self) -> int:
        return bool(self.opener) + (len(self.fit.pages) if self.fit else 0)


class Composer:
    """Lays out one deck on one template."""

    def __init__(
        self, template: LoadedTemplate, deck: Deck, lang: str, image: Callable[[str], CheckedImage | str]
    ) -> None:
        self._roles, self._lang, self._kept = template.roles, lang, template.kept
        footer, date = clean(deck.footer).strip() or template.samples.footer, clean(deck.date).strip()
        content_roles: list[LayoutRole] = [role for role in ("content", "columns", "title-only") if role in self._roles]
        self._footers = {self._roles["section"]: Footers(self._roles["section"], footer, date, improvise=False)}
        self._footers |= {self._roles[role]: Footers(self._roles[role], footer, date, True) for role in content_roles}
        self.stages = {role: self._stage(self._roles[role]) for role in content_roles}
        self._image, self.fitter = image, Fitter(self.stages, image)
        self.warnings = [warning for footers in self._footers.values() for warning in footers.warnings]

    def _stage(self, layout: SlideLayout) -> LayoutInUse:
        footers = self._footers[layout]
        taken = [item.box for item, _ in footers.on(1) if isinstance(item, Shape)]
        return LayoutInUse.of(layout, self._roles["content"], self._lang, footers.area, taken)

    def cover(self, deck: Deck) -> Spread:
        bylines = [spans for text in (deck.author, deck.date) if _shows(spans := clean_spans(escape(text)))]
        layout = self._roles["cover"]
        for_text, picture, warnings = self._cover_picture(deck)
        for_text, addressee, subtitle = with_addressee(for_text, clean_spans(deck.subtitle.replace("｜", "<br>", 1)))
        subtitles = [subtitle] if _shows(subtitle) else []
        placed, title, left_over = open_with(for_text, _title(deck.title), subtitles, bylines)
        opener = Opener(layout, [*placed, *addressee, *picture], None, warnings)
        return Spread(opener, self._overflow(title, left_over, [], Remarks()), deck.notes)

    def _cover_picture(self, deck: Deck) -> tuple[SlideLayout, list[PlacedShape], list[str]]:
        """The cover's layout as the picture leaves it for the text, the picture, and any warning."""
        layout = self._roles["cover"]
        if not deck.image:
            return layout, [], []
        if not isinstance(image := self._image(deck.image), CheckedImage):
            return layout, [], [Notice("{message} The cover has no picture.", message=image)]
        if placed := with_picture(layout, image, plain(deck.title)):
            return *placed, []
        return layout, [], [Notice("The template's cover has no room for the picture {name}.", name=deck.image[:80])]

    def spread(self, slide: Slide, stand_in: Spans, section_number: int | None = None) -> Spread:
        """`stand_in` is the title for a slide that has none."""
        title, remarks = _title(slide.title) or stand_in, Remarks.of(slide, self._lang)
        if slide.kind == "content" and (fit := self.fitter.fit(title, slide.blocks, remarks)).pages[0]:
            return Spread(None, fit, slide.notes)
        # A slide with only a title, such as "Questions?", looks best as a divider.
        layout, blocks = self._roles["section"], slide.blocks if slide.kind == "section" else []
        leads = [clean_spans(block.text) for block in blocks[:1] if isinstance(block, Paragraph)]
        subtitles = list(filter(_shows, [remarks.lead, *leads]))
        placed, shown, left_over = open_with(layout, title, subtitles, number=section_number)
        opener = Opener(layout, placed, text_of(title) if slide.kind == "section" else None)
        rest = self._overflow(shown, left_over, blocks[len(leads) :], remarks._replace(lead=()))
        return Spread(opener, rest, slide.notes)

    def pages(self, spreads: Sequence[Spread], warn: Callable[[int, str], None]) -> Iterator[FinishedSlide]:
        """`warn` takes a page's number and what the user should know of it."""
        fits = [spread.fit for spread in spreads if spread.fit]
        title_size, body_size = self._shared_sizes(fits)
        number = self._kept
        for spread in spreads:
            notes = spread.notes
            if opener := spread.opener:
                number += 1
                for warning in opener.warnings:
                    warn(number, warning)
                footers = self._footers.get(opener.layout) if number > self._kept + 1 or opener.section else None
                placed = [*opener.placed, *(footers.on(number) if footers else ())]
                yield FinishedSlide(
                    opener.layout, replace(opener.layout.style, lang=self._lang), placed, notes, opener.section
                )
                notes = ""
            if not (fit := spread.fit):
                continue
            for index, pieces in enumerate(fit.pages):
                number += 1
                stage, canvas = fit.stage, Canvas(fit.frame.content_style(fit.stage.style))
                self._draw(fit, pieces, min(fit.size, body_size), canvas)
                for warning in (*(() if index else fit.warnings), *canvas.warnings):
                    warn(number, warning)
                count = (Span(f" ({index + 1}/{len(fit.pages)})"),) if len(fit.pages) > 1 else ()
                _, title = stage.title.place([fit.title + count], title_size)
                before, after = fit.frame.on_page(index, len(fit.pages))
                content = _in_placeholders(canvas.drawn, stage.layout)
                placed = [title, *before, *content, *after, *self._footers[stage.layout].on(number)]
                yield FinishedSlide(stage.layout, stage.style, placed, notes)
                notes = ""

    def _overflow(self, title: Spans, texts: Sequence[Spans], blocks: Sequence[Block], remarks: Remarks) -> Fit | None:
        if not (texts or blocks or any(remarks)):
            return None
        fit = self.fitter.fit(title, [*(Paragraph(text=escape(text_of(text))) for text in texts), *blocks], remarks)
        moved = [Notice("Text that has no room on the slide before it stands here.")] if texts else []
        return replace(fit, warnings=[*moved, *fit.warnings]) if fit.pages[0] else None

    def _shared_sizes(self, fits: Sequence[Fit]) -> tuple[float, float]:
        """The title and body sizes that most slides can keep. One crowded slide shrinks the others only so far."""
        content = self.stages["content"]
        titles = (fit.stage.title.size_for([fit.title]) or 0 for fit in fits)
        title = max(min(titles, default=0), min(round(0.84 * content.title.sizes[0]), content.style.points(24)))
        texts = (fit.size for fit in fits if all(isinstance(piece, RunningText) for piece in fit.pages[0]))
        body = max(min(texts, default=self.fitter.sizes[0]), content.style.size)
        return title, min(body, max(title - 2, self.fitter.comfortable))

    @staticmethod
    def _draw(fit: Fit, pieces: Sequence[Piece], size: float, canvas: Canvas) -> None:
        area, single = fit.frame.area, len(fit.pages) == 1
        # Text must not speak louder than a lead, a takeaway or the figures above it.
        is_table = all(isinstance(piece, Rows) for piece in pieces)  # whose type is a step smaller already
        if (
            (fit.frame.lead and not is_table)
            or fit.frame.takeaway
            or any(isinstance(piece, Visual) for piece in pieces)
        ):
            size = min(size, canvas.style.size)
        if len(pieces) == 1 and isinstance(text := pieces[0], RunningText) and text.look == "plain":
            if single:
                draw_text_alone(text, area, size, canvas)
            else:
                text.draw(area, size, canvas)
        elif single:
            # A table belongs to the lead above it, and must not drift away.
            lift = 0.5 if fit.frame.takeaway else 0.6 * LIFT if fit.frame.lead and is_table else LIFT
            draw_stack([_among(piece, pieces[:index]) for index, piece in enumerate(pieces)], area, size, canvas, lift)
        else:
            draw_stack(pieces, area, size, canvas)


def _among(piece: Piece, before: Sequence[Piece]) -> Piece:
    """As it is drawn after the pieces before it."""
    if isinstance(piece, RunningText) and Points.suit(piece, follows_exhibit=bool(before)):
        return Points(piece, shares_slide=True)
    match piece, before:
        case Rows(), [Visual(block=Diagram(kind="cards"))]:
            return replace(piece, is_quiet=True)
    return piece


def _title(rich: str) -> Spans:
    """A title's runs, with no blank lines."""
    spans = tuple(span._replace(text=re.sub(r"\s*\n\s*", "\n", span.text)) for span in clean_spans(rich.strip()))
    return spans if _shows(spans) else ()


def _shows(spans: Spans) -> bool:
    return bool(text_of(spans).strip())


def _in_placeholders(drawn: Sequence[Drawn], layout: SlideLayout) -> list[PlacedShape]:
    """Gives the layout's placeholders to the content that they can hold: the larger texts first, each the nearest."""
    free = main_slots(layout.slots)
    content = [
        (index, item)
        for index, item in enumerate(drawn)
        if isinstance(item, TableFrame | ChartFrame | PlacedImage) or (isinstance(item, Shape) and item.body)
    ]

    def claim(entry: tuple[int, Shape | TableFrame | ChartFrame | PlacedImage]) -> tuple[bool, float]:
        item = entry[1]
        return not (isinstance(item, Shape) and any(para.bullet for para in item.paras)), -item.box.area

    slots = {}
    for index, item in sorted(content, key=claim):
        if suitable := [slot for slot in free if slot.kind in _TAKES[type(item)]]:
            middle = item.box.x + item.box.width / 2
            slots[index] = min(suitable, key=lambda slot: abs(slot.box.x + slot.box.width / 2 - middle))
            free = [slot for slot in free if slot.index != slots[index].index]
    return [(item, slots.get(index)) for index, item in enumerate(drawn)]
