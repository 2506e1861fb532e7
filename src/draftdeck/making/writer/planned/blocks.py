"""Builds a slide from its checked lines, and fits it to one page."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import cast

from draftdeck import deck
from draftdeck.deck import Content, DataLink, Slide, escape
from draftdeck.making.facts.addresses import Constant, address_json
from draftdeck.making.facts.labels import label_key
from draftdeck.making.llm.questions import Answer
from draftdeck.making.writer.assignment import Assignment
from draftdeck.making.writer.planned.drawn_exhibits import DrawnExhibit
from draftdeck.making.writer.planned.exhibits import Exhibit, balanced
from draftdeck.making.writer.planned.figures import spelling_of
from draftdeck.making.writer.planned.lines import SlideLine
from draftdeck.making.writer.planned.spelling import SlideStyle
from draftdeck.making.writer.quick.words import without_full_stop
from draftdeck.text.mentions import find_mentions

_DEEPEST = 8
_WITH_A_LEAD = ("steps", "timeline", "matrix", "gantt", "flow")
_MOST_FIGURES_BESIDE_TEXT = 12
_LINKED = ("title", "text", "tiles", "items", "takeaway", "rows", "terms")


@dataclass(frozen=True)
class SlideArranger:
    """All that a slide is built from besides its lines."""

    visual: str
    assignment: Assignment
    answer: Answer
    copied: Exhibit | None = None
    source: str = ""
    picture: deck.Image | None = None

    def fitted(self, lines: Sequence[SlideLine]) -> tuple[Slide, list[SlideLine]]:
        """Returns the fullest slide that takes one page, and the lines that had to be left out."""
        kept, left_out = list(lines), []
        for line in _least_needed_first(lines, has_exhibit=bool(self.copied)):
            if self.assignment.room.fits(self.slide(kept)):
                break
            kept.remove(line)
            left_out.append(line)
        return self.slide(kept), left_out

    def slide(self, lines: Sequence[SlideLine]) -> Slide:
        exhibit = self.copied or self._listed(lines)
        facts = [*(fact for line in lines for fact in line.facts), *(exhibit.facts if exhibit else ())]
        style = SlideStyle(self.assignment.language, facts, has_prices=self.assignment.has_prices)

        def sentences(field: str) -> list[str]:
            return [line.cells[0].spelled(style) for line in lines if line.field == field]

        *caption, drawn = (
            DrawnExhibit(exhibit, self.answer, lines, style).blocks if exhibit else [self._diagram(lines, style)]
        )
        text, joint = list(map(escape, sentences("text"))), self.assignment.phrases.sentence_joint
        is_wide = (
            isinstance(drawn, deck.Chart) and len(drawn.rows) * (len(drawn.header) - 1) > _MOST_FIGURES_BESIDE_TEXT
        )
        has_lead = (
            (bool(drawn) and self.visual in _WITH_A_LEAD)
            or isinstance(drawn, deck.Table)
            or (is_wide and len(text) == 1)
        )
        is_listed = len(text) > 1 and not drawn
        prose: list[Content] = [deck.Paragraph(text=one) for one in text]
        prose = [deck.Bullets(items=[deck.Item(text=one) for one in text])] if is_listed else prose
        shown = list(filter(None, [*caption, drawn, self.picture]))
        return Slide(
            title=without_full_stop(escape("".join(sentences("title")))),
            blocks=[*prose, *shown] if self.visual == "quiz" else [*shown, *([] if has_lead else prose)],
            lead=joint.join(text) if has_lead else "",
            takeaway=escape("".join(sentences("takeaway"))),
            source=escape(" ".join(filter(None, [self.source, exhibit.note if exhibit else ""]))),
            notes=joint.join(sentences("script")),
            links=[*_links(lines, style), *_no_claims(lines)],
        )

    def _listed(self, lines: Sequence[SlideLine]) -> Exhibit | None:
        header = next((line.cells for line in lines if line.field == "header"), None)
        rows = [line.cells for line in lines if line.field == "rows"]
        if not (header and rows):
            return None
        exhibit = Exhibit(self.visual, header, rows)
        return balanced(exhibit, self.assignment.phrases.other) if self.visual == "waterfall" else exhibit

    def _diagram(self, lines: Sequence[SlideLine], style: SlideStyle) -> Content | None:
        def own(field: str) -> list[SlideLine]:
            return [line for line in lines if line.field == field]

        def parts(line: SlideLine) -> list[str]:
            return [escape(cell.spelled(style)) for cell in line.cells]

        def entry(line: SlideLine) -> deck.Entry:
            label, *details = parts(line)
            if line.field == "terms" and line is not own("terms")[0]:
                label = f"{escape(line.mark)} {label}"
            if label_key(deck.plain(label)) in map(label_key, self.answer.get("highlight", ())):
                label = f"**{label}**"
            return deck.Entry(
                label=label, details=list(filter(None, details)), icon=line.mark if line.field == "items" else ""
            )

        links = [[*parts(line), ""] for line in own("links")]
        if links and self.visual == "tree":
            return deck.Tree(items=list(_branches(links)))
        if links:
            return deck.Flow(links=[deck.Link(source=a, target=b, label=label) for a, b, label, *_ in links])
        if quote := next((parts(line) for line in own("quote")), None):
            return deck.Quote(text=quote[0], author=" ".join(quote[1:]))
        if tasks := [parts(line) for line in own("rows")] if self.visual == "gantt" else []:
            width = 4 if any(any(task[3:4]) for task in tasks) else 3
            header = list(self.assignment.phrases.gantt_header[:width])
            return deck.Gantt(header=header, rows=[[*task, "", "", ""][:width] for task in tasks])
        for field, kind in (("tiles", "kpi"), ("options", "choices"), ("terms", "calculation"), ("items", self.visual)):
            if entries := list(map(entry, own(field))):
                kind = "cards" if kind == "matrix" and len(entries) != 4 else kind
                across, up, *_ = [*(axis for line in own("axes") for axis in parts(line) if kind == "matrix"), "", ""]
                return deck.Diagram(kind=cast(deck.DiagramKind, kind), entries=entries, x_axis=across, y_axis=up)
        return None


def _links(lines: Sequence[SlideLine], style: SlideStyle) -> Iterator[DataLink]:
    figures = (placed for line in lines if line.field in _LINKED for cell in line.cells for placed in cell.figures)
    found = {(spelling_of(one, style), one.fact.address): one.fact.address for one in figures if one.is_sure}
    return (DataLink.to(address_json(address), figure=text) for (text, _), address in found.items() if address)


def _no_claims(lines: Sequence[SlideLine]) -> Iterator[DataLink]:
    """A quiz's options claim nothing, and their links must not tell the right one from the others."""
    figures = (one.figure for line in lines if line.field == "options" for one in find_mentions(line.text))
    return (DataLink.to(address_json(Constant(figure.value)), figure=figure.text) for figure in figures)


def _branches(links: list[list[str]]) -> Iterator[deck.Item]:
    """Every link gives one box, whatever loops or repeats a model wrote."""
    unplaced = list(dict.fromkeys((parent, child) for parent, child, *_ in links))

    def below(name: str, level: int) -> Iterator[deck.Item]:
        yield deck.Item(text=name, level=min(level, _DEEPEST))
        own = [link for link in unplaced if link[0] == name]
        unplaced[:] = [link for link in unplaced if link[0] != name]
        for _, child in own:
            yield from below(child, level + 1)

    while unplaced:
        children = {child for _, child in unplaced}
        yield from below(next((parent for parent, _ in unplaced if parent not in children), unplaced[0][0]), 0)


def _least_needed_first(lines: Sequence[SlideLine], *, has_exhibit: bool) -> list[SlideLine]:
    def own(field: str) -> list[SlideLine]:
        return [line for line in reversed(lines) if line.field == field]

    body = own("rows")[:-1] or own("items")[:-1] or own("links")[:-1]
    text = own("text") if body or has_exhibit else own("text")[:-1]
    return [*text, *own("takeaway"), *body]
