"""A plan as rows that the page edits, and as the Markdown that the writer follows."""

from collections.abc import Sequence
from dataclasses import replace

from draftdeck.making.writer.plan import SlidePlan
from draftdeck.making.writer.plan.markdown import plan_markdown, read_plan
from draftdeck.messages import Notice, slide_of
from draftdeck.workbench.records import KeptPlan, PlanRow

FIRST_ROW = 2
"""The number of the slide that follows the cover."""


def kept_plan(markdown: str, warnings: Sequence[str] = (), name: str = Notice("The plan")) -> KeptPlan:
    plan = read_plan(markdown, name)
    rows = [
        PlanRow(
            origin=index,
            message=slide.message,
            visual=slide.visual,
            wish=slide.wish,
            warnings=[warning for warning in warnings if slide_of(warning) == index + FIRST_ROW],
        )
        for index, slide in enumerate(plan.slides)
    ]
    others = [warning for warning in warnings if not any(warning in row.warnings for row in rows)]
    return KeptPlan(original=markdown, title=plan.title, subtitle=plan.subtitle, rows=rows, warnings=others)


def markdown_of(kept: KeptPlan) -> str:
    """A row that was added and left blank is no slide."""
    if not kept.is_edited:
        return kept.original
    plan, slides = read_plan(kept.original), []
    for row in kept.rows:
        original = SlidePlan("") if row.origin is None else plan.slides[row.origin]
        slide = replace(original, message=_one_line(row.message), visual=row.visual, wish=_wish(row.wish))
        if slide != SlidePlan(""):
            slides.append(slide)
    # Moving or removing slides leaves each message with its evidence, so the model need not be asked again.
    known = {(slide.message, slide.evidence, slide.wish) for slide in plan.slides}
    is_edited = plan.is_edited or any((slide.message, slide.evidence, slide.wish) not in known for slide in slides)
    title, subtitle = _one_line(kept.title), _one_line(kept.subtitle)
    return plan_markdown(replace(plan, title=title, subtitle=subtitle, slides=tuple(slides), is_edited=is_edited))


def own_words(kept: KeptPlan | None) -> list[str]:
    """What the user wrote in it, as far as the page knows."""
    if not kept:
        return []
    given = set(kept_plan(kept.original).words) - set(kept.own_words)
    return [text for text in kept.words if text.strip() and text not in given]


def move_row(plan: KeptPlan, key: str, step: int) -> None:
    for index, row in enumerate(plan.rows):
        if row.key == key:
            plan.rows.insert(max(0, index + step), plan.rows.pop(index))
            plan.is_edited = True
            return


def remove_row(plan: KeptPlan, key: str) -> None:
    plan.rows, plan.is_edited = [row for row in plan.rows if row.key != key] or [PlanRow()], True


def add_row(plan: KeptPlan) -> None:
    plan.rows, plan.is_edited = [*plan.rows, PlanRow()], True


def _one_line(text: str) -> str:
    """What looks like the start of a comment would hide the text after it."""
    return " ".join(text.splitlines()).strip().replace("<!--", "<!-")


def _wish(text: str) -> str:
    """A line that began like a heading would start a slide."""
    lines = [line for line in map(_one_line, text.splitlines()) if line]
    return "\n".join(f"- {line}" if line[0] in "#＃" else line for line in lines)
