"""Render deck: Markdown or JSON to a PowerPoint file."""

from collections.abc import Generator
from dataclasses import replace
from typing import Any

from dify_plugin import Tool
from dify_plugin.entities.tool import ToolInvokeMessage

from draftdeck.deck import Deck, Paragraph, Slide, parse_deck, to_markdown
from draftdeck.errors import DraftDeckError
from draftdeck.messages import Notice
from draftdeck.pipeline import render_text, uploaded_images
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
    text, warnings = _with_more_slides(given.deck(), given.values.get("more_slides"))
    outcome = render_text(text, chosen_design(job), uploaded_images(given.images()), job.control)
    return deck_result(job, replace(outcome, warnings=(*warnings, *outcome.warnings)))


def _with_more_slides(text: str, replies: object) -> tuple[str, list[str]]:
    """Parses each reply alone, so that one's code fence or unclosed block cannot swallow the next."""
    if not replies:
        return text, []
    replies, parsed = replies if isinstance(replies, list) else [replies], parse_deck(text)
    # This is how Dify passes an empty field; after a bare cover it is an iteration's only slide, which failed.
    if replies in ([None], [""]) and parsed.deck.slides:
        return text, []
    slides, warnings = list(parsed.deck.slides), list(parsed.warnings)
    for number, reply in enumerate(replies, 1):
        name = Notice("added slide {number}", number=number)
        try:
            # An iteration that continues on error leaves null where a call failed.
            part = parse_deck(deck_text(reply), name)
        except DraftDeckError as error:
            warnings.append(
                Notice("The deck lacks {file}; see the node that wrote it. {message}", file=name, message=error)
            )
            continue
        slides += _as_slides(part.deck)
        warnings += part.warnings
    if len(slides) == len(parsed.deck.slides):
        raise DraftDeckError(
            Notice("None of the added slides was written. See the error of the node that writes them.")
        )
    return to_markdown(parsed.deck.model_copy(update={"slides": slides})), warnings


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
