"""Fits longer text. A box with no outline or fill first takes the free room beside it, and then the type shrinks.

Widths are estimates, so text may always take as much room as it took before.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from draftdeck.making.editing import EditedShape, Frame
from draftdeck.making.editing.markup import Element, find, first, insert_before, local_name, made, remove
from draftdeck.making.editing.slides import frame_of
from draftdeck.making.revising.free_room import FreeRoom, resized
from draftdeck.making.revising.lines import SlideLines
from draftdeck.making.revising.table_fit import TableFit
from draftdeck.making.revising.text_areas import Replacements, TextArea, number_in, scales_for

_INSETS = {"lIns": "91440", "rIns": "91440", "tIns": "45720", "bIns": "45720"}
# The share of each side that text has in a round or pointed shape, and how much of its height a point takes.
_INNER = {"ellipse": 0.72, "diamond": 0.55, "flowChartDecision": 0.55, "triangle": 0.5, "hexagon": 0.75}
_POINTS = {"chevron": 1.0, "homePlate": 0.25, "rightArrow": 0.25}
_IS_SEEN = (
    "p:spPr[a:solidFill or a:gradFill or a:blipFill or a:pattFill or a:ln/a:solidFill or a:xfrm/@rot != 0]"
    "|self::*[p:style/a:fillRef/@idx > 0][not(p:spPr/a:noFill)]"
)
_UNLIMITED = float("inf")
# For a viewer that lacks the font, and sets a wider one.
_SPARE = 1.25


class BoxFit:
    """The text of a shape, or of one box in SmartArt."""

    def __init__(self, shape: EditedShape, body: Element, frame: Frame) -> None:
        self.shape, self.area, self._frame = shape, TextArea.of(shape, body), frame
        self._settings = [*find(body, "a:bodyPr"), *(one for own in shape.ancestors for one in find(own, "*/a:bodyPr"))]
        fits = (one for own in self._settings for one in find(own, "a:noAutofit|a:normAutofit|a:spAutoFit"))
        autofit = next(fits, made("<a:noAutofit/>"))
        self._shrinks_itself = local_name(autofit) == "normAutofit"
        self._follows_text = local_name(autofit) == "spAutoFit"
        self._shown = (number_in(autofit.get("fontScale", "100000")) / 100_000) or 1
        self._wraps = self._setting("wrap", "square") != "none"
        self._is_upright = self._setting("vert", "horz") != "horz"
        self._columns = max(1, number_in(self._setting("numCol", "1")))
        self._text = self.text
        self._before = self.area.extent(self._inner(frame)[0] if self._wraps else _UNLIMITED, self._shown, {})
        self.peers = (round(frame.width, -4), round(frame.height, -4), max(self.area.sizes))
        """Equal for boxes that must keep looking alike."""

    @property
    def text(self) -> str:
        return "\n".join("".join(find(one, "*/a:t/text()")) for one in find(self.area.body, "a:p"))

    @property
    def is_changed(self) -> bool:
        return self.text != self._text

    def holds(self, paragraph: Element) -> bool:
        return paragraph.getparent() is self.area.body

    def scale(self, new: Replacements) -> float | None:
        """Returns by how much its type must change. None if the smallest does not fit."""
        return next((one for one in self.scales if self._fits(self._largest, one, new)), None)

    @cached_property
    def scales(self) -> list[float]:
        larger = [1 / self._shown] if self._shown < 1 else []
        return larger + scales_for(max(self.area.sizes) * self._shown)

    def apply(self, scale: float) -> None:
        if self._shrinks_itself and scale != 1:
            settings = first(self.area.body, "a:bodyPr")
            for old in find(settings, "a:normAutofit"):
                remove(old)
            share = min(100_000, round(scale * self._shown * 100) * 1000)
            insert_before(
                settings, made(f'<a:normAutofit fontScale="{share}"/>'), ("scene3d", "sp3d", "flatTx", "extLst")
            )
        if self._may_grow and (self._follows_text or not self._before.wraps or not self._fits(self._frame, scale, {})):
            self._grow(scale)
        if not self._shrinks_itself and scale != 1:
            self.area.resize(scale)

    def _setting(self, name: str, usual: str) -> str:
        return next((value for one in self._settings if (value := one.get(name))), usual)

    def _inner(self, frame: Frame) -> tuple[float, float]:
        """The length of a line, and the room for lines."""
        outline = first(self.area.body, "../p:spPr/a:prstGeom/@prst", "")
        left, right, top, bottom = (number_in(self._setting(name, usual)) for name, usual in _INSETS.items())
        width = frame.width * _INNER.get(outline, 1) - _POINTS.get(outline, 0) * min(frame.height, frame.width / 2)
        width, height = width - left - right, frame.height * _INNER.get(outline, 1) - top - bottom
        width, height = (height, width) if self._is_upright else (width, height)
        return width / self._columns, height * self._columns

    def _fits(self, frame: Frame, scale: float, new: Replacements) -> bool:
        (width, height), before = self._inner(frame), self._before
        extent = self.area.extent(width if self._wraps else _UNLIMITED, scale * self._shown, new)
        is_too_wide = extent.word > max(width, before.word) if self._wraps else extent.line > max(width, before.line)
        return not is_too_wide and extent.height <= max(height - self._covered, before.height + 1)

    @cached_property
    def _covered(self) -> float:
        is_from_the_top = self.shape.kind == "text" and self._setting("anchor", "t") == "t" and not self._is_upright
        return self._room.covered(self._frame) if is_from_the_top else 0

    @cached_property
    def _alignment(self) -> str:
        """A label that was centred by moving its tight box must stay in the middle."""
        is_tight = self._inner(self._frame)[0] < 1.5 * self._before.line and len(find(self.area.body, "a:p")) == 1
        is_centred = is_tight and not self._before.wraps and self._room.is_centred(self._frame)
        return "ctr" if is_centred else self.area.alignment

    @property
    def _may_grow(self) -> bool:
        shape = self.shape
        is_free = shape.kind == "text" and not (shape.placeholder or self._is_upright)
        return is_free and bool(find(shape.element, "p:spPr/a:xfrm")) and not find(shape.element, _IS_SEEN)

    @cached_property
    def _room(self) -> FreeRoom:
        return FreeRoom(self.shape)

    @cached_property
    def _largest(self) -> Frame:
        """A column of text keeps its width, and a label does not."""
        if not self._may_grow:
            return self._frame
        frame = self._frame if self._before.wraps else self._room.wider(self._frame, self._alignment)
        return self._room.taller(frame, self._setting("anchor", "t"))

    def _grow(self, scale: float) -> None:
        frame, (width, height) = self._frame, self._inner(self._frame)
        line = self.area.extent(_UNLIMITED, scale * self._shown, {}).line
        if not self._wraps:
            # LibreOffice centres such a line in whatever width is left over.
            wanted = line - self._before.line if self._follows_text else max(0, line - width)
        elif line <= self._before.line or (self._before.wraps and self._fits(frame, scale, {})):
            wanted = 0
        else:
            wanted = max(0, line * _SPARE - width)
        wider = min(self._largest.width - frame.width, max(wanted, -width))
        needed = self.area.extent(width + wider if self._wraps else _UNLIMITED, scale * self._shown, {}).height
        taller = min(self._largest.height - frame.height, max(0, needed - max(height, self._before.height)))
        new = resized(frame, frame.width + wider, frame.height + taller, self._alignment, self._setting("anchor", "t"))
        if wider and self._alignment != self.area.alignment:
            self.area.align(self._alignment)
        place = first(self.shape.element, "p:spPr/a:xfrm")
        own = frame_of(place)
        # A group has a scale of its own.
        across, down = own.width / (frame.width or 1), own.height / (frame.height or 1)
        corner = {"x": own.x + (new.x - frame.x) * across, "y": own.y + (new.y - frame.y) * down}
        for child, values in zip(place, (corner, {"cx": new.width * across, "cy": new.height * down}), strict=False):
            child.attrib.update({name: f"{value:.0f}" for name, value in values.items()})


type Fit = BoxFit | TableFit


def fits_of(slide: SlideLines) -> list[Fit]:
    """Call it before the text changes."""
    return [fit for shape in slide.shapes for fit in _fits(shape)]


def fit_text(fits: Sequence[Fit]) -> list[Fit]:
    """Fits all that has changed, and returns what is too long even at its smallest."""
    changed = [fit for fit in fits if fit.is_changed and fit.shape in fit.shape.slide.shapes]
    scales = {fit: fit.scale({}) for fit in changed}
    peers = defaultdict[object, list[float]](list)
    for fit, scale in scales.items():
        peers[fit.peers].append(scale or fit.scales[-1])
    for fit in changed:
        fit.apply(min(peers[fit.peers]))
    return [fit for fit, scale in scales.items() if scale is None]


def _fits(shape: EditedShape) -> Iterator[Fit]:
    if shape.kind == "text" and shape.frame and find(shape.element, "p:txBody/a:bodyPr"):
        yield BoxFit(shape, first(shape.element, "p:txBody"), shape.frame)
    elif shape.table and shape.frame:
        yield TableFit(shape, shape.frame)
    elif shape.kind == "smartart":
        for body in dict.fromkeys(first(one.element, "..") for one in shape.paragraphs):
            for place in find(body, "self::*[a:bodyPr]/../*[local-name()='txXfrm']|../*/a:xfrm")[-1:]:
                yield BoxFit(shape, body, frame_of(place))
