"""Read, write, render and report: DraftDeck as a library."""

from draftdeck.making.audit.verdicts import Audit
from draftdeck.making.control import Control, Progress
from draftdeck.making.llm.model import Message, Model, ModelError, Reply, Request
from draftdeck.making.render import Design, ImageLoader, folder_images, uploaded_images
from draftdeck.network.protocol import new_job_id
from draftdeck.pipeline.decks import (
    Brief,
    Outcome,
    Plan,
    Upload,
    make_deck,
    plan_deck,
    read_sources,
    render_text,
)
from draftdeck.pipeline.each import EachDeck, make_decks
from draftdeck.pipeline.file_revisions import revise_file
from draftdeck.pipeline.gateway_client import GatewayClient
from draftdeck.pipeline.refresh import Refreshed, refresh_deck
from draftdeck.pipeline.revisions import check_deck, revise_deck
from draftdeck.pipeline.sums import Sums, sum_tables

__all__ = [
    "Audit",
    "Brief",
    "Control",
    "Design",
    "EachDeck",
    "GatewayClient",
    "ImageLoader",
    "Message",
    "Model",
    "ModelError",
    "Outcome",
    "Plan",
    "Progress",
    "Refreshed",
    "Reply",
    "Request",
    "Sums",
    "Upload",
    "check_deck",
    "folder_images",
    "make_deck",
    "make_decks",
    "new_job_id",
    "plan_deck",
    "read_sources",
    "refresh_deck",
    "render_text",
    "revise_deck",
    "revise_file",
    "sum_tables",
    "uploaded_images",
]
