"""Read, write, render and report: DraftDeck as a library."""

from draftdeck.making.audit.verdicts import Audit, CheckedClaim
from draftdeck.making.control import Control, Progress
from draftdeck.making.llm.model import Message, Model, ModelError, Reply, Request
from draftdeck.making.render import THEMES, Design, ImageLoader, folder_images, uploaded_images
from draftdeck.network.protocol import JOB_HEADER, base_url, job_header, new_job_id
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
from draftdeck.pipeline.gateway import Gateway
from draftdeck.pipeline.revisions import check_deck, revise_deck

__all__ = [
    "JOB_HEADER",
    "THEMES",
    "Audit",
    "Brief",
    "CheckedClaim",
    "Control",
    "Design",
    "Gateway",
    "ImageLoader",
    "Message",
    "Model",
    "ModelError",
    "Outcome",
    "Plan",
    "Progress",
    "Reply",
    "Request",
    "Upload",
    "base_url",
    "check_deck",
    "folder_images",
    "job_header",
    "make_deck",
    "new_job_id",
    "plan_deck",
    "read_sources",
    "render_text",
    "revise_deck",
    "uploaded_images",
]
