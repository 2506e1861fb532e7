"""Reports all that a refresh left as it was, and marks on its slide what must not be presented unchecked."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from draftdeck.making.editing import EditedShape, Frame
from draftdeck.making.refresh.linking.stretches import is_a_whole_period
from draftdeck.making.refresh.report import Left, LeftKind, Report, quoted
from draftdeck.making.refresh.slides.cues import words_of
from draftdeck.making.refresh.slides.figures import MARKS, figures_in, without_marks
from draftdeck.making.refresh.slides.pages import (
    REMARK_NAME,
    Page,
    Wording,
    is_in_japanese,
    sentence_at,
    sentence_spans,
)
from draftdeck.making.refresh.updating.claims import Suspect
from draftdeck.making.refresh.updating.grid_updates import GridUpdate, with_figures
from draftdeck.making.refresh.updating.moves import Renaming, Step
from draftdeck.messages import Notice, translated

_MOST_NAMED = 4
_REMARK_HEIGHT = 280_000
_LARGE_PICTURE = 0.1
_BITS_OF_A_COUNT = 6.5
_ITS_OWN_PERIOD = Notice("it may tell of that very period")
_UNSPELLABLE = Notice("its new name cannot be spelled in the same way")
_OBJECTS = {
    "chartex": Notice("it is one of the newer kinds of chart, such as a waterfall, whose data we cannot change"),
    "object": Notice("it is an embedded object"),
    "add-in": Notice("it belongs to another add-in"),
    "picture": Notice("it is a picture. Replace it if it shows figures"),
}


class Leftovers:
    """`has_earlier_data` says whether the figures were looked for in it."""

    def __init__(self, page: Page, step: Step, report: Report, *, has_earlier_data: bool, is_moving: bool) -> None:
        self.page, self.step, self.report, self.is_moving = page, step, report, is_moving
        self.is_renewed = page.is_changed or any(one.moved for one in page.wordings)
        self.no_link = (
            Notice("no cell or sum of the earlier data was found to be its source")
            if has_earlier_data
            else Notice("it has no link to the data, or was changed by hand")
        )
        self._language = "ja" if is_in_japanese("".join(one.was for one in page.wordings)) else "en"
        self._mark = MARKS[self._language == "ja"]

    def of_claims(self, suspects: Sequence[Suspect]) -> None:
        for suspect in sorted(dict.fromkeys(suspects), key=lambda one: -one.sentence):
            spans = sentence_spans(text := suspect.wording.text)
            start, end = spans[min(suspect.sentence, len(spans) - 1)]
            self._leave("claim", f'"{quoted(without_marks(text[start:end]))}"', "", suspect.reason, is_marked=True)
            self._put_mark(suspect.wording, start)

    def of_words(self, read: Collection[Wording]) -> None:
        """A model has `read` some paragraphs with their new figures, and found nothing wrong in them."""
        for wording in self.page.wordings:
            if wording.is_rewritten:
                continue
            if any(mark in wording.was for mark in MARKS):
                self._leave(
                    "claim",
                    f'"{quoted(without_marks(wording.text))}"',
                    "",
                    Notice("an earlier refresh marked it"),
                    is_marked=True,
                )
            self._figures(wording, is_read=wording in read)
            self._periods(wording)

    def of_exhibits(self, updates: Sequence[GridUpdate]) -> None:
        for update in updates:
            stale, left = update.cells.stale, update.cells.left
            is_marked = stale and (self.is_renewed or not update.new or (self.is_moving and not update.is_current))
            if is_marked:
                self._remark(update.exhibit.shape, stale if update.is_current else [])
            self.report.left += left if is_marked else (replace(one, is_marked=False) for one in left)
        for exhibit in (one for one in self.page.exhibits if not one.link and not one.before):
            chart = exhibit.shape.chart
            reason, is_stale = (chart and chart.refusal) or self.no_link, exhibit.was_linked and self.is_moving
            self._leave_shape(exhibit.shape, with_figures(exhibit), reason, is_stale=is_stale)

    def of_objects(self) -> None:
        """An add-in's chart is many loose shapes, which are named as one."""
        seen = {one.shape for one in self.page.exhibits}
        add_ins = [one for one in self.page.slide.shapes if one.kind == "add-in"]
        for shape in (one for one in self.page.slide.shapes if one not in seen and one not in add_ins[1:]):
            if reason := self._why_not(shape):
                words = " ".join(own.text for one in add_ins if shape in add_ins for own in one.paragraphs).strip()
                self._leave_shape(shape, f'"{shape.plain_name}"' + (f" ({quoted(words)})" if words else ""), reason)

    def _leave_shape(self, shape: EditedShape, name: str, reason: str, *, is_stale: bool = False) -> None:
        is_marked = (self.is_renewed or is_stale) and shape.kind != "picture"
        self._leave("object", name, "", reason, is_marked=is_marked)
        if is_marked:
            self._remark(shape, [])

    def _why_not(self, shape: EditedShape) -> str:
        if shape.chart:
            return shape.chart.refusal or self.no_link
        frame, page = shape.frame, self.page.slide.deck.page
        is_small = not frame or frame.width * frame.height < _LARGE_PICTURE * page.width * page.height
        return "" if shape.kind == "picture" and (is_small or self.page.number == 1) else _OBJECTS.get(shape.kind, "")

    def _figures(self, wording: Wording, *, is_read: bool) -> None:
        changed = {
            one.sentence for one in wording.outcomes.values() if one.new not in (None, one.old.value)
        } | wording.moved
        now = figures_in(wording.text, self.page.habits)
        where = quoted(self.page.where(wording))
        for index, figure in reversed(list(enumerate(wording.figures))):
            if index in wording.outcomes and wording.outcomes[index].new is not None:
                continue
            is_data = index in wording.reasons and (self.is_renewed or (self.is_moving and index in wording.rules))
            # Beside a new figure or a new period's name, an old figure would pass for new.
            is_exposed = sentence_at(wording.was, figure.start) in changed and not (
                is_read or index in wording.dismissed
            )
            is_exposed |= self._is_of_the_period(wording, figure.clause) and not (is_read or index in wording.dismissed)
            is_fixed = (figure.bits < _BITS_OF_A_COUNT and not figure.unit) or "unmeasured" in words_of(
                figure.clause
            ).cues
            is_marked = (is_data or (is_exposed and not is_fixed)) and len(now) == len(wording.figures)
            self._leave("figure", figure.text, where, wording.reasons.get(index, self.no_link), is_marked=is_marked)
            if is_marked:
                self._put_mark(wording, now[index].start)

    def _is_of_the_period(self, wording: Wording, clause: str) -> bool:
        """Whether a figure on a slide that has moved on stands alone on a tile, or compares two times."""
        is_on_a_tile = self.page.where(wording) != wording.was and not wording.cell
        is_relative = not words_of(clause).cues.isdisjoint({"previous", "last year", "to date"})
        return self.is_moving and self.page.is_changed and (is_on_a_tile or is_relative)

    def _periods(self, wording: Wording) -> None:
        if not (periods := words_of(wording.was).periods):
            return
        is_title, where = wording.shape is self.page.title_shape, quoted(wording.was)
        if is_title and self.page.is_changed and self.step.is_undated:
            reason = Notice("nothing in the new data says which period it is for")
            self._leave("period", periods[0].text, where, reason, is_marked=True)
            self._put_mark(wording, 0)
        for found, name in Renaming(self.step).add(()).names(wording.was):
            if not name or sentence_at(wording.was, found.start) not in wording.moved:
                is_marked = not name and (is_title or bool(wording.outcomes)) and self.page.is_changed
                self._leave("period", found.text, where, _ITS_OWN_PERIOD if name else _UNSPELLABLE, is_marked=is_marked)
                if is_marked:
                    self._put_mark(wording, 0)
        for found in periods if self.page.number == 1 and self.is_moving else ():
            if not is_a_whole_period(found.period, self.step.old):
                self._leave("period", found.text, where, Notice("it is a date, such as that of the meeting"))

    def _leave(self, kind: LeftKind, text: str, where: str, reason: str, *, is_marked: bool = False) -> None:
        self.report.left.append(Left(self.page.number, kind, text, where, reason, is_marked))

    def _put_mark(self, wording: Wording, place: int) -> None:
        text = wording.text
        if not any(text.startswith(mark, place) or text.endswith(mark, 0, place) for mark in MARKS):
            for paragraph in wording.paragraphs:
                paragraph.insert_mark(place, self._mark)

    def _remark(self, shape: EditedShape, labels: list[str]) -> None:
        names = list(dict.fromkeys(labels))
        listed = "; ".join(names[:_MOST_NAMED]) + ("…" if len(names) > _MOST_NAMED else "")
        words = Notice("Not updated: {names}", names=listed) if names else Notice("Not updated")
        text, slide = self._mark + translated(words, self._language), self.page.slide
        frame = shape.frame if shape.frame and shape.frame.width > 8 * _REMARK_HEIGHT else slide.deck.page
        over = Frame(frame.x, max(0, frame.y - _REMARK_HEIGHT), frame.width, _REMARK_HEIGHT)
        for earlier in (one for one in slide.shapes if one.name == REMARK_NAME and one.frame):
            if earlier.frame and abs(earlier.frame.right - over.right) + abs(earlier.frame.y - over.y) < _REMARK_HEIGHT:
                earlier.paragraphs[0].rewrite(text)
                return
        slide.add_remark(REMARK_NAME, text, over)
