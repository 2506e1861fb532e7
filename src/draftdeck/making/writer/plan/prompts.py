"""A plan as one self-contained prompt for each slide, which a workflow's own model node answers in Markdown."""

from draftdeck.deck import escape
from draftdeck.making.writer.assignment import Assignment
from draftdeck.making.writer.dossiers import Dossiers
from draftdeck.making.writer.plan import CHARTS, DeckPlan

_NEIGHBOURS_SHOWN = 4
_TABLE = "| … | … (unit) |\n|---|---|\n| … | … |"
_POINTS = "- …"
_BODIES = {
    "kpi": f"::: kpi\n- figure: what it is\n:::\n{_POINTS}",
    "figure": "::: kpi\n- figure: what it is\n:::\n…",
    "quiz": "::: lead\nThe question, and never its answer\n:::\n::: choices\n- …\n- …\n:::",
    "calculation": "::: calculation\n- figure: what it is\n- × figure: what it is\n- = figure: what it is\n:::",
    "formula": "::: calculation\n- name: what it means\n- × name: what it means\n- = name: what it means\n:::",
    "table": _TABLE,
    "asks": f"::: cards\n- What is asked: why\n:::\n{_TABLE}",
    "gantt": "::: gantt\n| Task | Start | End |\n|---|---|---|\n| … | … | … |\n:::",
    "flow": "::: flow\n- … -> …\n- … -> …: condition\n:::",
    "tree": "::: tree\n- …\n    - …\n:::",
    "quote": "> …\n> — …",
    **{kind: f"::: {kind}\n- …: …\n:::" for kind in ("cards", "compare", "steps", "timeline", "matrix")},
    **{kind: f"::: chart {kind}\n{_TABLE}\n:::" for kind in CHARTS},
}


def slide_prompts(plan: DeckPlan, assignment: Assignment) -> list[str]:
    dossiers, prompts = Dossiers(plan, assignment), []
    for position, slide in enumerate(plan.slides):
        around = plan.slides[max(0, position - _NEIGHBOURS_SHOWN) : position + _NEIGHBOURS_SHOWN + 1]
        title, dossier = escape(slide.message) or "…", dossiers.of(slide)
        form = f"## {title}\n{_BODIES.get(slide.visual, _POINTS)}"
        form += "\n::: takeaway\n…\n:::" if slide is plan.slides[-1] else ""
        script = (
            f"Add about {assignment.spoken_length(len(plan.slides))} of notes for the speaker. "
            if assignment.script_minutes
            else ""
        )
        form += "\n::: notes\n…\n:::" if script else ""
        signposts = {"section": f"# {title} {{.section}}", "agenda": f"## {title}\n::: agenda\n:::"}
        grounds = (
            "State only what the evidence says, and copy its figures. Never tell a plan or a forecast as a fact."
            if dossier.excerpts
            else f"Invent no statistics or names: leave a blank such as {assignment.phrases.blank_example}."
        )
        lines = [
            f"Topic: {assignment.topic or plan.title}",
            assignment.audience and f"Audience: {assignment.audience}",
            f"Other slides cover: {'; '.join(one.message for one in around if one is not slide) or '-'}",
            f"This slide's headline: {slide.message or '(write one)'}",
            slide.wish,
            dossier.text and f"\nEvidence:\n{dossier.text}",
            f"\nWrite this one slide in {assignment.language_name}, with 3 to 5 short lines that prove its headline. "
            f"{grounds} {script}Answer with only Markdown, in this form:\n",
            signposts.get(slide.visual, form),
        ]
        prompts.append("\n".join(filter(None, lines)))
    return prompts
