"""One slide of a deck made from documents: what to ask for it, and what to do with the answer."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePath

from draftdeck.deck import Block, Chart, Image, Slide, escape
from draftdeck.sources import Picture, SourceTable
from draftdeck.text.measures import ems, estimate_tokens
from draftdeck.text.mentions import figures
from draftdeck.writer.calls import Attempt, Question
from draftdeck.writer.citations import citation
from draftdeck.writer.phrases import phrases
from draftdeck.writer.quick import charts, tables
from draftdeck.writer.quick.checks import Evidence
from draftdeck.writer.quick.layout import lay_out
from draftdeck.writer.quick.material import SHORT_PASSAGE_EMS, Material
from draftdeck.writer.quick.questions import Passages, condensing
from draftdeck.writer.quick.salience import Sentence, best, standouts, verdict
from draftdeck.writer.quick.shares import breakdown
from draftdeck.writer.quick.titles import with_point, without_numbering
from draftdeck.writer.quick.words import as_line, terms
from draftdeck.writer.result import Author, WrittenSlide
from draftdeck.writer.room import Room

_LEAST_TITLE_EMS = 40
_MOST_POINTS = 5
_MOST_POINTS_BESIDE_EXHIBIT = 3
_MOST_HEADINGS_NAMED = 3
_TWO_STATEMENTS = re.compile(r"^([^,]{16,}), and ([^,]{16,})$")


@dataclass(frozen=True)
class DeckContext:
    """What all slides of one deck share."""

    title: str
    focus: str
    language: str
    translated: bool
    source_tokens: int
    """How much of the source one call may read."""
    room: Room


@dataclass(frozen=True)
class SourceSlide:
    material: Material
    context: DeckContext

    @cached_property
    def excerpt(self) -> list[Sentence]:
        """The sentences that the slide cites: all of its material, or as many of the best as one call can read."""
        return best(self.material.sentences, self.context.source_tokens, estimate_tokens)

    @cached_property
    def heading(self) -> str:
        names = list(map(without_numbering, self.material.headings))
        joined = phrases(self.context.language).joint.join(names[:_MOST_HEADINGS_NAMED])
        if len(names) > _MOST_HEADINGS_NAMED or ems(joined) > self.context.room.title_ems:
            return f"{names[0]} – {names[-1]}" if len(names) > 1 else joined
        return joined

    @cached_property
    def question(self) -> Question | None:
        """None where the source needs no rewriting."""
        context, texts = self.context, [sentence.text for sentence in self.excerpt]
        is_short = len(texts) <= 2 and sum(map(ems, texts)) <= SHORT_PASSAGE_EMS
        if not self._prose or (is_short and not context.translated):
            return None
        headings = dict.fromkeys(heading for sentence in self.excerpt for heading in sentence.place.headings)
        around = "\n".join([context.title, context.focus, self.heading, *headings])
        evidence = Evidence(texts, around, context.language, context.translated)
        passages = Passages(self.heading, [sentence.text for sentence in self._body], evidence, context.focus)
        return condensing(passages, self._most_points, None if self._states_its_point else self._title_ems)

    def finish(self, attempt: Attempt | None, previous: Slide | None) -> WrittenSlide:
        """Returns what of the model's slide passed its checks, and for the rest the source's own words."""
        sound, room, warnings = attempt.sound if attempt else {}, self.context.room, []
        author: Author = "source" if attempt is None else "model" if "points" in sound else "fallback"
        title, points = self._own_title(), self._own_points()
        if author == "model":
            points = self._with_what_was_missed([as_line(point) for point in sound["points"]])
            title = as_line(sound["title"]) if "title" in sound else title
        if attempt and author == "fallback":
            warnings.append(f"uses the source's own words, as the model's text was not usable: {attempt.fault}.")
        elif attempt and attempt.faults:
            warnings.append(f"has its title or notes from the source, as the model's were not usable: {attempt.fault}.")

        slide = Slide(title=escape(title), notes=self._notes(sound.get("notes", "")))
        slide = slide.model_copy(update={"blocks": self._exhibit_beside(slide, points, warnings)})
        slide, left_out = lay_out(slide, points, room, heading=self.heading, previous=previous)
        label = "" if self.context.translated else self.heading
        if room.fits(pointed := with_point(slide, label, self.context.language, self._title_ems)):
            slide = pointed
        if left_out:
            warnings.append(f"{left_out} of its points did not fit the template; their source is in the notes.")
        if omitted := len(self.material.exhibits[1:]):
            warnings.append(f"had no room for {omitted} more of the source's tables or pictures. Ask for more slides.")
        images = {self._exhibit.name: self._exhibit.data} if isinstance(self._exhibit, Picture) else {}
        return WrittenSlide(slide, author, warnings, images)

    @cached_property
    def _exhibit(self) -> SourceTable | Picture | None:
        # Figures say more than a picture, which may be a logo.
        return min(self.material.exhibits, key=lambda exhibit: isinstance(exhibit, Picture), default=None)

    @cached_property
    def _breakdown(self) -> tuple[Sentence, Chart] | None:
        """A sentence that is shown as a chart, where the slide has nothing else to show."""
        for sentence in () if self._exhibit or self.context.translated else self.excerpt:
            table = breakdown(sentence, self.context.language)
            if table and (chart := self._fitting_chart(table)):
                return sentence, chart
        return None

    @cached_property
    def _prose(self) -> list[Sentence]:
        return [sentence for sentence in self.excerpt if not self._breakdown or sentence is not self._breakdown[0]]

    @cached_property
    def _verdict(self) -> Sentence | None:
        """A recommendation that can serve as the title."""
        is_free = not (self._exhibit or self._breakdown or self.context.translated)
        found = verdict(self._prose) if is_free and len(self._prose) >= 3 else None
        return found if found and ems(found.text) <= self._title_ems else None

    @cached_property
    def _body(self) -> list[Sentence]:
        """The sentences that the points stand for: all that neither a chart nor the title shows."""
        return [sentence for sentence in self._prose if sentence is not self._verdict]

    @cached_property
    def _chart(self) -> Chart | None:
        if isinstance(self._exhibit, SourceTable) and not self.material.is_page:
            return self._fitting_chart(self._exhibit)
        return self._breakdown[1] if self._breakdown else None

    def _fitting_chart(self, table: SourceTable) -> Chart | None:
        chart = charts.as_chart(table)
        return chart if chart and self.context.room.fits(Slide(title="-", blocks=[chart])) else None

    @property
    def _states_its_point(self) -> bool:
        """No title of the model's is better than the source's recommendation, or the figures that it has not seen."""
        return bool(self._verdict or self._breakdown)

    @property
    def _title_ems(self) -> float:
        return max(_LEAST_TITLE_EMS, self.context.room.title_ems)

    @property
    def _most_points(self) -> int:
        most = _MOST_POINTS_BESIDE_EXHIBIT if self._exhibit or self._breakdown else _MOST_POINTS
        return max(2, min(most, self.context.room.lines))

    def _own_title(self) -> str:
        found = charts.headline(self._chart, self.context.language) if self._chart else ""
        if found and ems(found) <= self._title_ems and (self._breakdown or not self.question):
            return found
        if self._verdict:
            return as_line(self._verdict.text)
        caption = self._exhibit.caption if isinstance(self._exhibit, SourceTable) and not self.question else ""
        untitled = PurePath(self._exhibit.place.file).stem if self._exhibit else phrases(self.context.language).overview
        return without_numbering(caption) or self.heading or untitled

    def _own_points(self) -> list[str]:
        lines = [as_line(sentence.text) for sentence in best(self._body, self._most_points, lambda _: 1)]
        two = _TWO_STATEMENTS.match(lines[0]) if len(lines) == 1 else None
        return [as_line(part) for part in two.groups()] if two else lines

    def _with_what_was_missed(self, points: list[str]) -> list[str]:
        """Adds, in the source's words, a sentence that the model passed over: a condition, or a key fact deep in."""
        if self.context.translated:
            return points
        said, amounts = terms(" ".join(points)), figures(" ".join(points))

        def gaps(sentence: Sentence) -> tuple[bool, bool]:
            own = terms(sentence.text)
            return bool(figures(sentence.text) - amounts), 2 * len(own & said) < len(own)

        def is_condensed(sentence: Sentence) -> bool:
            return any(2 * len(own & terms(sentence.text)) > len(own) > 3 for own in map(terms, points))

        first = [one for one in standouts(self.material.sentences) if one in self._body and any(gaps(one))]
        is_brief = len(self.material.sentences) <= self._most_points
        last = [one for one in self._body if is_brief and all(gaps(one)) and not is_condensed(one)]
        own = [point for point in points if not self._is_remnant(point, [*first, *last])] or points
        whole = [*(as_line(one.text) for one in first), *own, *(as_line(one.text) for one in last)]
        return whole[: self._most_points]

    def _is_remnant(self, point: str, restored: list[Sentence]) -> bool:
        """Whether a point would only repeat a part of a sentence that is put back."""
        words = terms(point)
        origin = max(self._body, key=lambda sentence: len(words & terms(sentence.text)))
        is_part = 2 * len(words & terms(origin.text)) >= len(words) > 0 and figures(point) <= figures(origin.text)
        return is_part and origin in restored

    def _exhibit_beside(self, slide: Slide, points: list[str], warnings: list[str]) -> list[Block]:
        """Returns the blocks of the slide's chart, table or picture, cut to what fits beside the points."""
        exhibit = self._exhibit
        if isinstance(exhibit, Picture):
            return [Image(path=exhibit.name, alt=exhibit.alt or self.heading)]
        if self._chart:
            return [self._chart]
        if exhibit is None:
            return []
        beside, _ = lay_out(slide, points, self.context.room, visual="bullets")
        blocks, shown = tables.table_blocks(exhibit, beside, self.context.room, self.context.language)
        if shown != exhibit:
            warnings.append(
                f"shows {len(shown.rows)} of {len(exhibit.rows)} rows and {len(shown.header)} of "
                f"{len(exhibit.header)} columns of a table in {exhibit.place.file}."
            )
        return blocks

    def _notes(self, translation: str) -> str:
        exhibit = self._exhibit
        lines = [translation] if translation else [sentence.text for sentence in self.excerpt]
        if isinstance(exhibit, SourceTable):
            lines.append(exhibit.caption)
            # Totals, remarks and series that the chart leaves out stay at hand.
            if self._chart and len(self._chart.rows) * len(self._chart.header) < len(exhibit.rows) * len(
                exhibit.header
            ):
                lines.append(tables.as_text(exhibit))
        cited = [part.place for part in (*self.excerpt, exhibit) if part]
        return "\n".join([*filter(None, lines), "", citation(cited, self.context.language)]).strip()
