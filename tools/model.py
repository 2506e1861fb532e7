"""The model chosen in Dify, with what the writers need to know of it."""

from collections.abc import Mapping

from dify_plugin.errors.model import InvokeAuthorizationError, InvokeBadRequestError, InvokeConnectionError

from draftdeck.errors import DraftDeckError
from draftdeck.making.writer.decks import check_writer, chosen_writer
from draftdeck.messages import Notice
from draftdeck.pipeline import Model
from provider.server import NEMOTRON, SERVED_MODEL, ServedModel
from tools.calls import OUR_PROVIDER, Caller
from tools.job import Job

# Dify tells a tool nothing about the chosen model, so these stand where the gateway cannot be asked.
_GUESSED_CONTEXT_TOKENS = 8192
_GUESSED_CONTEXT_TOKENS_OF_NEMOTRON = 32_768
_GUESSED_PARALLEL = 8
_LEAST_CONTEXT_TOKENS = 1024


def chosen_model(job: Job) -> Model:
    selection, writer = job.parameters.values.get("model"), job.parameters.writer()
    if not isinstance(selection, Mapping) or not (selection.get("provider") and selection.get("model")):
        raise DraftDeckError(Notice("No model is chosen. Choose one in the tool's settings."))
    check_writer(writer)
    stated = job.parameters.whole_number("context_tokens")
    if stated and stated < _LEAST_CONTEXT_TOKENS:
        raise DraftDeckError(
            Notice("context_tokens counts single tokens, such as 131072, so {stated} is too few.", stated=stated)
        )

    provider, name = selection["provider"], selection["model"]
    served = _served_model(job, name) if provider == OUR_PROVIDER and name in {SERVED_MODEL, NEMOTRON} else None
    known = stated or (served.context_tokens if served else None)
    guessed = _GUESSED_CONTEXT_TOKENS_OF_NEMOTRON if name == NEMOTRON else _GUESSED_CONTEXT_TOKENS
    settings = selection.get("completion_params") or {}
    takes_budget = bool(served and served.takes_thinking_budget)
    model = Model(
        Caller(job.session, provider, name, settings, job.id, takes_budget, job.warn).ask,
        context_tokens=known or guessed,
        parallel=(served.parallel if served else None) or _GUESSED_PARALLEL,
        writer=served.writer if served else "auto",
    )
    if not known and writer != "quick":
        job.warn(_guess(model, writer))
    return model


def _served_model(job: Job, name: str) -> ServedModel | None:
    """Waits for an engine that is loading, since a guess would give a capable model the quick writer."""
    try:
        return job.server.find_model(name, job.control.deadline or 0) if job.server else None
    except (InvokeConnectionError, InvokeAuthorizationError, InvokeBadRequestError):
        # The provider has a URL and a key of its own, which may still work.
        return None


def _guess(model: Model, writer: str) -> str:
    if chosen_writer(writer, model) == "quick":
        return Notice(
            "The model's context size is unknown, so {context_tokens:,} tokens were assumed and the quick "
            "writer was used. For a capable model, set Context size (context_tokens) in the tool's settings.",
            context_tokens=model.context_tokens,
        )
    return Notice(
        "The model's context size is unknown, so {context_tokens:,} tokens were assumed. Set Context "
        "size (context_tokens) in the tool's settings.",
        context_tokens=model.context_tokens,
    )
