"""What is stored of a kept deck. `tests/data/kept` holds one of each format."""

import re
import secrets
import time
from typing import Literal

from pydantic import BaseModel, Field

FORMAT = 1
_ABOUT_A_SLIDE = re.compile(r"Slide (\d+):")


def new_key() -> str:
    return secrets.token_hex(4)


def slide_named(text: str) -> int | None:
    """The number of the slide that a warning or a change is about."""
    return int(found[1]) if (found := _ABOUT_A_SLIDE.match(text)) else None


def renumbered(text: str, number: int) -> str:
    return f"Slide {number}:{text.partition(':')[2]}"


class KeptFile(BaseModel):
    """An upload. `digest` and `transcript` name its content, and what was read from it, in the deck's folder."""

    key: str = Field(default_factory=new_key)
    name: str
    digest: str
    size: int
    transcript: str = ""
    warnings: list[str] = []


class Form(BaseModel):
    """The fields as they were typed, which need not be valid yet."""

    topic: str = ""
    audience: str = ""
    slides: str = ""
    language: str = ""
    writer: str = "auto"
    thinking: str = ""
    instruction: str = ""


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


class PlanRow(BaseModel):
    """`origin` is the slide's index in the plan as it was made; None for one that the user added."""

    key: str = Field(default_factory=new_key)
    origin: int | None = None
    message: str = ""
    visual: str = ""
    wish: str = ""
    warnings: list[str] = []


class KeptPlan(BaseModel):
    """`original` is the Markdown as it was made or uploaded, and the other fields are as the user has left them."""

    original: str
    title: str
    subtitle: str
    rows: list[PlanRow]
    warnings: list[str] = []
    is_uploaded: bool = False
    is_edited: bool = False


class Edit(BaseModel):
    """Markdown that was typed and is not a version yet. `base` is the version that it started from, or 0."""

    base: int
    text: str


type TaskKind = Literal["plan", "deck", "revision", "check"]


class DeckTask(BaseModel):
    """Work for the model. It stays in the record until it ends, so that a restart finds it."""

    key: str = Field(default_factory=new_key)
    kind: TaskKind
    slide: int | None = None
    instruction: str = ""
    asked_at: float = Field(default_factory=time.time)
    starts: int = 0


class KeptDeck(BaseModel):
    """`deck.json`. A deck whose `purpose` is `check` was made elsewhere, and uploaded as `checked`."""

    format: int = FORMAT
    purpose: Literal["make", "check"] = "make"
    form: Form = Form()
    sources: list[KeptFile] = []
    checked: KeptFile | None = None
    design: KeptDesign = KeptDesign()
    plan: KeptPlan | None = None
    edit: Edit | None = None
    latest: int = 0
    """The number of the newest version, or 0."""
    title: str = ""
    task: DeckTask | None = None
    failure: str = ""
    """Why the last task failed."""
    was_cancelled: bool = False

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
    origin: int | None = None
    """Its index among the Markdown's slides; None for the cover."""
    fingerprint: str = ""
    body_fingerprint: str = ""


class KeptClaim(BaseModel):
    slide: int
    text: str
    verdict: str
    reason: str
    evidence: str = ""


class KeptCheck(BaseModel):
    claims: list[KeptClaim]
    warnings: list[str] = []


class Version(BaseModel):
    """`versions/NUMBER/version.json`. An uploaded PowerPoint file has no Markdown."""

    number: int = 0
    made_at: float = Field(default_factory=time.time)
    cause: Literal["made", "edited", "revised", "restored", "uploaded"]
    instruction: str = ""
    restored_from: int | None = None
    title: str
    markdown: str = ""
    design: KeptDesign = KeptDesign()
    pictures: dict[str, str] = {}
    """The names that the Markdown has for the sources' pictures, to their digests."""
    pages: list[KeptSlide]
    warnings: list[str] = []
    writers_warnings: list[str] = []
    """Those of `warnings` that rendering the Markdown would not give again."""
    changes: list[str] = []
    figures: dict[str, float | None] = {}
    check: KeptCheck | None = None

    def page(self, number: int) -> KeptSlide | None:
        return next((page for page in self.pages if page.number == number), None)
