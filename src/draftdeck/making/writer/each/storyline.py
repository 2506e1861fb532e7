"""The storyline and slides that are written once, for one value, and from which each deck starts."""

from dataclasses import replace
from typing import Any

from draftdeck.making.facts.split.owners import Owners, has_figures
from draftdeck.making.writer.assignment import Assignment
from draftdeck.making.writer.decks import write_slides
from draftdeck.making.writer.dossiers import Dossiers
from draftdeck.making.writer.each.own_words import worth_a_slide
from draftdeck.making.writer.each.porting import Porter, Side, SlidePorter
from draftdeck.making.writer.each.slide import AdaptedSlide, Start, start_from
from draftdeck.making.writer.plan import SIGNPOSTS, DeckPlan, SlidePlan
from draftdeck.making.writer.planned.slide import PlannedSlide
from draftdeck.making.writer.planned.titles import references_in
from draftdeck.making.writer.result import WrittenDeck
from draftdeck.making.writer.slide_writers import PlannedWriter, SlideWriter, slide_writers
from draftdeck.messages import Notice
from draftdeck.text import sentences
from draftdeck.text.directions import trend


class SharedStoryline:
    """Its sources have the tables of one value, but none of the text or pictures that are that value's alone."""

    def __init__(self, plan: DeckPlan, assignment: Assignment, owners: Owners, value: str) -> None:
        self._plan, self._owners, self._side = plan, owners, Side(value, assignment.index)
        writers = slide_writers(plan, assignment, "planned", None)
        write_slides(plan, writers, assignment, "planned")
        self._slides = {at: one.slide for at, one in writers.items() if isinstance(one, PlannedWriter)}

    def deck(self, assignment: Assignment, value: str, *, has_room: bool) -> WrittenDeck:
        """If it `has_room`, what only this value's sources have gets a slide of its own."""
        porter = Porter(self._owners, self._side, Side(value, assignment.index), assignment.phrases.blank)
        kept = self._with_evidence(porter, assignment)
        cover = self._cover(porter, assignment)
        plan = replace(cover, slides=tuple(one for _, one, _ in kept), queries=tuple(porter.queries))
        dossiers = Dossiers(plan, assignment)
        slides = [self._started(first, one, pairs, porter, dossiers) for first, one, pairs in kept]
        if has_room and (own := worth_a_slide(self._own_evidence(porter), assignment)):
            # The last slide is the conclusion.
            slides.insert(len(slides) - (len(slides) > 2), (SlidePlan("", _visual(own), own), None))
        plan = replace(plan, slides=tuple(one for one, _ in slides), written=self._plan.written)
        plan = plan.having_written(one for one in plan.titles if one not in self._plan.titles)
        dossiers, writers = Dossiers(plan, assignment), dict[int, SlideWriter[Any]]()
        for position, (slide, start) in enumerate(slides):
            if slide.visual not in SIGNPOSTS:
                given = plan, position, dossiers.of(slide), dossiers.sheets, assignment
                writers[position] = PlannedWriter(AdaptedSlide(*given, start=start) if start else PlannedSlide(*given))
        return write_slides(plan, writers, assignment, "planned")

    def _with_evidence(
        self, porter: Porter, assignment: Assignment
    ) -> list[tuple[PlannedSlide | None, SlidePlan, list[tuple[str, str]]]]:
        """Returns the slides whose exhibit has its data, with the ids of their evidence on both sides."""
        kept: list[tuple[PlannedSlide | None, SlidePlan, list[tuple[str, str]]]] = []
        for position, slide in enumerate(self._plan.slides):
            if slide.visual in SIGNPOSTS:
                kept.append((None, SlidePlan(_neutral(slide.message, porter), slide.visual), []))
                continue
            first = self._slides.get(position)
            excerpts = first.dossier.by_id if first else {}
            order = dict.fromkeys([*(name for name in slide.evidence if name in excerpts), *excerpts])
            found = {name: porter.evidence(excerpts[name]) for name in order}
            shown = _shown(first, slide) if first else []
            if first and any(found.get(name) for name in shown):
                evidence = tuple(dict.fromkeys(name for names in found.values() for name in names))
                pairs = [(old, new[0]) for old, new in found.items() if new]
                kept.append((first, SlidePlan("", slide.visual, evidence, wish=slide.wish), pairs))
            else:
                assignment.warnings.append(left_out(porter.new.value, position + 2))
        return kept

    def _started(
        self,
        first: PlannedSlide | None,
        slide: SlidePlan,
        pairs: list[tuple[str, str]],
        porter: Porter,
        dossiers: Dossiers,
    ) -> tuple[SlidePlan, Start | None]:
        """A slide with no start is written anew, title and all."""
        if not first or porter.has_own_remarks(first.dossier.excerpts):
            return slide, None
        is_same = porter.old.value == porter.new.value
        start = start_from(first, SlidePorter(porter, first.sheets, dossiers.sheets, pairs), is_same=is_same)
        title = next((line for line in start[0] if line.field == "title"), None) if start else None
        if not (start and title):
            return slide, None
        read = dossiers.reader(slide).referred(title.typed[0])
        if not read.fault and porter.blank not in read.text:
            slide = replace(slide, message=read.text, formulas=references_in(read))
        return slide, Start(*start, self._owners.column, porter.new.value, is_known_to_hold=is_same)

    def _own_evidence(self, porter: Porter) -> tuple[str, ...]:
        shared = {name for one in self._side.index.own_excerpts.values() for name in porter.evidence(one)}
        return tuple(name for name in porter.new.index.own_excerpts if name not in shared)

    def _cover(self, porter: Porter, assignment: Assignment) -> DeckPlan:
        plan, value = self._plan, porter.new.value
        given = Dossiers(DeckPlan("", "", ()), assignment).of(SlidePlan("", "", tuple(assignment.index.excerpts)))

        def checked(text: str) -> str:
            own = _neutral(text, porter)
            # A month that this value's records do not reach is not its deck's period.
            return "" if porter.old.value != value and given.unbacked(own) else own

        title = checked(plan.title) or assignment.documents[0].title
        opening = assignment.phrases.sentence_joint.join(filter(None, map(checked, sentences(plan.opening))))
        return DeckPlan(
            titled(title, self._owners, value, assignment.language),
            checked(plan.subtitle),
            (),
            opening=opening,
            examples=tuple(one for one in plan.examples if porter.words(one) == one and value == porter.old.value),
        )


def left_out(value: str, number: int) -> str:
    return Notice(
        "The sources have nothing of {value} for slide {number} of the storyline, so it was left out.",
        value=value,
        number=number,
    )


def titled(title: str, owners: Owners, value: str, language: str) -> str:
    """Returns a cover's title that says whose deck it is."""
    if value in owners.named(title).possible or not title:
        return title or value
    return f"{value}　{title}" if language.startswith("ja") else f"{value}: {title}"


def _neutral(text: str, porter: Porter) -> str:
    """No review reads a cover or a section's title, so neither may claim anything."""
    own = porter.words(text)
    return "" if porter.blank in own or has_figures(own) or trend(own) else own


def _shown(first: PlannedSlide, slide: SlidePlan) -> list[str]:
    """The excerpts without any of which a slide has no subject: its exhibit's, or its title's, or else any."""
    sheets, letters = first.sheets.by_letter, first.answer.get("columns", ())
    titles = (fact for line in first.lines if line.field == "title" for fact in line.facts)
    found = [sheets[letter].excerpt.id for letter in letters[:1] if letter in sheets]
    return found or [name for fact in titles for name in fact.excerpts] or list(slide.evidence)


def _visual(evidence: tuple[str, ...]) -> str:
    return "picture" if any(name.startswith("I") for name in evidence) else "points"
