"""One slide of a deck made from documents: what to ask for it, and what to do with the answer."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from draftdeck.deck import Block, Chart, Image, Paragraph, Slide, escape
from draftdeck.sources import Picture, Place, SourceTable
from draftdeck.writer import tables
from draftdeck.writer.condensing import Passages, condensing
from draftdeck.writer.drafting import Attempt, Question, as_line
from draftdeck.writer.layout import lay_out
from draftdeck.writer.material import Material
from draftdeck.writer.mentions import figures
from draftdeck.writer.phrases import phrases
from draftdeck.writer.result import Author, WrittenSlide
from draftdeck.writer.room import Room
from draftdeck.writer.salience import Sentence, best, standouts
from draftdeck.writer.shares import breakdown
from draftdeck.writer.wording import ems, estimate_tokens, terms

_SHORT_PASSAGE_EMS = 70
_MOST_POINTS = 5
_MOST_POINTS_BESIDE_EXHIBIT = 3
_MOST_HEADINGS_NAMED = 3
_TWO_STATEMENTS = re.compile(r"^([^,]{16,}), and ([^,]{16,})$")


@dataclass(frozen=True)
class Setting:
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
    setting: Setting

    @cached_property
    def excerpt(self) -> list[Sentence]:
        """The sentences that the slide cites: all of its material, or as many of the best as one call can read."""
        return best(self.material.sentences, self.setting.source_tokens, estimate_tokens)

    @cached_property
    def heading(self) -> str:
        names = self.material.headings
        joined = phrases(self.setting.language).joint.join(names[:_MOST_HEADINGS_NAMED])
        if len(names) > _MOST_HEADINGS_NAMED or ems(joined) > self.setting.room.title_ems:
            return f"{names[0]} – {names[-1]}" if len(names) > 1 else joined
        return joined

    @cached_property
    def question(self) -> Question | None:
        """None where the source needs no rewriting."""
        setting, texts = self.setting, [sentence.text for sentence in self.excerpt]
        is_short = len(texts) <= 2 and sum(map(ems, texts)) <= _SHORT_PASSAGE_EMS
        if not texts or (is_short and not setting.translated):
            return None
        headings = dict.fromkeys(heading for sentence in self.excerpt for heading in sentence.place.headings)
        context = "\n".join([setting.title, setting.focus, self.heading, *headings])
        passages = Passages(self.heading, texts, context, setting.language, setting.translated, setting.focus)
        return condensing(passages, self._most_points)

    def finish(self, attempt: Attempt | None, previous: Slide | None) -> WrittenSlide:
        """Returns the model's slide if it passed its checks, and otherwise one in the source's own words."""
        author: Author = "source" if attempt is None else "fallback" if attempt.faults else "model"
        warnings = []
        notes = "\n".join(sentence.text for sentence in self.excerpt)
        if attempt and attempt.answer and author == "model":
            title = as_line(attempt.answer["headline"])
            points = self._with_standouts([as_line(point) for point in attempt.answer["bullets"]])
            notes = attempt.answer.get("notes", notes)
        else:
            title, points = self._own_title(), self._own_points()
        if attempt and attempt.faults:
            warnings.append(f"uses the source's own words, as the model's text was not usable: {attempt.faults[0]}.")
        slide = Slide(title=escape(title), notes=f"{notes}\n\n{self._citation()}".strip())
        blocks, points = self._exhibit_beside(slide, points, warnings)
        slide, left_out = lay_out(
            slide.model_copy(update={"blocks": blocks}),
            points,
            self.setting.room,
            heading=self.heading,
            previous=previous,
        )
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
    def _breakdown(self) -> SourceTable | None:
        return None if self._exhibit or self.setting.translated else breakdown(self.excerpt, self.setting.language)

    @cached_property
    def _chart(self) -> Chart | None:
        table = self._exhibit or self._breakdown
        return tables.as_chart(table) if isinstance(table, SourceTable) and not self.material.is_page else None

    @property
    def _most_points(self) -> int:
        most = _MOST_POINTS_BESIDE_EXHIBIT if self._exhibit else _MOST_POINTS
        return max(2, min(most, self.setting.room.lines))

    def _own_title(self) -> str:
        found = tables.headline(self._chart, self.setting.language) if self._chart else ""
        if found and ems(found) <= 2 * self.setting.room.title_ems and (self._breakdown or not self.excerpt):
            return found
        words, exhibit = phrases(self.setting.language), self._exhibit
        if isinstance(exhibit, SourceTable):
            columns = words.joint.join(filter(None, exhibit.header[:_MOST_HEADINGS_NAMED]))
            return ("" if self.excerpt else exhibit.caption) or self.heading or columns or words.overview
        return self.heading or words.overview

    def _own_points(self) -> list[str]:
        lines = [as_line(sentence.text) for sentence in best(self.excerpt, self._most_points, lambda _: 1)]
        two = _TWO_STATEMENTS.match(lines[0]) if len(lines) == 1 else None
        return [as_line(part) for part in two.groups()] if two else lines

    def _with_standouts(self, points: list[str]) -> list[str]:
        """A model that condenses many pages tends to keep their opening; what stands out elsewhere is put first."""
        if self.setting.translated:
            return points
        said, amounts = terms(" ".join(points)), figures(" ".join(points))
        missed = [
            as_line(one.text)
            for one in standouts(self.material.sentences)
            if figures(one.text) - amounts or 2 * len(terms(one.text) & said) < len(terms(one.text))
        ]
        return [*missed, *points][: max(self._most_points, len(points))]

    def _exhibit_beside(self, slide: Slide, points: list[str], warnings: list[str]) -> tuple[list[Block], list[str]]:
        """Returns the blocks of the slide's chart, table or picture, and the points that it does not make redundant."""
        exhibit = self._exhibit
        if isinstance(exhibit, Picture):
            return [Image(path=exhibit.name, alt=exhibit.alt or self.heading)], points
        if self._chart and self.setting.room.fits(slide.model_copy(update={"blocks": [self._chart]})):
            charted = figures(" ".join(share for _, share in self._breakdown.rows)) if self._breakdown else set()
            return [self._chart], [point for point in points if not figures(point) or figures(point) - charted]
        if exhibit is None:
            return [], points
        beside, _ = lay_out(slide, points, self.setting.room, visual="bullets")
        if tables.trimmed(exhibit, beside, self.setting.room) == exhibit:
            return [tables.as_table(exhibit)], points
        notice = phrases(self.setting.language).part_of_table.format(
            rows=len(exhibit.rows), columns=len(exhibit.header)
        )
        caption = Paragraph(text=escape(notice))
        part = tables.trimmed(
            exhibit, beside.model_copy(update={"blocks": [caption, *beside.blocks]}), self.setting.room
        )
        warnings.append(
            f"shows {len(part.rows)} of {len(exhibit.rows)} rows and {len(part.header)} of {len(exhibit.header)} "
            f"columns of a table in {exhibit.place.file}."
        )
        return [tables.as_table(part), caption], points

    def _citation(self) -> str:
        cited = [*(sentence.place for sentence in self.excerpt), *([self._exhibit.place] if self._exhibit else [])]
        return citation(cited, self.setting.language)


def citation(places: Sequence[Place], language: str) -> str:
    """Returns a line for each file, with the sections and pages cited."""
    words, lines = phrases(language), []
    for file, group in groupby(places, key=lambda place: place.file):
        own = list(group)
        sections = "; ".join(dict.fromkeys(" > ".join(place.headings) for place in own if place.headings))
        pages = ", ".join(dict.fromkeys(str(place.page) for place in own if place.page))
        lines.append(words.source.format(", ".join(filter(None, [file, sections, pages and words.page.format(pages)]))))
    return "\n".join(lines)
