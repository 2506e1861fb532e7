"""Gives the figures and the periods' names in a slide's words their new values."""

from functools import partial

from draftdeck.making.refresh.report import Change, Report, quoted
from draftdeck.making.refresh.slides.cues import words_of
from draftdeck.making.refresh.slides.figures import Shown, figures_in, respelled
from draftdeck.making.refresh.slides.links import FigureLink, Rule, checksum
from draftdeck.making.refresh.slides.pages import Outcome, Page, Wording, sentence_at, sentence_spans
from draftdeck.making.refresh.updating.descriptions import restate
from draftdeck.making.refresh.updating.moves import Renaming, Step

_LONGEST_DIVIDER = 60


def work_out_figures(page: Page, wording: Wording, step: Step) -> None:
    for index, rule in sorted(wording.rules.items()):
        old = wording.figures[index]
        new = step.shown(rule, old.step, step.new.latest)
        if new is None:
            wording.reasons[index] = step.why(rule, step.new.latest)
        wording.outcomes[index] = Outcome(old, rule, new, sentence_at(wording.was, old.start))
        page.amounts.append((old.value, new, rule.formula))
        page.is_changed |= new is not None and new != old.value


def write_wording(page: Page, wording: Wording, step: Step, of_slide: Renaming | None, report: Report) -> None:
    """`of_slide` is None where the slide has no figures that are for the new period."""
    edits: list[tuple[int, int, str]] = []
    where = quoted(page.where(wording))
    for outcome in wording.outcomes.values():
        if outcome.new is not None and outcome.new != outcome.old.value:
            old, new = outcome.old, respelled(outcome.old, outcome.new, page.habits.in_prose)
            edits.append((old.start, old.end, new))
            source = partial(step.source, outcome.rule.formula, step.new.latest)
            report.changes.append(Change(page.number, "figure", where, old.text, new, source))
            if outcome.new and (old.is_signed or old.is_change) and _is_the_only_change(wording, old):
                for paragraph in wording.paragraphs:
                    paragraph.point_arrow(is_up=(outcome.new > 0) != outcome.rule.is_negated)
    for number, (start, end) in enumerate(sentence_spans(wording.was) if words_of(wording.was).periods else ()):
        sentence = wording.was[start:end]
        own = [one.rule.formula for one in wording.outcomes.values() if one.sentence == number]
        renaming = (
            Renaming(step).add(own)
            if own and of_slide
            else of_slide
            if _names_the_slides_period(page, wording, sentence)
            else None
        )
        is_chosen = not renaming and bool(wording.chosen_periods)
        for found, name in (renaming or Renaming(step).add(())).names(sentence) if renaming or is_chosen else ():
            at = start + found.start
            if (
                name
                and (not is_chosen or at in wording.chosen_periods)
                and wording.paragraphs[0].is_editable(at, start + found.end)
            ):
                edits.append((at, start + found.end, name))
                wording.moved.add(number)
                report.changes.append(Change(page.number, "period", quoted(sentence), found.text, name))
    for start, end, new in sorted(edits, reverse=True):
        wording.replace(start, end, new)
    if edits:
        restate(wording.shape, {wording.was[start:end]: new for start, end, new in edits})


def _is_the_only_change(wording: Wording, figure: Shown) -> bool:
    return all(one is figure or not (one.is_signed or one.is_change) for one in wording.figures)


def announces_the_deck(page: Page) -> bool:
    """Whether a slide is the cover or a divider, whose period is the deck's though it has no figures."""
    shown = [
        one for one in page.wordings if one.shape.part is page.slide.part and one.shape.placeholder not in ("ftr", "dt")
    ]
    has_objects = any(one.kind not in ("text", "other") for one in page.slide.shapes)
    is_a_divider = (
        len(shown) <= 2
        and not has_objects
        and all(not one.figures and len(one.was) < _LONGEST_DIVIDER for one in shown)
    )
    return page.number == 1 or is_a_divider


def _names_the_slides_period(page: Page, wording: Wording, sentence: str) -> bool:
    """A heading or a label does. A sentence without figures tells what happened then, and stays true of that period."""
    words = words_of(sentence)
    is_on_the_slide = wording.shape.part is page.slide.part
    if wording.is_heading or (is_on_the_slide and (page.number == 1 or "origin" in words.cues)):
        return True
    is_a_caption = any(page.caption(one) == wording.was for one in page.wordings if one.rules)
    return is_a_caption or not (words.topics or words.cues & {"above", "below", "extreme", "verdict", "unmeasured"})


def is_renamed_by_rule(page: Page, wording: Wording) -> bool:
    """Whether code will see to a paragraph's periods, so that no model need be asked."""
    is_live = any(one.link for one in page.exhibits) or any(one.rules for one in page.wordings)
    follows = is_live or announces_the_deck(page) or wording.shape.placeholder == "ftr"
    return bool(wording.rules) or (follows and _names_the_slides_period(page, wording, wording.was))


def figure_links(wordings: list[Wording], page: Page) -> tuple[FigureLink, ...]:
    """Returns the links of a shape's figures, as they now stand."""
    figures = {wording: figures_in(wording.text, page.habits) for wording in wordings}
    rules: dict[tuple[Wording, int], Rule] = {}
    for wording, own in figures.items():
        for index, outcome in wording.outcomes.items():
            value = outcome.old.value if outcome.new is None else outcome.new
            fitting = [
                (abs(at - index), at) for at, one in enumerate(own) if one.value == value and (wording, at) not in rules
            ]
            if fitting:
                rules[wording, min(fitting)[1]] = outcome.rule
    unlinked = {
        abs(one.value) for wording, own in figures.items() for at, one in enumerate(own) if (wording, at) not in rules
    }
    values = {(wording, at): figures[wording][at].value for wording, at in rules}
    return tuple(
        FigureLink(checksum(abs(value)), wording.place, at, rules[wording, at], abs(value) in unlinked, value < 0)
        for (wording, at), value in values.items()
    )
