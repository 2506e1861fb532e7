"""A slide that starts from another deck's lines, so that the model writes only those that do not hold."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from draftdeck.making.llm.questions import Answer, choice, listing, prompt, record, row
from draftdeck.making.writer.calls import attempt
from draftdeck.making.writer.each.porting import SlidePorter
from draftdeck.making.writer.planned.lines import SlideLine, line_of
from draftdeck.making.writer.planned.slide import PlannedSlide
from draftdeck.making.writer.result import WrittenSlide

_MARKS = ("rows", "highlight", "warn")


@dataclass(frozen=True)
class Start:
    lines: Sequence[SlideLine]
    answer: Answer
    column: str
    value: str
    is_known_to_hold: bool
    """They were written for these very figures."""


def start_from(first: PlannedSlide, porter: SlidePorter, *, is_same: bool) -> tuple[list[SlideLine], Answer] | None:
    """Returns the lines and choices of a slide for another value. None if that lacks the columns of its exhibit."""
    old, answer = first.answer, dict[str, object]()
    letter = next(iter(old.get("columns", ())), "")
    lines = [porter.line(line) for line in first.lines if line.field != "event" or is_same]
    if is_same:
        lines = [
            replace(line, mark=porter.mark(line.mark, letter)) if line.field == "event" else line for line in lines
        ]

    def mark(text: str) -> str:
        return porter.mark(text, letter) if letter else porter.words(text)

    for name in ("columns", *_MARKS):
        if name in old and (letter or name != "rows"):
            answer[name] = [one for one in map(mark, old[name]) if one] if isinstance(old[name], list) else []
    if letter and not all(map(mark, old.get("rows", ()))):
        del answer["rows"]
    if letter and not answer["columns"]:
        return None
    if is_same and "bracket" in old:
        answer["bracket"] = old["bracket"] | {end: mark(old["bracket"][end]) for end in ("from", "to")}
    if not is_same:
        # What is red in one deck may be the good news of another.
        answer["highlight"] = answer.pop("warn", None) or answer.get("highlight", [])
    return lines, answer | ({"answer": old["answer"]} if "answer" in old else {})


@dataclass
class AdaptedSlide(PlannedSlide):
    start: Start = field(kw_only=True)

    def versions(self) -> Iterator[WrittenSlide | None]:
        """No line is shown before the model has read it beside this deck's own evidence."""
        start = self.start
        if start.is_known_to_hold:
            yield from self.versions_of(start.answer, start.lines)
            return
        examined = self.examiner(start.answer).examined(start.lines)
        request = prompt(
            __package__,
            "adapt",
            column=start.column,
            value=start.value,
            blank=self.assignment.phrases.blank,
            lines="\n".join(f"{number}. {_shown(line)}" for number, line in enumerate(examined, 1)),
        )
        change = row(line=choice(str(number + 1) for number in range(len(examined))), text=str)
        question = replace(
            self.question,
            material=f"Slide {self.position + 2}. Evidence:\n{self._evidence}\n\n{request}",
            schema=record(changes=listing(change, 0, len(examined))),
            purpose="adapt",
        )
        result = attempt(question, self.assignment.model, self.assignment.control)
        if result.answer is None:
            self.failure = result.fault
            return
        changes = {int(one["line"]) - 1: one["text"] for one in result.answer["changes"]}
        lines = [self._changed(line, changes[at]) if at in changes else line for at, line in enumerate(start.lines)]
        kept = [line for line in lines if line]
        title = next((line for line in kept if line.field == "title"), None)
        answer = start.answer if title in start.lines else self._marked_for(title)
        if changes:
            # A new line may speak of a row that was not picked.
            answer = {name: own for name, own in answer.items() if name != "rows"}
        yield from self.versions_of(answer, kept)

    def _changed(self, line: SlideLine, text: str) -> SlideLine | None:
        parts = re.split(r" ?[|｜] ?", re.sub(r" ?<[^<>]*>|^\([a-z]+\) ", "", text)) if line.typed[1:] else [text]
        # A tile may lose its change, and a card may gain a line.
        parts += [""] * (min(len(line.typed), 2) - len(parts))
        changed = line_of(line.field, [re.sub(r" <[^<>]*>", "", part) for part in parts], self.dossier.by_id)
        return changed and replace(changed, mark=line.mark)

    def _marked_for(self, title: SlideLine | None) -> Answer:
        """A new title is about other rows: those whose cells or labels it names."""
        answer = {name: own for name, own in self.start.answer.items() if name not in _MARKS}
        letter = next(iter(answer.get("columns", ())), "")
        if title and (sheet := self.sheets.by_letter.get(letter)):
            text = title.typed[0]
            cells = {
                int(number) for own, number in re.findall(r"\b([a-z]+)(\d+)\b", text, re.ASCII) if own in sheet.columns
            }
            rows = [at for at in range(len(sheet.table.rows)) if not sheet.row_role(at)]
            named = [at for at in rows if sheet.row_label(at) in text] or [at for at in rows if at + 1 in cells]
            answer["highlight"] = [str(at + 1) for at in named[:3]]
        return answer


def _shown(line: SlideLine) -> str:
    return f"{line.shown}  REFUSED: {line.fault}" if line.fault else line.shown
