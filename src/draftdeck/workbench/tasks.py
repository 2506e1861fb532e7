"""What the model does for each kind of task. Nothing is stored until its result is kept."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, replace

from draftdeck.making.refresh.report import with_slides
from draftdeck.making.sources import Document
from draftdeck.messages import Notice, slide_of
from draftdeck.pipeline import (
    Control,
    Design,
    ImageLoader,
    Model,
    Outcome,
    Upload,
    check_deck,
    make_deck,
    plan_deck,
    refresh_deck,
    render_text,
    revise_deck,
    revise_file,
    sum_tables,
    uploaded_images,
)
from draftdeck.pipeline.decks import read_uploads
from draftdeck.workbench.briefs import brief_of, departures, fits_plan, follows_plan, sources_of
from draftdeck.workbench.designs import design_of, image_loader
from draftdeck.workbench.plans import kept_plan, markdown_of, own_words
from draftdeck.workbench.records import NEED_NO_MODEL, DeckTask, KeptCheck, KeptDeck, KeptSums, Version
from draftdeck.workbench.set_aside import replace_plan
from draftdeck.workbench.store import DeckFolder
from draftdeck.workbench.versions import changed_file, inherit, version_of


@dataclass(frozen=True)
class Result:
    """`keep` is given the deck's record as it is by then."""

    keep: Callable[[KeptDeck], None]
    outcome: Outcome | None = None
    writer: str | None = None


@dataclass(frozen=True)
class TaskWork:
    """`deck` is the record as it was when the work started. Only some kinds can do without a model."""

    folder: DeckFolder
    deck: KeptDeck
    task: DeckTask
    control: Control

    def run(self, model: Model | None) -> Result:
        if self.task.kind in NEED_NO_MODEL or model is None:
            return {"check": self._check, "refresh": self._refresh, "sums": self._sums}[self.task.kind](model)
        return {"plan": self._plan, "deck": self._make, "revision": self._revise}[self.task.kind](model)

    def _plan(self, model: Model) -> Result:
        design = design_of(self.folder, self.deck.design)
        made = plan_deck(brief_of(self.folder, self.deck, "plan"), model, self.control, design)

        plan = kept_plan(made.markdown, made.warnings)
        plan.asked, plan.sources = self.deck.form, self.deck.source_digests
        if self.deck.plan and fits_plan(self.deck):
            plan.is_uploaded, plan.is_edited = self.deck.plan.is_uploaded, self.deck.plan.is_edited
            plan.own_words = [text for text in own_words(self.deck.plan) if text in plan.words]

        def keep(deck: KeptDeck) -> None:
            replace_plan(deck, plan, own_words(deck.plan))

        return Result(keep, writer=made.writer)

    def _make(self, model: Model) -> Result:
        design = design_of(self.folder, self.deck.design)
        # No stored file holds the evidence, which is added to a download.
        design = replace(design, notes="script") if self.deck.form.notes == "script" else design
        outcome = make_deck(brief_of(self.folder, self.deck, "deck"), model, design, self.control)
        version = version_of(outcome, self.deck.design, cause="made", sources=self.deck.source_digests)
        version.writers_warnings = self._writers_warnings(outcome, design, uploaded_images(outcome.images))
        is_followed = follows_plan(self.deck)
        if is_followed:
            version.warnings = [*departures(self.deck), *version.warnings]

        def keep(deck: KeptDeck) -> None:
            version.pictures = {name: self.folder.put(data) for name, data in outcome.images.items()}
            if not is_followed and deck.plan == self.deck.plan:
                deck.plan = None
            self.folder.add_version(deck, version, outcome.pptx)

        return Result(keep, outcome)

    def _revise(self, model: Model) -> Result:
        task, old = self.task, self.folder.version(self.deck.latest)
        if not old.markdown:
            return self._revise_file(old, model)
        design, images = design_of(self.folder, old.design), image_loader(self.folder, old.design, old.pictures)
        documents, writer, kind = self._documents(), self.deck.form.writer, self.deck.form.kind
        outcome = revise_deck(
            old.markdown, task.slide, task.instruction, model, design, images, self.control, (), writer, documents, kind
        )
        version = version_of(outcome, old.design, cause="revised", instruction=task.instruction, pictures=old.pictures)
        version.writers_warnings = list(filter(slide_of, self._writers_warnings(outcome, design, images)))
        inherit(old, version)
        return Result(lambda deck: self.folder.add_version(deck, version, outcome.pptx), outcome)

    def _revise_file(self, old: Version, model: Model) -> Result:
        task, documents, writer = self.task, self._documents(), self.deck.form.writer
        new = revise_file(
            self._file(old),
            task.instruction,
            model,
            documents,
            self.control,
            slide=task.slide,
            writer=writer,
            kind=self.deck.form.kind,
        )
        told = {"changes": list(new.changes), "warnings": list(new.warnings)}
        version = changed_file(old, new.pptx, cause="revised", instruction=task.instruction, **told)
        return Result(lambda deck: self.folder.add_version(deck, version, new.pptx), new)

    def _check(self, model: Model | None) -> Result:
        version = self.folder.version(self.deck.latest)
        own = version.markdown.encode()
        checked = Upload("deck.md", own) if own else self._file(version)
        documents, design = self._documents(), design_of(self.folder, version.design)
        audit = check_deck(checked, (), model, self.control, design, self.deck.form.writer, documents)
        version.check = KeptCheck.model_validate(asdict(audit) | {"sources": self.deck.source_digests})
        if model is None and documents:
            version.check.warnings.append(Notice("No engine is running, so only figures were checked."))
        return Result(lambda _: self.folder.write_version(version))

    def _refresh(self, model: Model | None) -> Result:
        old, form = self.folder.version(self.deck.latest), self.deck.form
        earlier = [Upload(file.name, self.folder.get(file.digest)) for file in self.deck.earlier_sources]
        new = refresh_deck(
            self._file(old), self._documents(), earlier, model, self.control, period=form.period, writer=form.writer
        )
        version = changed_file(
            old,
            new.pptx,
            cause="refreshed",
            changes=with_slides(new.report.changes),
            warnings=[*new.warnings, *with_slides(new.report.left)],
            summary=new.report.summary,
        )
        return Result(lambda deck: self.folder.add_version(deck, version, new.pptx))

    def _sums(self, model: Model | None) -> Result:
        plan = markdown_of(self.deck.plan) if self.deck.plan else ""
        options = {"writer": self.deck.form.writer, "plan": plan, "language": self.task.language}
        found = sum_tables((), model, self.control, documents=self._documents(), **options)

        def keep(deck: KeptDeck) -> None:
            digest = self.folder.put(found.markdown.encode(errors="replace"))
            deck.sums = KeptSums(digest=digest, sources=self.deck.source_digests, warnings=list(found.warnings))

        return Result(keep)

    def _file(self, version: Version) -> Upload:
        return Upload(f"{version.title}.pptx", self.folder.pptx(version.number).read_bytes())

    def _documents(self) -> list[Document]:
        return read_uploads(sources_of(self.folder, self.deck), self.control, bool(self.deck.form.source_notes))

    def _writers_warnings(self, outcome: Outcome, design: Design, images: ImageLoader) -> list[str]:
        rendered = render_text(outcome.markdown, design, images, self.control).warnings if outcome.warnings else ()
        return [warning for warning in outcome.warnings if warning not in rendered]
