"""Makes a real deck from a built-in memo, and reopens it."""

import io
import time
from collections.abc import Callable
from dataclasses import replace
from importlib.resources import files

from pptx import Presentation

from draftdeck.making.llm.model import ModelError, Reply, Request
from draftdeck.pipeline import Brief, Control, GatewayClient, Upload, make_deck, new_job_id
from draftdeck.serving.engine import Diagnosis
from draftdeck.serving.service.live.probes import JOB_KIND
from draftdeck.serving.service.model import connect_model
from draftdeck.serving.service.session import Session

_SLIDES = 4
_DEADLINE_SECONDS = 600


def deck_finding(session: Session, say: Callable[[str], None]) -> Diagnosis:
    job, gateway, started = new_job_id("doctor deck"), GatewayClient(session.url, session.key), time.monotonic()
    brief = Brief([Upload("memo.md", (files(__package__) / "memo.md").read_bytes())], slides=_SLIDES)
    control = Control(started + _DEADLINE_SECONDS)
    model, errors = connect_model(session.url, session.key, job, say=say), list[ModelError]()

    def ask(request: Request) -> Reply:
        """The writer would get over a failed call in silence."""
        try:
            return model.ask(request)
        except ModelError as error:
            errors.append(error)
            raise

    try:
        outcome = make_deck(brief, replace(model, ask=ask), control=control)
    except BaseException as error:
        control.cancel.set()
        gateway.report_failure(job, str(error) or "Interrupted.", isinstance(error, KeyboardInterrupt), JOB_KIND)
        raise
    seconds = time.monotonic() - started
    gateway.report(job, outcome, JOB_KIND)
    slides = len(Presentation(io.BytesIO(outcome.pptx)).slides)
    written, fell_back = outcome.model_slides or 0, outcome.fallback_slides or 0
    if control.should_stop:
        return Diagnosis("deck", "problem", f"The deck was not finished in {_DEADLINE_SECONDS // 60} minutes.")
    if errors:
        return Diagnosis("deck", "problem", f"{len(errors)} of the deck's calls failed. {errors[0]}")
    if not written:
        return Diagnosis(
            "deck", "problem", "The model wrote no slide that passed the checks, so all of them fell back."
        )
    if fell_back:
        return Diagnosis(
            "deck", "warning", f"A deck of {slides} slides took {seconds:.1f} s, but {fell_back} of them fell back."
        )
    return Diagnosis("deck", "ok", f"A deck of {slides} slides took {seconds:.1f} s, with the {outcome.writer} writer.")
