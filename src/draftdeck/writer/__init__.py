"""Documents or a topic to a deck, given a function that asks a model."""

from draftdeck.writer.asking import Control, Message, Model, ModelError, Progress, Reply, Request
from draftdeck.writer.documents import write_from_documents
from draftdeck.writer.mentions import figures
from draftdeck.writer.phrases import language_tag
from draftdeck.writer.result import Written
from draftdeck.writer.revising import revise_cover, revise_slide
from draftdeck.writer.topic import outline_topic, write_from_topic
from draftdeck.writer.wording import estimate_tokens

__all__ = [
    "Control",
    "Message",
    "Model",
    "ModelError",
    "Progress",
    "Reply",
    "Request",
    "Written",
    "estimate_tokens",
    "figures",
    "language_tag",
    "outline_topic",
    "revise_cover",
    "revise_slide",
    "write_from_documents",
    "write_from_topic",
]
