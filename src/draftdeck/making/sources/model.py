"""What a reader makes of a file: plain text, tables and pictures in reading order."""

from dataclasses import dataclass, field

_LONGEST_LABEL = 40


@dataclass(frozen=True)
class Place:
    """Where something stands in its file."""

    file: str
    headings: tuple[str, ...] = ()
    """The headings above it, outermost first, without the document's title. A sheet's name is a heading."""
    page: int | None = None
    """The page of a PDF or the slide of a deck, from 1."""
    is_message: bool = field(default=False, repr=False)
    """In a mail, where the first heading names no subject, but who wrote the message and when."""

    @property
    def subjects(self) -> tuple[str, ...]:
        """The headings that may name a slide."""
        return self.headings[1:] if self.is_message else self.headings


@dataclass(frozen=True)
class Passage:
    """One paragraph or list item, as plain text."""

    place: Place
    text: str
    is_list_item: bool = False
    is_speaker_note: bool = False
    """From the notes of a slide, and so not on the slide itself."""
    number: str = ""
    """A list item's `2.` or `(a)`, which other passages may refer to. A number such as `Article 2` is in the text."""
    under: tuple[str, ...] = ()
    """The items that a sub-item stands under, outermost first. Without them, it may mean the opposite."""

    @property
    def in_context(self) -> str:
        """The text for use apart from its list, as `Not covered: Travel`. A sentence above it is not repeated."""
        labels = [
            item.rstrip(":：") for item in self.under if item.endswith((":", "：")) or len(item) <= _LONGEST_LABEL
        ]
        return f"{' > '.join(labels)}: {self.text}" if labels else self.text


@dataclass(frozen=True)
class SourceTable:
    """Cells as plain text; every row is as long as the header. `rows` are as the file shows them."""

    place: Place
    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    caption: str = ""
    stored: tuple[tuple[str, ...], ...] = field(default=(), repr=False)
    """In the shape of `rows`, where the file stores more than it shows; read it through `values`."""

    @property
    def values(self) -> tuple[tuple[str, ...], ...]:
        """The cells to chart and sum: figures unrounded and spelled as `read_quantity` reads them, dates as ISO."""
        return self.stored or self.rows


@dataclass(frozen=True)
class Picture:
    """An embedded PNG, JPEG or GIF. Its name is safe as a file name, and the same only for the same bytes."""

    place: Place
    name: str
    data: bytes = field(repr=False)
    alt: str = ""


type Part = Passage | SourceTable | Picture


@dataclass(frozen=True)
class Document:
    """One file's content. The title is empty where the file has none."""

    name: str
    title: str
    parts: tuple[Part, ...]
    warnings: tuple[str, ...] = ()
    slide_titles: tuple[str, ...] = ()
    """Of a deck, one for each slide from the first; empty where a slide has none or is hidden."""
