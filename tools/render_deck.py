"""Render deck: Markdown or JSON to a PowerPoint file."""

from collections.abc import Generator
from dataclasses import replace
from typing import Any

from dify_plugin import Tool
from dify_plugin.entities.tool import ToolInvokeMessage

from draftdeck.deck import Deck, Paragraph, Slide, parse_deck, to_markdown
from draftdeck.errors import DraftDeckError
from draftdeck.messages import Notice, joined
from draftdeck.pipeline import GatewayClient, render_text, uploaded_images
from tools.delivery import Result, deck_result
from tools.design import chosen_design
from tools.job import Job
from tools.parameters import deck_text
from tools.runner import run_tool


class RenderDeck(Tool):
    def _invoke(self, tool_parameters: dict[str, Any]) -> Generator[ToolInvokeMessage]:
        return run_tool(self, tool_parameters, "deck", _render)


def _render(job: Job) -> Result:
    given = job.parameters
    text, warnings = _with_more_slides(job, given.deck(), given.values.get("more_slides"))
    outcome = render_text(text, chosen_design(job), uploaded_images(given.images()), job.control)
    return deck_result(job, replace(outcome, warnings=(*warnings, *outcome.warnings)))


def _with_more_slides(job: Job, text: str, replies: object) -> tuple[str, list[str]]:
    """Parses each reply alone, so that one's code fence or unclosed block cannot swallow the next."""
    if not replies:
        return text, []
    replies, parsed = replies if isinstance(replies, list) else [replies], parse_deck(text)
    # This is how Dify passes an empty field; after a bare cover it is an iteration's only slide, which failed.
    if replies in ([None], [""]) and parsed.deck.slides:
        return text, []
    slides, warnings = list(parsed.deck.slides), list(parsed.warnings)
    for number, reply in enumerate(replies, len(slides) + 1 + bool(parsed.deck.title)):
        try:
            # An iteration that continues on error leaves null where a call failed.
            if not deck_text(reply).strip():
                raise DraftDeckError(_cause_of_failure(job))
            part = parse_deck(deck_text(reply), Notice("slide {number}", number=number))
        except DraftDeckError as error:
            warnings.append(Notice("Slide {number} of the plan is missing. {message}", number=number, message=error))
            continue
        slides += _as_slides(part.deck)
        warnings += part.warnings
    if len(slides) == len(parsed.deck.slides):
        raise DraftDeckError(joined([Notice("None of the added slides was written."), _cause_of_failure(job)]))
    return to_markdown(parsed.deck.model_copy(update={"slides": slides})), warnings


def _cause_of_failure(job: Job) -> str:
    """Dify passes on nothing of a failed call, but the gateway saw it."""
    figures = (job.server and GatewayClient(job.server.url, job.server.key).figures(job.id)) or {}
    if figures.get("error"):
        return Notice("The model server failed: {message}", message=figures["error"])
    if figures.get("cut_off_calls"):
        return Notice("The model's reply was cut off. Raise max_tokens in the node that writes the slides.")
    return Notice("The node that writes the slides failed or wrote nothing. Its error is in the run's tracing.")


def _as_slides(part: Deck) -> list[Slide]:
    """A reply that began with `#` was read as a cover, with whatever follows on a slide of no title."""
    if not part.title:
        return part.slides
    first, rest = Slide(), part.slides
    if rest and not rest[0].title:
        first, *rest = rest
    lead = [Paragraph(text=part.subtitle)] if part.subtitle else []
    notes = "\n".join(filter(None, [part.notes, first.notes]))
    evidence = "\n".join(filter(None, [part.evidence, first.evidence]))
    return [Slide(title=part.title, blocks=[*lead, *first.blocks], notes=notes, evidence=evidence), *rest]
