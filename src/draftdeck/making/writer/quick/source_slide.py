"""One slide of a deck made from documents: what to ask for it, and what to do with the answer."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import PurePath

from draftdeck.deck import Block, Image, Slide, escape
from draftdeck.making.llm.questions import Question
from draftdeck.making.sources import Picture, SourceTable
from draftdeck.making.writer.assignment import Assignment
from draftdeck.making.writer.calls import Attempt
from draftdeck.making.writer.citations import citation
from draftdeck.making.writer.phrases import phrases
from draftdeck.making.writer.plan import CHARTS
from draftdeck.making.writer.quick import tables
from draftdeck.making.writer.quick.charts import TableChart, as_chart, unnamed_totals
from draftdeck.making.writer.quick.checks import Evidence, point_faults
from draftdeck.making.writer.quick.layout import lay_out
from draftdeck.making.writer.quick.material import SHORT_PASSAGE_EMS, Material
from draftdeck.making.writer.quick.points import mended, with_omissions
from draftdeck.making.writer.quick.questions import Passages, condensing
from draftdeck.making.writer.quick.salience import Sentence, best, verdict
from draftdeck.making.writer.quick.shares import breakdown
from draftdeck.making.writer.quick.titles import led, statements, without_numbering
from draftdeck.making.writer.quick.visuals import as_bullets
from draftdeck.making.writer.quick.words import as_line, as_point
from draftdeck.making.writer.result import Author, WrittenSlide
from draftdeck.making.writer.room import Room
from draftdeck.messages import Notice
from draftdeck.text import find_quantities
from draftdeck.text.measures import ems, most_tokens

# The rest of a context goes to the instruction, a correction and the answer.
_SHARE_OF_CONTEXT_FOR_SOURCE = 5
_MOST_SOURCE_TOKENS = 6000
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
    source_language: str
    translated: bool
    source_tokens: int
    """How much of the source one call may read."""
    room: Room

    @staticmethod
    def of(assignment: Assignment, title: str) -> "DeckContext":
        return DeckContext(
            title=title,
            focus=assignment.topic,
            language=assignment.language,
            source_language=assignment.source_language,
            translated=assignment.is_translated,
            source_tokens=min(_MOST_SOURCE_TOKENS, assignment.model.context_tokens // _SHARE_OF_CONTEXT_FOR_SOURCE),
            room=assignment.room,
        )


@dataclass(frozen=True)
class SourceSlide:
    material: Material
    context: DeckContext
    is_first: bool
    visual: str = ""
    """The plan's, which is used where the material can take it."""

    @cached_property
    def excerpt(self) -> list[Sentence]:
        """The sentences that the slide cites: all of its material, or as many of the best as one call can read."""
        return best(self.material.sentences, self.context.source_tokens, most_tokens)

    @cached_property
    def heading(self) -> str:
        names = list(map(without_numbering, self.material.headings))
        joined = phrases(self.context.language).joint.join(names[:_MOST_HEADINGS_NAMED])
        if len(names) > _MOST_HEADINGS_NAMED or ems(joined) > self.context.room.title_ems:
            return f"{names[0]} – {names[-1]}" if len(names) > 1 else joined
        return joined

    def is_named_by(self, message: str) -> bool:
        """Whether a plan's message only names the sections, and so leaves the title to be written."""
        words = phrases(self.context.language)
        names = {words.overview, *(without_numbering(one) for place in self.material.places for one in place.headings)}
        return message in names or set(message.split(words.joint)) <= names

    @cached_property
    def question(self) -> Question | None:
        """None where the source needs no rewriting."""
        context, texts = self.context, [sentence.text for sentence in self.excerpt]
        is_short = len(texts) <= 2 and sum(map(ems, texts)) <= SHORT_PASSAGE_EMS
        # Only the opening can be called an overview; a later passage with no heading needs a title of its own.
        has_title = self.heading or self._exhibit or self._breakdown or self.is_first
        if not self._prose or (is_short and has_title and not context.translated):
            return None
        lines = [(self.material.subheading(sentence), sentence.text) for sentence in self._body]
        passages = Passages(self.heading, lines, self._evidence, context.focus)
        has_figures = any(find_quantities(sentence.text) for sentence in self._body)
        needs_title = context.translated or not (self._verdict or self._headline or (has_figures and self.heading))
        return condensing(passages, self._most_points, needs_title=needs_title)

    def finish(self, attempt: Attempt | None, previous: Slide | None) -> WrittenSlide:
        """Returns what of the model's slide passed its checks, and for the rest the source's own words."""
        sound, room, warnings = attempt.sound if attempt else {}, self.context.room, list[str]()
        title, points, author = self._words(attempt, warnings)
        bare = Slide(title=escape(title), source=self._source_line, evidence=self._notes(sound.get("notes", "")))
        bare = bare.model_copy(update={"blocks": self._exhibit_beside(bare, points, warnings)})
        fuller, visual = points, "bullets" if self.visual == "points" else self.visual
        if author == "model" and not self.context.translated:
            fuller = with_omissions(points, self._body, self.material.sentences, self._most_points, self._own_words)
        slide, left_out = lay_out(bare, fuller, room, heading=self.heading, visual=visual, previous=previous)
        if left_out and fuller != points:
            fuller = points
            slide, left_out = lay_out(bare, points, room, heading=self.heading, visual=visual, previous=previous)
        warnings += [
            Notice('The model left out "{text}", so it was added in the source\'s words.', text=point)
            for point in fuller
            if point not in points
        ]
        slide = self._with_statement(slide, fuller[: len(fuller) - left_out])
        if left_out:
            warnings.append(
                Notice(
                    "{left_out} of its points did not fit the template; their source is in the slide's evidence.",
                    left_out=left_out,
                )
            )
        if omitted := len(self.material.exhibits[1:]):
            warnings.append(
                Notice(
                    "had no room for {omitted} more of the source's tables or pictures. Ask for more slides.",
                    omitted=omitted,
                )
            )
        if self.context.translated and isinstance(self._exhibit, SourceTable):
            warnings.append(
                Notice("The quick writer does not translate tables, so this one is in the source's language.")
            )
        images = {self._exhibit.name: self._exhibit.data} if isinstance(self._exhibit, Picture) else {}
        return WrittenSlide(slide, author, warnings, images, None if self.context.translated else self.heading)

    def _words(self, attempt: Attempt | None, warnings: list[str]) -> tuple[str, list[str], Author]:
        """Returns the title and the points, which count as the model's if at least half of them are."""
        title, evidence = self._own_title(), self._evidence
        if attempt is None:
            return title, self._own_points(), "source"
        written = attempt.sound.get("points", [])
        points, refusals = mended(written, self._body, evidence, self._own_words)
        if not points or 2 * len(refusals) > len(points):
            unusable = Notice(
                "uses the source's own words, as the model's text was not usable: {message}.",
                message=attempt.fault or next(iter(refusals), Notice("a line is empty")),
            )
            warnings.append(unusable)
            return title, self._own_points(), "fallback"
        if refusals:
            partly = Notice(
                "has {count} of its points in the source's words, as the model's were not usable: {message}.",
                count=len(refusals),
                message=refusals[0],
            )
            warnings.append(partly)
        fault = attempt.fault
        if "title" in attempt.sound:
            own, refusal = self._model_title(attempt.sound["title"])
            title, fault = title if refusal else own, refusal or fault
        if fault:
            warnings.append(
                Notice(
                    "has its title or notes from the source, as the model's were not usable: {message}.", message=fault
                )
            )
        return title, points, "model"

    @cached_property
    def _evidence(self) -> Evidence:
        context = self.context
        headings = dict.fromkeys(heading for sentence in self.excerpt for heading in sentence.place.headings)
        around = "\n".join([context.title, context.focus, self.heading, *headings])
        return Evidence([sentence.text for sentence in self.excerpt], around, context.language, context.translated)

    @property
    def _source_line(self) -> str:
        """Names the files alone; the evidence has the sections and pages."""
        files = dict.fromkeys(PurePath(part.place.file).stem for part in (*self.excerpt, self._exhibit) if part)
        words = phrases(self.context.language)
        return escape(words.source.format(words.joint.join(files)))

    @cached_property
    def _exhibit(self) -> SourceTable | Picture | None:
        pictures = [one for one in self.material.exhibits if isinstance(one, Picture)]
        return pictures[0] if pictures and self.visual == "picture" else self.material.exhibit

    @cached_property
    def _breakdown(self) -> tuple[Sentence, TableChart] | None:
        """A sentence that is shown as a chart, where the slide has nothing else to show."""
        is_free = not (self._exhibit or self.context.translated) and self.visual in ("", *CHARTS)
        for sentence in self.excerpt if is_free else ():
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
    def _chart(self) -> TableChart | None:
        if isinstance(self._exhibit, SourceTable) and not self.material.is_page and self.visual != "table":
            return self._fitting_chart(self._exhibit)
        return self._breakdown[1] if self._breakdown else None

    def _fitting_chart(self, table: SourceTable) -> TableChart | None:
        # The headline quotes the cells, so it is in their language.
        found = as_chart(table, self.context.source_language if self.context.translated else self.context.language)
        if found and self.visual in CHARTS:
            found = replace(found, chart=found.chart.model_copy(update={"kind": self.visual}))
        trial = Slide(title="-", source=self._source_line, blocks=[found.chart] if found else [])
        return found if found and self.context.room.fits(trial) else None

    @property
    def _title_ems(self) -> float:
        return max(_LEAST_TITLE_EMS, self.context.room.title_ems)

    @property
    def _most_points(self) -> int:
        most = _MOST_POINTS_BESIDE_EXHIBIT if self._exhibit or self._breakdown else _MOST_POINTS
        return max(2, min(most, self.context.room.lines))

    @property
    def _headline(self) -> str:
        """What the chart shows, where that is the slide's title."""
        found = self._chart.headline if self._chart and not (self.context.translated and self._prose) else ""
        return found if ems(found) <= self._title_ems else ""

    @property
    def _is_one_subsection(self) -> bool:
        return {*map(self.material.subheading, self._body)} == {self.heading}

    def _model_title(self, written: str) -> tuple[str, str]:
        """Returns the title and its first fault."""
        title, context = as_line(self._evidence.restored(written)), self.context
        fault = next(point_faults([title], evidence=self._evidence), "")
        if not context.translated:
            longer = led(title, self.heading, context.language)
            title = longer if ems(longer) <= self._title_ems else title
        return title, fault or (Notice("the title is too long") if ems(title) > self._title_ems else "")

    def _with_statement(self, slide: Slide, points: list[str]) -> Slide:
        """Returns a slide that has only its heading for a title with its main point there."""
        context = self.context
        if context.translated or slide.title != escape(self.heading) or self._exhibit:
            return slide
        # The one or two sentences that stand as they are would only be said twice.
        candidates = points if self.question else []
        found = statements(slide, candidates, self.heading, context.language, is_subheading=self._is_one_subsection)
        for title, point in found:
            rest = [other for other in points if other != point]
            is_a_list = slide.blocks == as_bullets(points)
            if is_a_list and len(rest) < 2:
                break
            blocks = as_bullets(rest) if is_a_list else slide.blocks
            candidate = slide.model_copy(update={"title": escape(title), "blocks": blocks})
            if ems(title) <= _LEAST_TITLE_EMS and context.room.fits(candidate):
                return candidate
        return slide

    def _own_title(self) -> str:
        if self._headline:
            return self._headline
        if self._verdict:
            return as_line(self._verdict.text)
        caption = self._exhibit.caption if isinstance(self._exhibit, SourceTable) and not self.question else ""
        untitled = PurePath(self._exhibit.place.file).stem if self._exhibit else phrases(self.context.language).overview
        return without_numbering(caption) or self.heading or untitled

    def _own_points(self) -> list[str]:
        told = [sentence for sentence in self._body if not sentence.text.endswith((":", "："))]
        # A list's lead-in is the first to give way.
        told = told if told and len(self._body) > self._most_points else self._body
        lines = [self._own_words(sentence) for sentence in best(told, self._most_points, lambda _: 1)]
        two = _TWO_STATEMENTS.match(lines[0]) if len(lines) == 1 else None
        return [as_line(part) for part in two.groups()] if two else lines

    def _own_words(self, sentence: Sentence) -> str:
        """Where sections share a slide, a sentence is led by its own, without which it may seem to be another's."""
        subheading, line = self.material.subheading(sentence).rpartition(" > ")[2], as_point(sentence.text)
        is_needed = subheading and subheading != self.heading and subheading not in line
        return phrases(self.context.language).led.format(subheading, line) if is_needed else line

    def _exhibit_beside(self, slide: Slide, points: list[str], warnings: list[str]) -> list[Block]:
        """Returns the blocks of the slide's chart, table or picture, cut to what fits beside the points."""
        exhibit = self._exhibit
        if isinstance(exhibit, Picture):
            return [Image(path=exhibit.name, alt=exhibit.alt or self.heading)]
        if self._chart:
            chart = self._chart.chart
            warnings += [
                Notice('"{row}" is the sum of other rows, so its chart leaves it out.', row=row)
                for row in (unnamed_totals(exhibit) if exhibit else ())
            ]
            # Among several series, colour already tells them apart.
            is_named = self._headline and len(chart.header) == 2 and chart.traits.is_clustered
            return [chart.model_copy(update={"highlight": [self._chart.named]}) if is_named else chart]
        if exhibit is None:
            return []
        beside, _ = lay_out(slide, points, self.context.room, visual="bullets")
        blocks, shown = tables.table_blocks(exhibit, beside, self.context.room, self.context.language)
        if shown != exhibit:
            warnings.append(
                Notice(
                    "shows {rows} of {n2} rows and {header} of {n4} columns of a table in {file}.",
                    rows=len(shown.rows),
                    n2=len(exhibit.rows),
                    header=len(shown.header),
                    n4=len(exhibit.header),
                    file=exhibit.place.file,
                )
            )
        return blocks

    def _notes(self, translation: str) -> str:
        exhibit = self._exhibit
        lines = [translation] if translation else [sentence.text for sentence in self.excerpt]
        if isinstance(exhibit, SourceTable):
            lines.append(exhibit.caption)
            # Totals, remarks and series that the chart leaves out stay at hand.
            chart = self._chart and self._chart.chart
            if chart and (len(chart.rows) + 1) * len(chart.header) < (len(exhibit.rows) + 1) * len(exhibit.header):
                lines.append(tables.as_text(exhibit))
        cited = [part.place for part in (*self.excerpt, exhibit) if part]
        return "\n".join([*filter(None, lines), "", citation(cited, self.context.language)]).strip()
