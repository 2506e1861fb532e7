"""Documents or a topic to a deck, given a function that asks a model."""

from draftdeck.making.control import Control, Progress
from draftdeck.making.llm.model import Message, Model, ModelError, Reply, Request
from draftdeck.making.writer.phrases import language_tag
from draftdeck.making.writer.quick.documents import write_from_documents
from draftdeck.making.writer.quick.revision import revise_cover, revise_slide
from draftdeck.making.writer.quick.topic import outline_topic, write_from_topic
from draftdeck.making.writer.result import Written
from draftdeck.text.measures import estimate_tokens
from draftdeck.text.mentions import figures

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
