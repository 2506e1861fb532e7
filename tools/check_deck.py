"""Check deck: audits any deck against its sources."""

from collections.abc import Generator
from dataclasses import asdict
from typing import Any

from dify_plugin import Tool
from dify_plugin.entities.tool import ToolInvokeMessage

from draftdeck.errors import DraftDeckError
from draftdeck.making.writer.decks import chosen_writer
from draftdeck.messages import Notice
from draftdeck.pipeline import Upload, check_deck
from tools.delivery import Result
from tools.design import chosen_design
from tools.job import Job
from tools.model import chosen_model
from tools.parameters import Parameters
from tools.runner import run_tool
from tools.sources import given_sources

# The daemon takes 5 MB in one message, and a claim with its evidence can have 4 KB.
_MOST_CLAIMS_LISTED = 1000
_MOST_CLAIMS_IN_TEXT = 50


class CheckDeck(Tool):
    def _invoke(self, tool_parameters: dict[str, Any]) -> Generator[ToolInvokeMessage]:
        return run_tool(self, tool_parameters, "check", _check)


def _check(job: Job) -> Result:
    given = job.parameters
    deck, design, sources = _deck(given), chosen_design(job), given_sources(job)
    model = None if given.flag("figures_only") else chosen_model(job)
    audit = check_deck(deck, (), model, job.control, design, given.writer(), sources.documents)

    counts, listed = audit.counts, list(audit.claims)
    if len(listed) > _MOST_CLAIMS_LISTED:
        job.warn(
            Notice(
                "Only {most_claims_listed:,} of the {listed:,} claims are listed, the unsupported ones first.",
                most_claims_listed=_MOST_CLAIMS_LISTED,
                listed=len(listed),
            )
        )
        listed = sorted(listed, key=lambda claim: claim.verdict != "unsupported")[:_MOST_CLAIMS_LISTED]
    claims = [asdict(claim) | {"reason": job.for_user(claim.reason)} for claim in listed]
    details = [
        Notice(
            'Slide {slide}: "{text}" is unsupported. {message}',
            slide=claim["slide"],
            text=claim["text"],
            message=claim["reason"],
        )
        for claim in claims
        if claim["verdict"] == "unsupported"
    ]
    if (more := counts["unsupported"] - _MOST_CLAIMS_IN_TEXT) > 0:
        details[_MOST_CLAIMS_IN_TEXT:] = [Notice("Another {more} claims are unsupported.", more=more)]
    summary = Notice(
        "Of the deck's claims, {count} are unsupported, {count2} supported, {count3} computed and {count4} unchecked.",
        count=counts["unsupported"],
        count2=counts["supported"],
        count3=counts["computed"],
        count4=counts["unchecked"],
    )
    variables = {"claims": claims, "counts": counts, "unsupported": counts["unsupported"]}
    writer = chosen_writer(given.writer(), model) if model else None
    return Result(summary, variables, audit.warnings, details, writer=writer)


def _deck(given: Parameters) -> Upload:
    text, files = given.deck().strip(), given.uploads("deck_file")
    if len(files) + bool(text) != 1:
        raise DraftDeckError(Notice("Give one deck to check: a file as deck_file, or its Markdown as deck."))
    return files[0] if files else Upload("deck", text.encode(errors="replace"))
