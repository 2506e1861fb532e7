"""Builds a slide from its checked lines, and fits it to one page."""

import re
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
            return [line.cells[-1].spelled(style) for line in lines if line.field == field]

        blocks = DrawnExhibit(exhibit, self.answer, lines, style).blocks if exhibit else self._diagrams(lines, style)
        points = [_parts(line, style) for line in lines if line.field == "text"]
        text, joint = [self._unheaded(point, exhibit) for point in points], self.assignment.phrases.sentence_joint
        # One sentence would leave the panel beside a chart nearly empty.
        has_lead = bool(blocks) and (
            self.visual in _WITH_A_LEAD
            or isinstance(blocks[-1], deck.Table)
            or (isinstance(blocks[-1], deck.Chart) and len(text) == 1)
        )
        prose = _prose(points if all(len(one) == 2 for one in points) else [[one] for one in text], is_alone=not blocks)
        shown = [*blocks, *([self.picture] if self.picture else [])]
        return Slide(
            title=without_full_stop(escape("".join(sentences("title")))),
            blocks=[*prose, *shown] if self.visual == "quiz" else [*shown, *([] if has_lead else prose)],
            lead=joint.join(text) if has_lead else "",
            takeaway=escape("".join(sentences("takeaway"))),
            source=escape(" ".join(filter(None, [self.source, exhibit.note if exhibit else ""]))),
            notes=joint.join(sentences("script")),
            links=[*_links(lines, style), *_no_claims(lines)],
        )

    def _unheaded(self, point: Sequence[str], exhibit: Exhibit | None) -> str:
        """Returns a point's sentence, with its heading only if that alone says which row or series it is about."""
        heading, sentence = point[0], point[-1]
        labels = [cell.text for cell in (*exhibit.header[1:], *(row[0] for row in exhibit.rows))] if exhibit else []
        names = (label_key(re.split("[(（]", label)[0]) for label in labels)
        is_needed = any(name and name in label_key(heading) and name not in label_key(sentence) for name in names)
        return self.assignment.phrases.led.format(heading, sentence) if is_needed else sentence

    def _listed(self, lines: Sequence[SlideLine]) -> Exhibit | None:
        header = next((line.cells for line in lines if line.field == "header"), None)
        rows = [line.cells for line in lines if line.field == "rows"]
        if not (header and rows) or self.visual in self.assignment.phrases.headers:
            return None
        exhibit = Exhibit(self.visual, header, rows)
        return balanced(exhibit, self.assignment.phrases.other) if self.visual == "waterfall" else exhibit

    def _diagrams(self, lines: Sequence[SlideLine], style: SlideStyle) -> list[Content]:
        return list(filter(None, [self._diagram(lines, style), self._schedule(lines, style)]))

    def _schedule(self, lines: Sequence[SlideLine], style: SlideStyle) -> Content | None:
        """A Gantt chart's tasks, or the steps that follow what is asked, in columns that most rows fill."""
        usual = self.assignment.phrases.headers.get(self.visual, ())
        header = next((_parts(line, style) for line in lines if line.field == "header"), [])
        header += usual[len(header) :]
        rows = [[*_parts(line, style), "", "", ""] for line in lines if line.field == "rows"]
        if not (usual and rows):
            return None
        needed = 3 if self.visual == "gantt" else 1
        filled = [sum(bool(row[at]) for row in rows) for at in range(len(usual))]
        kept = [at for at, count in enumerate(filled) if at < needed or 2 * count > len(rows)]
        for row in rows:
            if rest := [row[at] for at in range(len(usual)) if at not in kept and row[at]]:
                row[0] = self.assignment.phrases.aside.format(row[0], self.assignment.phrases.joint.join(rest))
        header, *rows = ([row[at] for at in kept] for row in (header, *rows))
        if self.visual == "gantt":
            return deck.Gantt(header=header, rows=rows)
        return deck.Table(header=header, rows=[[cell or "—" for cell in row] for row in rows])

    def _diagram(self, lines: Sequence[SlideLine], style: SlideStyle) -> Content | None:
        def own(field: str) -> list[SlideLine]:
            return [line for line in lines if line.field == field]

        def parts(line: SlideLine) -> list[str]:
            return _parts(line, style)

        def entry(line: SlideLine) -> deck.Entry:
            label, *details = parts(line)
            if line.field in ("terms", "factors") and line is not own(line.field)[0]:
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
        aspects, options = [name for line in own("aspects") for name in parts(line)], list(map(entry, own("items")))
        if aspects[1:] and options[1:] and all(len(one.details) == len(aspects) for one in options):
            rows = [[name, *(one.details[at] for one in options)] for at, name in enumerate(aspects)]
            return deck.Table(header=["", *(one.label for one in options)], rows=rows)
        kinds = {"tiles": "kpi", "options": "choices", "terms": "calculation", "factors": "calculation"}
        for field, kind in (kinds | {"items": "cards" if self.visual == "asks" else self.visual}).items():
            if entries := list(map(entry, own(field))):
                kind = "cards" if kind == "matrix" and len(entries) != 4 else kind
                across, up, *_ = [*(axis for line in own("axes") for axis in parts(line) if kind == "matrix"), "", ""]
                return deck.Diagram(kind=cast(deck.DiagramKind, kind), entries=entries, x_axis=across, y_axis=up)
        return None


def _parts(line: SlideLine, style: SlideStyle) -> list[str]:
    return [escape(cell.spelled(style)) for cell in line.cells]


def _prose(points: Sequence[Sequence[str]], *, is_alone: bool) -> list[Content]:
    """Each point is a sentence, or a heading and a sentence."""
    if points and all(len(point) == 2 for point in points):
        return [deck.Bullets(items=[deck.Item(text=f"**{heading}**: {text}") for heading, text in points])]
    if is_alone and len(points) > 1:
        return [deck.Bullets(items=[deck.Item(text=point[-1]) for point in points])]
    return [deck.Paragraph(text=point[-1]) for point in points]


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
