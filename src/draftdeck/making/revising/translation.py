"""Translates lines. Each must keep its own figures and units, and pass a review, or else it stays as it was."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from draftdeck.making.editing.styled_text import unmarked
from draftdeck.making.facts.dossier import Dossier
from draftdeck.making.llm.model import Message
from draftdeck.making.llm.questions import Question, prompt
from draftdeck.making.revising.edits import entries, line_names, replacements
from draftdeck.making.revising.fitting import Fit
from draftdeck.making.revising.lines import Edits, Line, SlideLines
from draftdeck.making.writer.assignment import Assignment
from draftdeck.making.writer.calls import attempt
from draftdeck.making.writer.planned.changes import RevisionError
from draftdeck.making.writer.planned.review import refusals, review_question
from draftdeck.messages import Notice
from draftdeck.text import find_quantities, read_heading, read_quantity
from draftdeck.text.measures import ems, estimate_tokens

_TOKENS_A_CALL, _TOKENS_A_LINE = 1500, 6
_LONGEST_TERM, _SHORTEST_TO_CUT = 40, 4
_COMFORTABLE = 0.8


@dataclass
class Translated:
    texts: dict[str, str] = field(default_factory=dict)
    """By the old text."""
    faults: dict[str, str] = field(default_factory=dict)
    """Why the others stay."""
    is_reviewed: bool = True


@dataclass(frozen=True)
class Translation:
    lines: Sequence[Line]
    slide: SlideLines | None
    """None for the terms that slides share."""
    context: str
    assignment: Assignment
    """Its language is the new one."""
    terms: Mapping[str, str] = field(default_factory=dict)
    fits: Sequence[Fit] = ()

    def results(self) -> Iterator[Translated]:
        wanted = list({line.text: line for line in self.lines if has_words(line.text)}.values())
        done = Translated({line.text: self.terms[line.text] for line in wanted if line.text in self.terms})
        self._ask(dict.fromkeys((line for line in wanted if line.text not in done.texts), ""), done)
        again = {line: f"It was refused: {done.faults[line.text]}." for line in wanted if line.text in done.faults}
        self._ask(dict(self._too_long(done)) | again, done)
        done.faults = {text: fault for text, fault in done.faults.items() if text not in done.texts}
        yield done

    def _ask(self, remarks: Mapping[Line, str], done: Translated) -> None:
        for lines in self._batches():
            if not (names := line_names([line for line in lines if line in remarks])):
                continue
            result = attempt(self._question(lines, names, remarks), self.assignment.model, self.assignment.control)
            if result.answer is None:
                raise RevisionError(result.fault)
            answers = {name: text for name, _, text in entries(result.answer["text"])}
            texts = {line: answers.get(name, "") for line, name in names.items()}
            faults = {line: next(_faults(line, text), "") for line, text in texts.items()}
            faults |= self._doubts({line: texts[line] for line in texts if not faults[line]}, lines, done)
            done.texts |= {line.text: text for line, text in texts.items() if not faults[line]}
            done.faults |= {line.text: fault for line, fault in faults.items() if fault}

    def _batches(self) -> Iterator[list[Line]]:
        batch, used, budget = list[Line](), 0, min(_TOKENS_A_CALL, self.assignment.model.context_tokens // 10)
        for line in (one for one in self.lines if one.kind != "object"):
            size = estimate_tokens(line.text) + _TOKENS_A_LINE
            if batch and used + size > budget:
                yield batch
                batch, used = [], 0
            batch.append(line)
            used += size
        yield batch

    def _question(self, lines: Sequence[Line], names: Mapping[Line, str], remarks: Mapping[Line, str]) -> Question:
        marks, said = prompt(__package__, "marks"), "\n".join(line.words for line in names).casefold()
        rules = prompt(__package__, "translate", language=self.assignment.language_name, marks=marks)
        terms = [
            f"{unmarked(old)} = {unmarked(new)}" for old, new in self.terms.items() if unmarked(old).casefold() in said
        ]
        told = [f"{name}: {remarks[line]}" for line, name in names.items() if remarks[line]]
        listed = "\n".join(f"[{name}] {line.text}" for line, name in names.items())
        parts = [
            self.context,
            "\n".join(["The deck's terms:", *terms]) if terms else "",
            f"The slide:\n{self.slide.shown(names, lines)}" if self.slide else f"Labels from its slides:\n{listed}",
            "\n".join(["You have translated these before.", *told]) if told else "",
        ]
        tokens = 200 + 4 * estimate_tokens(listed)
        purpose = "repair" if told else "revision"
        return Question((Message("system", rules),), "\n\n".join(filter(None, parts)), None, tokens, purpose=purpose)

    def _doubts(self, texts: Mapping[Line, str], lines: Sequence[Line], done: Translated) -> dict[Line, str]:
        changed = [line for line, text in texts.items() if unmarked(text) != line.words]
        if not changed:
            return {}
        pairs = [f"{unmarked(texts[line])}  (translates: {line.words})" for line in changed]
        evidence = unmarked(" / ".join(line.text for line in lines))
        question = review_question(pairs, evidence, self.assignment.language_name)
        result = attempt(question, self.assignment.model, self.assignment.control)
        if result.answer is None or result.faults:
            done.is_reviewed = False
            return {}
        return dict(zip(changed, refusals(result.answer, len(changed)), strict=True))

    def _too_long(self, done: Translated) -> Iterator[tuple[Line, str]]:
        edits = edits_of(self.lines, done.texts)
        new = replacements(edits)
        for fit in self.fits:
            own = [line for line in edits.texts if any(fit.holds(one.element) for one in line.paragraphs)]
            if not own or (scale := fit.scale(new) or 0) >= _COMFORTABLE:
                continue
            for line in own:
                words = unmarked(done.texts[line.text])
                if ems(words) > max(_SHORTEST_TO_CUT, ems(line.words)):
                    length = round(len(words) * max(scale, 0.65, ems(line.words) / ems(words)))
                    yield line, f'"{words}" is too long for its box. Say it in about {length} characters if you can.'


def edits_of(lines: Sequence[Line], texts: Mapping[str, str]) -> Edits:
    return Edits({line: [texts[line.text]] for line in lines if texts.get(line.text, line.text) != line.text})


def shared_terms(slides: Sequence[SlideLines]) -> list[Line]:
    """Returns the labels that must read alike on several slides."""
    labels = [
        {line.text: line for line in slide.lines if len(line.words) <= _LONGEST_TERM and has_words(line.text)}
        for slide in slides
    ]
    uses = Counter(text for own in labels for text in own)
    return list({text: line for own in labels for text, line in own.items() if uses[text] > 1}.values())


def has_words(text: str) -> bool:
    """A figure such as `12kg` reads alike in every language."""
    words = unmarked(text)
    figure = read_quantity(words)
    is_a_figure = figure is not None and words.isascii() and figure.scale == 1 and len(figure.suffix.strip()) <= 2
    return any(map(str.isalpha, words)) and not is_a_figure


def _faults(line: Line, text: str) -> Iterator[str]:
    old, new = line.words, unmarked(text)
    if not new:
        yield Notice("its translation is missing")
    for styled in line.paragraphs[:1]:
        yield from (Notice("{mark} is missing", mark=mark) for mark in styled.lost(text))
    headings = read_heading(old), read_heading(new)
    units = {one.scale for one in headings if one.is_known and one.scale > 1}
    currencies = {one.unit for one in headings if one.is_known and one.unit}
    if len(currencies) > 1 or not all(_names_scale(words, scale) for scale in units for words in (old, new)):
        yield Notice('"{text}" gives the figures another unit or scale', text=new)
    for match in Dossier([], old).gate.read(new):
        if match.fault and not match.is_open and match.mention.figure.value not in units:
            yield match.fault
    for match in Dossier([], new).gate.read(old):
        figure = match.mention.figure
        # One is often a word in the other language, as in "per order" and "first".
        is_an_idiom = figure.is_in_words or (not figure.unit and figure.value == 1)
        if match.fault and not (is_an_idiom or figure.value in units):
            yield Notice('"{figure}" is missing', figure=match.text)


def _names_scale(words: str, scale: float) -> bool:
    """English has no word for 億, and so names the amount."""
    named = (read_heading(words).scale, read_heading(f"({words})").scale)
    return scale in (*named, *(figure.value for figure in find_quantities(words)))
