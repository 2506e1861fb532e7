"""Makes a slide of the lines that passed, and says what became of the others."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from draftdeck.deck import Image
from draftdeck.deck.chart_traits import CHART_TRAITS
from draftdeck.making.facts.fact import Fact
from draftdeck.making.llm.questions import Answer
from draftdeck.making.sources import Picture
from draftdeck.making.writer.assignment import Assignment
from draftdeck.making.writer.citations import evidence_notes, source_line
from draftdeck.making.writer.plan import EXAMPLE_PREFIX, DeckPlan, SlidePlan
from draftdeck.making.writer.planned.answer_forms import AnswerForm
from draftdeck.making.writer.planned.blocks import SlideArranger
from draftdeck.making.writer.planned.checks import UNTRANSLATED, Examiner
from draftdeck.making.writer.planned.exhibits import Exhibit, copied, side_by_side
from draftdeck.making.writer.planned.figures import Filled
from draftdeck.making.writer.planned.lines import SlideLine
from draftdeck.making.writer.planned.sheets import Sheet, without_unit
from draftdeck.making.writer.planned.spelling import SlideStyle
from draftdeck.making.writer.planned.titles import with_references
from draftdeck.making.writer.result import WrittenSlide
from draftdeck.messages import Notice
from draftdeck.text import folded
from draftdeck.text.measures import ems

_WHOLE_OR_NOTHING = ("terms", "factors", "options")
_LONGEST_SOURCE_NAME_EMS = 24
_WITH_ROOM_FOR_A_PICTURE = ("picture", "points")


@dataclass(frozen=True)
class Finisher:
    plan: DeckPlan
    planned: SlidePlan
    form: AnswerForm
    answer: Answer
    examiner: Examiner

    @property
    def _assignment(self) -> Assignment:
        return self.examiner.assignment

    def claims(self, lines: Sequence[SlideLine]) -> list[SlideLine]:
        """Returns the lines that the review is to judge. A quiz's wrong options are none."""
        return [line for line in lines if line.field != "options"]

    def with_marks_named(self, lines: Sequence[SlideLine]) -> list[SlideLine]:
        """The review does not see a chart that we copy, so it is told what an event and a title are given to."""
        if not (any(line.field in ("event", "measure") for line in lines) and (exhibit := self._copied(()))):
            return list(lines)
        corner, *series = (cell.text for cell in exhibit.header)
        places = {("event", mark): f"at {corner} {label}:" for mark, label in exhibit.labels.items()}
        places["measure", ""] = f"name for the figures of {' / '.join(filter(None, [exhibit.measure, *series]))}:"
        return [replace(line, at=places.get((line.field, line.mark), "")) for line in lines]

    def finished(self, lines: Sequence[SlideLine]) -> WrittenSlide | None:
        """Returns None if too little is left for a slide."""
        warnings = list[str]()
        kept = self._without_repeats(
            self._whole([one for line in lines if (one := self._kept(line, warnings))], lines, warnings)
        )
        if not any(line.field == "title" for line in kept):
            kept = self._under_its_heading(kept) or _retitled(kept, warnings)
        visual, chart = self.form.visual, CHART_TRAITS.get(self.form.visual)
        if chart and chart.needs_every_row and _count(kept, "rows") < _count(lines, "rows"):
            visual = "bar"
        excerpts, exhibit = self.examiner.reader.dossier.excerpts, self._copied(kept)
        pictures = [
            one.part for one in excerpts if isinstance(one.part, Picture) and visual in _WITH_ROOM_FOR_A_PICTURE
        ][:1]
        image = next((Image(path=picture.name, alt=picture.alt) for picture in pictures), None)
        facts = [*(fact for line in kept for fact in line.facts), *(exhibit.facts if exhibit else ())]
        arranger = SlideArranger(visual, self._assignment, self.answer, exhibit, self._source_line(facts), image)
        slide, left_out = arranger.fitted(kept)
        if not slide.title or not slide.blocks:
            return None
        warnings += [
            Notice('"{text}" did not fit the template, and is kept with the slide\'s evidence.', text=line.text)
            for line in left_out
        ]
        title, message = next(line for line in kept if line.field == "title"), self.planned.message
        if self.plan.is_users(message) and "title" not in self.form.extras and not self._is_planned(title):
            warnings.append(
                Notice('the plan\'s title "{text}" did not pass the checks, and was changed.', text=message)
            )
        style = SlideStyle(self._assignment.language, facts, has_prices=self._assignment.has_prices)
        as_shown = [
            replace(fact, figure=replace(fact.figure, text=style.text(fact, is_signed=fact.signed < 0)))
            for fact in facts
        ]
        evidence = evidence_notes(self.examiner.reader.dossier, as_shown, self._assignment.language)
        slide = slide.model_copy(update={"evidence": "\n".join([*(one.text for one in left_out), evidence]).strip()})
        return WrittenSlide(slide, "model", warnings, {picture.name: picture.data for picture in pictures})

    def _under_its_heading(self, lines: list[SlideLine]) -> list[SlideLine]:
        """A small model's slide stands for one section."""
        headings = [name for one in self.examiner.reader.dossier.excerpts for name in one.part.place.headings[-1:]]
        if not (self.form.is_plain and headings):
            return []
        return [SlideLine("title", (headings[0],), cells=(Filled((headings[0],)),)), *lines]

    def _is_planned(self, title: SlideLine) -> bool:
        return title.typed == (with_references(self.planned),)

    def _kept(self, line: SlideLine, warnings: list[str]) -> SlideLine | None:
        assignment, dossier = self._assignment, self.examiner.reader.dossier
        if line.fault == UNTRANSLATED:
            # Latin names are at home on a Japanese slide.
            if not assignment.is_wide:
                warnings.append(Notice('"{text}" is not wholly translated.', text=line.text))
            return line
        if (
            line.fault
            and not assignment.documents
            and line.field not in _WHOLE_OR_NOTHING
            and self.form.visual not in CHART_TRAITS
        ):
            blanked = [dossier.masked(text, assignment.phrases.blank) for text in line.texts]
            if blanked != line.texts and len(blanked) == len(line.typed) and "{" not in line.text:
                return replace(line, cells=tuple(Filled((text,)) for text in blanked), fault="")
        if (
            line.field == "tiles"
            and line.cells[2:]
            and line.cells[2].fault
            and not any(one.fault for one in line.cells[:2])
        ):
            warnings.append(
                Notice('"{text}" was left out: {message}.', text=line.texts[2], message=line.cells[2].fault)
            )
            return replace(line, cells=line.cells[:2], fault="")
        if line.fault:
            warnings.append(Notice('"{text}" was left out: {message}.', text=line.text, message=line.fault))
            return None
        if line.field == "title" and self.plan.is_users(self.planned.message) and self._is_planned(line):
            pieces = [one if isinstance(one, str) else replace(one, is_ours=False) for one in line.cells[0].pieces]
            return replace(line, cells=(Filled(tuple(pieces)),))
        return line

    def _whole(self, kept: list[SlideLine], lines: Sequence[SlideLine], warnings: list[str]) -> list[SlideLine]:
        """Rows mean nothing without their header, nor does a sum or a quiz without one of its parts."""
        broken = {field for field in _WHOLE_OR_NOTHING if _count(kept, field) < _count(lines, field)}
        if _count(kept, "header") < _count(lines, "header") and "header" not in self.form.extras:
            warnings.append(Notice("its table or chart was left out, as its header was refused."))
            broken.add("rows")
        return [line for line in kept if line.field not in broken]

    def _without_repeats(self, lines: Sequence[SlideLine]) -> list[SlideLine]:
        seen, kept = set[str](), []
        for line in lines:
            key = folded(line.texts[-1] if line.field == "text" else line.text).rstrip(".。")
            if line.field == "tiles" and line.cells and (figure := line.cells[0].alone):
                key = f"{figure.text} {figure.fact.meaning}"
            if line.field not in ("title", "text", "takeaway", "tiles", "items"):
                kept.append(line)
            elif key not in seen:
                kept.append(line)
                seen.add(key)
        return kept

    def _copied(self, lines: Sequence[SlideLine]) -> Exhibit | None:
        names = {without_unit(line.texts[0]): without_unit(line.texts[-1]) for line in lines if line.field == "names"}
        parts = [
            copied(self.form.visual, one, self.answer | ({"rows": []} if at else {}), names, self._assignment.phrases)
            for at, one in enumerate(self._sheets)
        ]
        exhibit = side_by_side(parts) if parts else None
        return exhibit if exhibit and exhibit.rows and len(exhibit.header) > 1 else None

    @property
    def _sheets(self) -> list[Sheet]:
        letters = self.answer.get("columns", ())
        chosen = {one.excerpt.id: one for letter in letters for one in self.form.sheets if letter in one.columns}
        return list(chosen.values())

    def _source_line(self, facts: Sequence[Fact]) -> str:
        assignment, excerpts = self._assignment, self.examiner.reader.dossier.excerpts
        if any(name.startswith(EXAMPLE_PREFIX) for fact in facts for name in fact.excerpts):
            return assignment.phrases.example
        if not assignment.names_sources:
            return ""
        names = {one.name: one.title for one in assignment.documents if ems(one.title) <= _LONGEST_SOURCE_NAME_EMS}
        names |= {
            one.name: name for one, name in zip(assignment.documents, self.plan.source_names, strict=False) if name
        }
        return source_line([one for one in excerpts if one.part.place.file], names, assignment.language)


def _count(lines: Sequence[SlideLine], field: str) -> int:
    return sum(line.field == field for line in lines)


def _retitled(lines: list[SlideLine], warnings: list[str]) -> list[SlideLine]:
    """The takeaway, or else the first sentence, is the nearest that a slide has to a title."""
    best = next((line for name in ("takeaway", "text") for line in lines if line.field == name), None)
    if best is None:
        return lines
    warnings.append(Notice('it had no sound title, so "{text}" became its title.', text=best.texts[-1]))
    return [
        replace(best, field="title", typed=best.typed[-1:], cells=best.cells[-1:]),
        *(line for line in lines if line is not best),
    ]
