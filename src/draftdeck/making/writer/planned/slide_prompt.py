"""What one slide's writer is asked: the form that suits its visual and its evidence, and its place in the story."""

from collections import Counter

from draftdeck.making.facts.dossier import Dossier
from draftdeck.making.llm.model import Message
from draftdeck.making.llm.questions import Question, prompt
from draftdeck.making.sources import Passage, Picture
from draftdeck.making.writer.assignment import Assignment
from draftdeck.making.writer.phrases import has_own_phrases
from draftdeck.making.writer.plan import CHARTS, SIGNPOSTS, DeckPlan, SlidePlan
from draftdeck.making.writer.planned.answer_forms import AnswerForm
from draftdeck.making.writer.planned.sheets import Sheet, Sheets, is_only_a_figure
from draftdeck.making.writer.planned.small_models import shares_in
from draftdeck.making.writer.planned.storyline import figure_rules, kind_words
from draftdeck.text.measures import estimate_tokens

_ANSWER_TOKENS = 1500
_NEIGHBOURS_SHOWN = 20
_FIGURES_FOR_A_CHART = 3


def form_of(plan: DeckPlan, position: int, dossier: Dossier, sheets: Sheets, assignment: Assignment) -> AnswerForm:
    planned = plan.slides[position]
    has_a_picture = any(isinstance(one.part, Picture) for one in dossier.excerpts)
    visual = "points" if planned.visual == "picture" and not has_a_picture else planned.visual or "points"
    own = _sheets_to_copy(planned, dossier, sheets)
    is_last = all(later.visual in SIGNPOSTS for later in plan.slides[position + 1 :])
    extras = {
        "title": not planned.message or assignment.phrases.blank in planned.message,
        "header": visual in assignment.phrases.headers and not has_own_phrases(assignment.language),
        "takeaway": is_last and position > 0 and visual not in ("quiz", "asks"),
        "script": bool(assignment.script_minutes),
        "names": bool(own) and assignment.is_translated,
    }
    wanted = [name for name, is_wanted in extras.items() if is_wanted]
    has_passages = not own or any(isinstance(one.part, Passage) for one in dossier.excerpts)
    is_plain = assignment.has_a_small_model
    shares = shares_in(dossier.excerpts, assignment) if is_plain and visual in CHARTS and not own else None
    known = {"header": list(shares.header), "rows": list(map(list, shares.rows))} if shares else {}
    return AnswerForm(visual, own, wanted, has_passages, is_plain, {} if assignment.is_translated else known)


def slide_question(plan: DeckPlan, position: int, form: AnswerForm, evidence: str, assignment: Assignment) -> Question:
    planned, start = plan.slides[position], max(0, position - _NEIGHBOURS_SHOWN)
    around = plan.slides[start : position + _NEIGHBOURS_SHOWN + 1]
    instruction = prompt(
        __package__,
        "plain-slide" if form.is_plain else "slide",
        language=assignment.language_name,
        briefing=assignment.briefing,
        storyline="\n".join(f"{number}. {slide.message}" for number, slide in enumerate(around, start + 2)),
        voice=kind_words(assignment.kind, "voice"),
        grounds="State only what your evidence says." if assignment.documents else "Draw on general knowledge.",
        figures=figure_rules(assignment),
    )
    # The evidence comes last: a drafter looks back only so far, and most of a slide is copied from there.
    material = [
        f"Write slide {position + 2}. Its visual: {form.visual}.",
        f"Its title: {planned.message or '(none yet)'}",
        planned.wish and f"The author asks: {planned.wish}",
        form.explanation(assignment, assignment.spoken_length(len(plan.slides))),
        evidence and f"\nEvidence:\n{evidence}",
    ]
    text = "\n".join(filter(None, material))
    room = assignment.model.context_tokens - estimate_tokens(instruction + text)
    wanted = _ANSWER_TOKENS * (2 if assignment.script_minutes else 1)
    return Question(
        (Message("system", instruction),),
        text,
        form.schema,
        max(300, min(wanted, room // 2)),
    )


def _sheets_to_copy(planned: SlidePlan, dossier: Dossier, sheets: Sheets) -> list[Sheet]:
    """A plan cites first what its exhibit shows. A chart needs a table too where the passages have few figures."""
    own = [sheets.by_id[one.id] for one in dossier.excerpts if one.id in sheets.by_id]
    first = sheets.by_id.get(planned.evidence[0]) if planned.evidence else None
    if planned.visual == "table":
        return own if first and len(first.grid.measures) == len(first.columns) and _is_all_figures(first) else []
    units = Counter(
        fact.figure.unit for one in dossier.excerpts if one.id not in sheets.by_id for fact in one.stated.amounts
    )
    has_few = max(units.values(), default=0) < _FIGURES_FOR_A_CHART
    return own if planned.visual in CHARTS and (first or has_few) else []


def _is_all_figures(sheet: Sheet) -> bool:
    """A table with words in its cells is for the model to shorten."""
    rows = range(len(sheet.table.rows))
    cells = ((sheet.grid.fact(row, at), sheet.table.values[row][at]) for row in rows for at in sheet.columns.values())
    return all(is_only_a_figure(text) if fact else len(text) <= 3 for fact, text in cells)
