"""Has a model mend the sentences that the new data makes false, and a second call review what it wrote."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import NamedTuple

from draftdeck.making.control import Control
from draftdeck.making.llm.model import Message, Model
from draftdeck.making.llm.questions import Answer, Question, choice, listing, prompt, record
from draftdeck.making.refresh.data.formulas import Comparison, Formula, Sum, earlier, narrowed, sums_in
from draftdeck.making.refresh.linking.axes import taken_at
from draftdeck.making.refresh.linking.matching import Kind, fits
from draftdeck.making.refresh.report import Change, Report
from draftdeck.making.refresh.slides.cues import words_of
from draftdeck.making.refresh.slides.figures import MARKS, Shown, figures_in, without_marks
from draftdeck.making.refresh.slides.links import GridLink, Rule
from draftdeck.making.refresh.slides.pages import Outcome, Page, Wording, is_in_japanese, sentence_at
from draftdeck.making.refresh.slides.settings import Setting
from draftdeck.making.refresh.updating.claims import Judge, Suspect
from draftdeck.making.refresh.updating.moves import Step
from draftdeck.making.writer.calls import attempt_all

_MOST_LINES, _MOST_ROWS, _MOST_SUBJECTS = 30, 30, 4
_TOKENS_A_LINE = 120


class _Fact(NamedTuple):
    formula: Formula
    value: Decimal
    kind: Kind


@dataclass
class _Slide:
    page: Page
    step: Step
    lines: list[Wording]
    suspects: list[Suspect]
    facts: list[_Fact] = field(default_factory=list)
    told: list[str] = field(default_factory=list)
    rewrites: dict[Wording, str] = field(default_factory=dict)


def rewrite_claims(
    pages: Sequence[tuple[Page, Step, list[Suspect]]], judge: Judge, model: Model, control: Control, report: Report
) -> tuple[list[Suspect], set[Wording]]:
    """Returns the sentences that must still be marked, and the paragraphs that the model has read."""
    slides = [slide for page, step, suspects in pages if (slide := _slide(page, step, suspects, judge)).lines]
    unsettled = {page: suspects for page, _, suspects in pages}
    attempts = attempt_all([_question(slide) for slide in slides], model, control) if slides else []
    read = set[Wording]()
    for slide, attempt in zip(slides, attempts, strict=True):
        if attempt.answer is not None:
            slide.rewrites = {slide.lines[int(one["line"]) - 1]: one["text"] for one in attempt.answer["rewrites"]}
            read.update(slide.lines)
    drafts = [(slide, own) for slide in slides if (own := _drafts(slide))]
    reviews = attempt_all([_review(slide, own) for slide, own in drafts], model, control) if drafts else []
    mended = set[Wording]()
    for (slide, own), review in zip(drafts, reviews, strict=True):
        for number, (wording, (text, outcomes)) in enumerate(own.items(), 1):
            if review.answer is not None and str(number) not in review.answer["failed"]:
                _apply(slide.page, wording, text, outcomes, report)
                mended.add(wording)
    left = [one for suspects in unsettled.values() for one in suspects if one.is_false or one.wording not in read]
    for slide in slides:
        named = {one.wording for one in left}
        doubted = [one for one, text in slide.rewrites.items() if text != _line(one) and one not in named]
        left += [
            Suspect(one, next((own.sentence for own in slide.suspects if own.wording is one), 0), False)
            for one in doubted
        ]
    return [one for one in left if one.wording not in mended], read


def _line(wording: Wording) -> str:
    return " ".join(without_marks(wording.text).split())


def _slide(page: Page, step: Step, suspects: list[Suspect], judge: Judge) -> _Slide:
    suspected = {one.wording for one in suspects}
    lines = [
        one
        for one in page.wordings
        if one in suspected
        or (page.is_changed and len(one.was) > 5 and (words_of(one.was).topics or (one.outcomes and len(one.was) > 16)))
    ]
    slide = _Slide(page, step, sorted(lines, key=lambda one: one not in suspected)[:_MOST_LINES], suspects)
    slide.lines.sort(key=page.wordings.index)
    if slide.lines:
        slide.told = list(dict.fromkeys(_facts(slide, judge)))
    return slide


def _facts(slide: _Slide, judge: Judge) -> Iterator[str]:
    page, step = slide.page, slide.step
    latest = step.new.latest

    def told(formula: Formula) -> Iterator[str]:
        if (value := step.ledger.value(formula, latest)) is not None:
            slide.facts.append(fact := _Fact(formula, value, _kind(formula, step)))
            ending = {"amount": "", "percent": "%", "points": " points"}[fact.kind.name]
            yield f"{step.source(formula, latest)} = {round(value, 3).normalize():,f}{ending}"

    for outcome in (one for wording in page.wordings for one in wording.outcomes.values()):
        yield from told(outcome.rule.formula)
    topics = judge.by_slide.get(page.number) or judge.topics
    subjects = [
        one.sum for one in topics if not (one.sum.stretch and one.sum.stretch.back) and judge.is_actual(one.sum, step)
    ]
    for one in list(dict.fromkeys(subjects))[:_MOST_SUBJECTS]:
        yield from told(one)
        for base in judge.comparisons(one, step).values():
            for formula in (base, Comparison("change", one, base), Comparison("growth", one, base)):
                yield from told(formula)
    for exhibit in (one for one in page.exhibits if one.link):
        assert exhibit.link
        link, grid = exhibit.link, exhibit.grid.turned(exhibit.link.is_transposed)
        yield " | ".join([f"{'Chart' if exhibit.shape.chart else 'Table'}:", *(line.text for line in grid.columns)])
        for line, row, texts in list(zip(grid.rows, link.rows, grid.texts, strict=True))[-_MOST_ROWS:]:
            yield " | ".join([f"  {line.text}", *texts])
            for column in (one for one in link.columns if one.rule and (row.labels or row.moment is not None)):
                assert column.rule
                when = taken_at(
                    column.moment if row.moment is None else row.moment,
                    link.timeline.step if link.timeline else 1,
                    latest,
                )
                list(told(earlier(narrowed(column.rule.formula, row.labels), (latest or 0) - (when or 0))))
        yield from (line for formula in _of_other_leaders(slide, link) for line in told(formula))


def _of_other_leaders(slide: _Slide, link: GridLink) -> Iterator[Formula]:
    """A sentence about the first of a ranking needs the same figures of the one that now is, or now is last."""
    rows = [row.labels[0] for row in link.rows if len(row.labels) == 1]
    for outcome in (
        (one for wording in slide.page.wordings for one in wording.outcomes.values()) if slide.suspects else ()
    ):
        formula = outcome.rule.formula
        for label in (one for own in list(sums_in(formula))[:1] for one in own.where if one in rows):
            for other in rows[:_MOST_ROWS]:
                yield _relabelled(formula, label, other)


def _relabelled(formula: Formula, old: tuple[str, str], new: tuple[str, str]) -> Formula:
    if isinstance(formula, Comparison):
        return Comparison(formula.name, _relabelled(formula.of, old, new), _relabelled(formula.to, old, new))
    return (
        replace(formula, where=tuple(new if one == old else one for one in formula.where))
        if isinstance(formula, Sum)
        else formula
    )


def _kind(formula: Formula, step: Step) -> Kind:
    if isinstance(formula, Comparison):
        inner = _kind(formula.of, step)
        if formula.name == "change":
            return Kind("points") if inner.name == "percent" else inner
        return Kind("amount" if formula.name == "ratio" else "percent")
    book = step.ledger.book_of(formula) if isinstance(formula, Sum) else None
    unit = book.totals(formula.measure, formula.where, formula.unless)[1] if book and isinstance(formula, Sum) else ""
    return Kind("percent" if unit == "%" else "amount", unit)


def _question(slide: _Slide) -> Question:
    lines = []
    for number, wording in enumerate(slide.lines, 1):
        lines.append(f"{number}. {_line(wording)}")
        if wording.text != wording.was:
            lines.append(f"   (before the update: {' '.join(without_marks(wording.was).split())})")
        if any(one.is_false and one.wording is wording for one in slide.suspects):
            lines.append("   (arithmetic shows that this is no longer true)")
    numbers = choice(map(str, range(1, len(slide.lines) + 1)))
    schema = record(rewrites=listing(record(line=numbers, text=str), 0, len(slide.lines)))

    def faults(rewrites: list[Answer]) -> Iterator[str]:
        for one in rewrites:
            wording = slide.lines[int(one["line"]) - 1]
            if isinstance(fault := _outcomes(slide, wording, one["text"]), str):
                yield f'the facts do not give "{fault}" just once'

    opening = (Message("system", prompt(__package__, "claims")),)
    tokens = 40 + _TOKENS_A_LINE * min(6, len(slide.lines))
    return Question(opening, _material(slide, lines), schema, tokens, {"rewrites": faults}, purpose="claims")


def _review(slide: _Slide, drafts: dict[Wording, tuple[str, dict[int, Outcome]]]) -> Question:
    lines = [
        f"{number}. {text}\n   (it replaces: {_line(one)})" for number, (one, (text, _)) in enumerate(drafts.items(), 1)
    ]
    schema = record(failed=listing(choice(map(str, range(1, len(drafts) + 1))), 0, len(drafts)))
    return Question(
        (Message("system", prompt(__package__, "review")),), _material(slide, lines), schema, 60, purpose="review"
    )


def _material(slide: _Slide, lines: list[str]) -> str:
    latest = slide.step.new.latest
    period = [f"The slide now reports on {slide.step.new.name(latest)}."] if latest is not None else []
    return "\n".join([*period, "Facts, from the new data:", *slide.told, "", "Lines:", *lines])


def _drafts(slide: _Slide) -> dict[Wording, tuple[str, dict[int, Outcome]]]:
    found = {}
    for wording, text in slide.rewrites.items():
        is_usable = text and text != _line(wording) and is_in_japanese(text) == is_in_japanese(wording.was)
        if is_usable and not isinstance(outcomes := _outcomes(slide, wording, text), str):
            found[wording] = text, outcomes
    return found


def _outcomes(slide: _Slide, wording: Wording, text: str) -> dict[int, Outcome] | str:
    """Returns the links of a rewritten line's figures, or the first figure that has no source."""
    outcomes, words = {}, words_of(text)
    setting = Setting(words, words, words, slide.page.number)
    unlinked = [one.value for at, one in enumerate(wording.figures) if at not in wording.outcomes]
    for index, figure in enumerate(figures_in(text, slide.page.habits)):
        own = [
            one
            for one in wording.outcomes.values()
            if abs(one.old.value if one.new is None else one.new) == abs(figure.value)
        ]
        rules = [_turned(one, figure) for one in own] or _rules(figure, slide.facts, setting)
        if figure.value in unlinked and not own:
            continue
        if not rules:
            return figure.text
        rule = replace(
            rules[0],
            rivals=tuple(dict.fromkeys([*rules[0].rivals, *(one for one in rules if one.formula != rules[0].formula)])),
        )
        outcomes[index] = Outcome(
            figure, rule, None if own and own[0].new is None else figure.value, sentence_at(text, figure.start)
        )
    return outcomes


def _turned(outcome: Outcome, figure: Shown) -> Rule:
    """As where "rose -2%" has become "fell 2%"."""
    value = outcome.old.value if outcome.new is None else outcome.new
    return outcome.rule if (value < 0) == (figure.value < 0) else outcome.rule.negated()


def _rules(figure: Shown, facts: list[_Fact], setting: Setting) -> list[Rule]:
    ways = [
        (cost, rule(one.formula))
        for one in facts
        for cost, rule in fits(figure, one.value, one.kind, setting, cuts_digits=False)
    ]
    least = min((cost for cost, _ in ways), default=0)
    return [rule for cost, rule in ways if cost <= min(least + 0.2, 1.5)]


def _apply(page: Page, wording: Wording, text: str, outcomes: dict[int, Outcome], report: Report) -> None:
    old = wording.text
    for mark in MARKS:
        while (at := wording.text.find(mark)) >= 0:
            wording.replace(at, at + len(mark), "")
    # The reply has lost any bullet that was typed, and the line's breaks.
    opening = wording.text[: len(wording.text) - len(wording.text.lstrip("・•-* \u3000"))]
    for paragraph in wording.paragraphs:
        paragraph.rewrite(opening + text.removeprefix(opening))
    wording.outcomes, wording.is_rewritten = outcomes, True
    report.changes.append(Change(page.number, "claim", "", without_marks(old), wording.text))
