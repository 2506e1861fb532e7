"""One visitor's deck: making, rendering and revising it as jobs of the gateway."""

import re
import tempfile
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from draftdeck.deck import plain
from draftdeck.errors import CancelledError
from draftdeck.pipeline import (
    Brief,
    Control,
    Design,
    Gateway,
    Outcome,
    Progress,
    make_deck,
    new_job_id,
    read_sources,
    render_text,
    revise_deck,
    uploaded_images,
)
from draftdeck.service import Session, find_session
from draftdeck.service.model import connect_model
from draftdeck_dashboard.site import Task

_NOT_IN_FILE_NAMES = re.compile(r"[^\w\- ]+")


@dataclass
class Desk:
    """A step that fails leaves the earlier deck in place."""

    task: Task = field(default_factory=Task)
    progress: Progress | None = None
    outcome: Outcome | None = None
    figures: Mapping[str, Any] | None = None
    pictures: Mapping[str, bytes] = field(default_factory=dict)
    """The sources' pictures, which the Markdown goes on naming when it is edited."""

    def make(self, session: Session, brief: Brief, design: Design) -> None:
        documents = read_sources(brief, self._control())
        job = new_job_id(Path(brief.sources[0].name).stem if brief.sources else brief.topic[:30])
        model = connect_model(session.url, session.key, job)
        made = self._run(session, job, lambda: make_deck(brief, model, design, self._control(), documents))
        self.pictures = made.images

    def render(self, markdown: str, design: Design, images: Mapping[str, bytes]) -> None:
        loader = uploaded_images({**self.pictures, **images})
        self._run(find_session(), new_job_id("render"), lambda: render_text(markdown, design, loader, self._control()))

    def revise(
        self, session: Session, markdown: str, slide: int, wish: str, design: Design, images: Mapping[str, bytes]
    ) -> None:
        job, loader = new_job_id("revise"), uploaded_images({**self.pictures, **images})
        model = connect_model(session.url, session.key, job)
        self._run(session, job, lambda: revise_deck(markdown, slide, wish, model, design, loader, self._control()))

    def _control(self) -> Control:
        return Control(cancel=self.task.cancel, on_progress=lambda progress: setattr(self, "progress", progress))

    def _run(self, session: Session | None, job: str, work: Callable[[], Outcome]) -> Outcome:
        gateway = Gateway(session.url, session.key) if session else None
        try:
            outcome = work()
        except Exception as error:
            if gateway:
                gateway.report_failure(job, str(error), cancelled=isinstance(error, CancelledError))
            raise
        self.outcome, self.figures = outcome, gateway.report(job, outcome) if gateway else None
        return outcome


def saved_deck(outcome: Outcome, files: Path) -> Path:
    """Writes the deck, named after its title, in a new folder whose name cannot be guessed."""
    name = _NOT_IN_FILE_NAMES.sub("", plain(outcome.deck.title))[:50].strip(" -") or "deck"
    path = Path(tempfile.mkdtemp(dir=files), f"{name}.pptx")
    path.write_bytes(outcome.pptx)
    return path
