"""What is stored of a kept deck. `tests/data/kept` holds one of each format."""

import re
import secrets
import time
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, Field

from draftdeck.messages import Notice, on_slide
from draftdeck.messages.records import KeepsNotices, Said

FORMAT = 2
_FORMAT_1_SLIDE = re.compile(r"Slide (\d+): (.*)", re.DOTALL)


def _with_its_slide(text: str) -> str:
    """Format 1 kept a warning as plain text, which named its slide."""
    found = None if isinstance(text, Notice) else _FORMAT_1_SLIDE.fullmatch(text)
    return on_slide(int(found[1]), found[2]) if found else text


_KeptMessage = Annotated[Said, AfterValidator(_with_its_slide)]


def new_key() -> str:
    return secrets.token_hex(4)


class KeptFile(KeepsNotices):
    """An upload. `digest` and `transcript` name its content, and what was read from it, in the deck's folder."""

    key: str = Field(default_factory=new_key)
    name: str
    digest: str
    size: int
    transcript: str = ""
    warnings: list[_KeptMessage] = []
    is_replacement: bool = False
    """It took the place of another file of its name."""


class Form(BaseModel):
    """The fields as they were typed, which need not be valid yet."""

    topic: str = ""
    audience: str = ""
    kind: str = ""
    slides: str = ""
    language: str = ""
    writer: str = "auto"
    thinking: str = ""
    instruction: str = ""
    notes: str = ""
    """`script` has one written with the deck, and `evidence` puts that in the notes of what is downloaded."""
    source_notes: str = ""
    period: str = ""
    """The one that a refresh reports on, if it is not the latest."""


class KeptDesign(BaseModel):
    """The design. `base` is `theme:NAME`, `saved:NAME`, or `file` for `template`."""

    base: str = "theme:light"
    template: KeptFile | None = None
    appends: bool = False
    """The template's own slides stay, and the new ones follow them."""
    accent: str = ""
    logo: KeptFile | None = None
    images: list[KeptFile] = []
    layouts: dict[str, str] = {}
    """A role, to the number of the layout that the user chose for it."""
    offered_layouts: dict[str, str] = {}
    """The number of each of the template's layouts, to its name."""
    usual_layouts: dict[str, str] = {}
    """A role, to the name of the layout that it gets unless the user chooses."""

    @property
    def files(self) -> list[KeptFile]:
        return [file for file in (self.template, self.logo, *self.images) if file]


class PlanRow(KeepsNotices):
    """`origin` is the slide's index in the plan as it was made; None for one that the user added."""

    key: str = Field(default_factory=new_key)
    origin: int | None = None
    message: str = ""
    visual: str = ""
    wish: str = ""
    warnings: list[_KeptMessage] = []


class KeptPlan(KeepsNotices):
    """`original` is the Markdown as it was made or uploaded, and the other fields are as the user has left them."""

    original: str
    title: str
    subtitle: str
    rows: list[PlanRow]
    warnings: list[_KeptMessage] = []
    is_uploaded: bool = False
    is_edited: bool = False
    asked: Form | None = None
    """The fields that it was made for; None for an upload that has not been fitted."""
    sources: list[str] = []
    """The digests of the sources that it was made from."""
    own_words: list[str] = []
    """What the user wrote in the plan that this one was fitted from, and that it still holds."""

    @property
    def is_own(self) -> bool:
        """Whether it holds any of the user's work."""
        return self.is_uploaded or self.is_edited

    @property
    def words(self) -> list[str]:
        return [self.title, self.subtitle, *(text for row in self.rows for text in (row.message, row.wish))]

    def row(self, key: str) -> PlanRow | None:
        return next((row for row in self.rows if row.key == key), None)


class SetAside(KeepsNotices):
    """Typed text that has lost its place, and why."""

    key: str = Field(default_factory=new_key)
    reason: Said
    text: str


class Edit(BaseModel):
    """Markdown that was typed and is not a version yet. `base` is the version that it started from, or 0."""

    base: int
    text: str


type TaskKind = Literal["plan", "deck", "revision", "check", "refresh", "sums"]
NEED_NO_MODEL: tuple[TaskKind, ...] = ("check", "refresh", "sums")


class DeckTask(BaseModel):
    """Work for the model. It stays in the record until it ends, so that a restart finds it."""

    key: str = Field(default_factory=new_key)
    kind: TaskKind
    slide: int | None = None
    instruction: str = ""
    language: str = "en"
    """That of the page which asked for the sums."""
    asked_at: float = Field(default_factory=time.time)
    starts: int = 0


class KeptSums(KeepsNotices):
    """How the tables of these `sources` were understood. `digest` names the Markdown in the deck's folder."""

    digest: str
    sources: list[str]
    warnings: list[_KeptMessage] = []


class KeptDeck(KeepsNotices):
    """`deck.json`. A deck whose `purpose` is not `make` was made elsewhere, and uploaded as `checked`."""

    format: int = FORMAT
    purpose: Literal["make", "check", "refresh"] = "make"
    form: Form = Form()
    sources: list[KeptFile] = []
    checked: KeptFile | None = None
    earlier_sources: list[KeptFile] = []
    """What the uploaded deck was made from."""
    sums: KeptSums | None = None
    design: KeptDesign = KeptDesign()
    plan: KeptPlan | None = None
    edit: Edit | None = None
    latest: int = 0
    """The number of the newest version, or 0."""
    title: str = ""
    task: DeckTask | None = None
    failure: Said = ""
    """Why the last task failed."""
    was_cancelled: bool = False
    set_aside: list[SetAside] = []

    @property
    def source_digests(self) -> list[str]:
        return sorted(file.digest for file in self.sources)

    @property
    def name(self) -> str:
        """The best name that it has so far, which is empty only while it holds no work."""
        files = [file.name for file in (self.checked, *self.sources, *self.design.files) if file]
        planned = (self.plan.title or self.plan.rows[0].message) if self.plan else ""
        typed = self.edit.text[:200].lstrip("#- \n").partition("\n")[0] if self.edit else ""
        names = (self.title, planned, self.form.topic, *files, self.form.audience, typed)
        return next((" ".join(name.split())[:120] for name in names if name.strip()), "")


class KeptSlide(BaseModel):
    """One slide of a version's file. The fingerprints find it again in another version."""

    number: int
    title: str
    notes: str = ""
    """With its evidence."""
    origin: int | None = None
    """Its index among the Markdown's slides; None for the cover."""
    fingerprint: str = ""
    body_fingerprint: str = ""


class KeptClaim(KeepsNotices):
    slide: int
    text: str
    verdict: str
    reason: Said
    evidence: str = ""


class KeptCheck(KeepsNotices):
    claims: list[KeptClaim]
    warnings: list[_KeptMessage] = []
    sources: list[str] | None = None
    """The digests of the sources that it was checked against, which format 1 did not keep."""
    is_of_earlier_text: bool = False
    """An earlier version was checked, and these are its claims on the slides that have not changed."""


class Version(KeepsNotices):
    """`versions/NUMBER/version.json`. An uploaded PowerPoint file has no Markdown."""

    format: int = 1
    """A version keeps the format that it was made in. Format 1 did not say, and its file holds the evidence."""
    number: int = 0
    made_at: float = Field(default_factory=time.time)
    cause: Literal["made", "edited", "revised", "restored", "undone", "uploaded", "refreshed"]
    instruction: str = ""
    restored_from: int | None = None
    title: str
    markdown: str = ""
    design: KeptDesign = KeptDesign()
    pictures: dict[str, str] = {}
    """The names that the Markdown has for the sources' pictures, to their digests."""
    sources: list[str] = []
    """The digests of the sources that the model wrote it from."""
    pages: list[KeptSlide]
    warnings: list[_KeptMessage] = []
    writers_warnings: list[_KeptMessage] = []
    """Those of `warnings` that rendering the Markdown would not give again."""
    changes: list[_KeptMessage] = []
    summary: Said = ""
    """Of a refresh."""
    figures: dict[str, float | None] = {}
    check: KeptCheck | None = None

    @property
    def is_by_model(self) -> bool:
        return self.cause in ("made", "revised")

    def page(self, number: int) -> KeptSlide | None:
        return next((page for page in self.pages if page.number == number), None)
