"""What the model does for each kind of task. Nothing is stored until its result is kept."""

import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass
from typing import Any

from draftdeck.errors import DraftDeckError
from draftdeck.messages import Notice, slide_of
from draftdeck.pipeline import (
    Brief,
    Control,
    Design,
    ImageLoader,
    Model,
    Outcome,
    Upload,
    check_deck,
    make_deck,
    plan_deck,
    render_text,
    revise_deck,
    uploaded_images,
)
from draftdeck.workbench.designs import design_of, image_loader
from draftdeck.workbench.plans import kept_plan, markdown_of
from draftdeck.workbench.records import DeckTask, KeptCheck, KeptDeck, TaskKind
from draftdeck.workbench.store import DeckFolder
from draftdeck.workbench.versions import inherit_warnings, version_of

_KEPT_FIGURES = ("seconds", "tokens_per_second", "acceptance", "model_slides", "fallback_slides")


@dataclass(frozen=True)
class Result:
    """`keep` is given the deck's record as it is by then, and the job's figures."""

    keep: Callable[[KeptDeck, Mapping[str, Any]], None]
    outcome: Outcome | None = None
    writer: str | None = None


def brief_of(folder: DeckFolder, deck: KeptDeck, kind: TaskKind) -> Brief:
    """A deck follows its plan. A new plan follows only one that was uploaded, to fit it to these sources."""
    form = deck.form
    plan = markdown_of(deck.plan) if deck.plan and (kind == "deck" or deck.plan.is_uploaded) else ""
    count = unicodedata.normalize("NFKC", form.slides).strip().removesuffix("枚")
    if count and not (count.isdecimal() and len(count) < 10):
        raise DraftDeckError(Notice('Give the number of slides in digits, not "{text}".', text=form.slides))
    slides = int(count) if count and not plan else None
    sources = _sources(folder, deck)
    return Brief(sources, form.topic, slides, form.language, form.audience, form.writer, plan, bool(form.thinking))


@dataclass(frozen=True)
class TaskWork:
    """`deck` is the record as it was when the work started. Only a check can do without a model."""

    folder: DeckFolder
    deck: KeptDeck
    task: DeckTask
    control: Control

    def run(self, model: Model | None) -> Result:
        if self.task.kind == "check" or model is None:
            return self._check(model)
        return {"plan": self._plan, "deck": self._make, "revision": self._revise}[self.task.kind](model)

    def _plan(self, model: Model) -> Result:
        design = design_of(self.folder, self.deck.design)
        made = plan_deck(brief_of(self.folder, self.deck, "plan"), model, self.control, design)

        def keep(deck: KeptDeck, _: Mapping[str, Any]) -> None:
            is_uploaded = bool(deck.plan and deck.plan.is_uploaded)
            deck.plan = kept_plan(made.markdown, made.warnings)
            deck.plan.is_uploaded = is_uploaded

        return Result(keep, writer=made.writer)

    def _make(self, model: Model) -> Result:
        design = design_of(self.folder, self.deck.design)
        outcome = make_deck(brief_of(self.folder, self.deck, "deck"), model, design, self.control)
        version = version_of(outcome, self.deck.design, cause="made")
        version.writers_warnings = self._writers_warnings(outcome, design, uploaded_images(outcome.images))

        def keep(deck: KeptDeck, figures: Mapping[str, Any]) -> None:
            version.pictures = {name: self.folder.put(data) for name, data in outcome.images.items()}
            version.figures = {name: figures.get(name) for name in _KEPT_FIGURES}
            self.folder.add_version(deck, version, outcome.pptx)

        return Result(keep, outcome)

    def _revise(self, model: Model) -> Result:
        task, old = self.task, self.folder.version(self.deck.latest)
        design, images = design_of(self.folder, old.design), image_loader(self.folder, old.design, old.pictures)
        sources, writer = _sources(self.folder, self.deck), self.deck.form.writer
        outcome = revise_deck(
            old.markdown, task.slide, task.instruction, model, design, images, self.control, sources, writer
        )
        version = version_of(outcome, old.design, cause="revised", instruction=task.instruction, pictures=old.pictures)
        version.writers_warnings = list(filter(slide_of, self._writers_warnings(outcome, design, images)))
        inherit_warnings(old, version)

        def keep(deck: KeptDeck, figures: Mapping[str, Any]) -> None:
            version.figures = {name: figures.get(name) for name in _KEPT_FIGURES}
            self.folder.add_version(deck, version, outcome.pptx)

        return Result(keep, outcome)

    def _check(self, model: Model | None) -> Result:
        version = self.folder.version(self.deck.latest)
        own = version.markdown.encode()
        checked = Upload("deck.md", own) if own else Upload("deck.pptx", self.folder.pptx(version.number).read_bytes())
        sources, design = _sources(self.folder, self.deck), design_of(self.folder, version.design)
        audit = check_deck(checked, sources, model, self.control, design, self.deck.form.writer)
        version.check = KeptCheck.model_validate(asdict(audit))
        if model is None:
            version.check.warnings.append(Notice("No engine is running, so only figures were checked."))
        return Result(lambda *_: self.folder.write_version(version))

    def _writers_warnings(self, outcome: Outcome, design: Design, images: ImageLoader) -> list[str]:
        rendered = render_text(outcome.markdown, design, images, self.control).warnings if outcome.warnings else ()
        return [warning for warning in outcome.warnings if warning not in rendered]


def _sources(folder: DeckFolder, deck: KeptDeck) -> list[Upload]:
    return [Upload(file.name, folder.get(file.digest)) for file in deck.sources]
