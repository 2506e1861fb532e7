"""How long the model hub is waited for, and what its failures mean."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from draftdeck.messages import Notice, without_stop
from draftdeck.serving.engine.choice import EngineError

ANSWER_SECONDS = 20
_BUSY_STATUSES = (429, 500, 502, 503, 504)
_PAUSES_SECONDS = (1, 3, 8)


class HubRefusedError(EngineError):
    """The hub, or a company's mirror of it, does not hand out this model."""


class HubUnreachableError(EngineError):
    """The model is not cached, and the hub does not answer."""


def patiently[Answer](ask: Callable[[], Answer]) -> Answer:
    """Asks a busy hub again. The hub's client can too, but would also wait for a network that is not there."""
    for pause in _PAUSES_SECONDS:
        try:
            return ask()
        except Exception as error:
            if _status_of(error) not in _BUSY_STATUSES:
                raise
        time.sleep(pause)
    return ask()


def _status_of(error: Exception) -> int | None:
    responses = [getattr(each, "response", None) for each in (error, error.__cause__)]
    return next((response.status_code for response in responses if response is not None), None)


@contextmanager
def explained(checkpoint: str) -> Iterator[None]:
    try:
        yield
    # The hub's client raises its HTTP library's errors, its own, and plain ones.
    except Exception as error:
        status = _status_of(error)
        if status in _BUSY_STATUSES:
            raise HubUnreachableError(
                Notice(
                    "The model hub is too busy to hand out {name} (HTTP {status}). Try again in a few minutes, or "
                    "name a local copy with --model or --drafter.",
                    name=checkpoint,
                    status=status,
                )
            ) from None
        if status in (401, 403, 404):
            raise HubRefusedError(
                Notice(
                    "The model hub refused {name} (HTTP {status}). Check the name and HF_TOKEN, or name a local copy "
                    "with --model or --drafter.",
                    name=checkpoint,
                    status=status,
                )
            ) from None
        if isinstance(error, OSError) and error.errno and not isinstance(error, ConnectionError):
            raise
        reason = str(error).strip().partition("\n")[0] or type(error).__name__
        raise HubUnreachableError(
            Notice(
                "Cannot download {name}: {error}. Check the network, HTTPS_PROXY and HF_ENDPOINT, or name a "
                "local copy with --model or --drafter.",
                name=checkpoint,
                error=without_stop(reason),
            )
        ) from None
