"""The deck model. Fields typed `Rich` hold inline Markdown; read them with `spans` or `plain`."""

import json
from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field

from draftdeck.deck.chart_traits import CHART_TRAITS, ChartKind, ChartTraits

type Rich = str

DiagramKind = Literal["kpi", "steps", "timeline", "cards", "compare", "matrix", "agenda", "choices", "calculation"]
AnnotationKind = Literal["target", "event", "sum", "difference"]
Alignment = Literal["left", "center", "right"]


class _Node(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Paragraph(_Node):
    """Running text, or a subheading within a slide."""

    type: Literal["paragraph"] = "paragraph"
    text: Rich
    heading: bool = False


class Item(_Node):
    """One line of a list. `number` is set where the list is numbered, and `icon` is one of Lucide's names."""

    text: Rich
    level: int = Field(default=0, ge=0, le=8)
    number: int | None = None
    icon: str = ""


class Bullets(_Node):
    """A list, with nested items flattened to levels."""

    type: Literal["bullets"] = "bullets"
    items: list[Item]


class Table(_Node):
    """Every row is as long as the header. A column with no alignment is aligned by its content."""

    type: Literal["table"] = "table"
    header: list[Rich]
    rows: list[list[Rich]]
    align: list[Alignment | None] = []


class Annotation(_Node):
    """What a chart points out. Its texts are plain.

    A `target` is a line `at` a figure, and an `event` a marker `at` a category. A `sum` or a `difference` is a bracket
    from the category `at` to the category `to`, and its figure is computed. A difference may also join two series.
    """

    kind: AnnotationKind
    at: str
    to: str = ""
    label: str = ""


class Chart(_Node):
    """Categories in the first column and a series in each other one, as typed: `1,200億円`, `△35`, `N/A`.

    `highlight` names the categories or series that take the accent colour, while the rest are grey. Those that
    `warn` names take the warning colour.
    """

    type: Literal["chart"] = "chart"
    kind: ChartKind = "column"
    header: list[Rich]
    rows: list[list[Rich]]
    highlight: list[str] = []
    warn: list[str] = []
    annotations: list[Annotation] = []

    @property
    def traits(self) -> ChartTraits:
        return CHART_TRAITS[self.kind]


class Entry(_Node):
    """One tile, step, card, side or quadrant. On a KPI tile the label is the figure. `icon` is one of Lucide's."""

    label: Rich
    details: list[Rich] = []
    icon: str = ""


class Diagram(_Node):
    """A list drawn as shapes. A matrix is read row by row, and may name what grows to the right and upwards."""

    type: Literal["diagram"] = "diagram"
    kind: DiagramKind
    entries: list[Entry]
    x_axis: Rich = ""
    y_axis: Rich = ""


class Gantt(_Node):
    """Bars on a time scale. Each row is a task, its start, its end and optionally its owner, as typed."""

    type: Literal["gantt"] = "gantt"
    header: list[Rich]
    rows: list[list[Rich]]


class Link(_Node):
    """An arrow between two boxes, each named by its text."""

    source: Rich
    target: Rich
    label: Rich = ""


class Flow(_Node):
    """Boxes joined by arrows, which may branch and loop."""

    type: Literal["flow"] = "flow"
    links: list[Link]


class Tree(_Node):
    """An organisation chart or logic tree. An item's parent is the nearest one before it with a lower level."""

    type: Literal["tree"] = "tree"
    items: list[Item]


class Quote(_Node):
    """A quotation."""

    type: Literal["quote"] = "quote"
    text: Rich
    author: Rich = ""


class Code(_Node):
    """Literal text in a monospaced font."""

    type: Literal["code"] = "code"
    text: str
    language: str = ""


class Image(_Node):
    """A picture, named as an upload or by its path below the deck's folder."""

    type: Literal["image"] = "image"
    path: str
    alt: str = ""


type Content = Annotated[
    Paragraph | Bullets | Table | Chart | Diagram | Gantt | Flow | Tree | Quote | Code | Image,
    Field(discriminator="type"),
]


class Columns(_Node):
    """Content side by side."""

    type: Literal["columns"] = "columns"
    columns: list[list[Content]]


type Block = Annotated[
    Paragraph | Bullets | Table | Chart | Diagram | Gantt | Flow | Tree | Quote | Code | Image | Columns,
    Field(discriminator="type"),
]


class DataLink(_Node):
    """Ties a `figure`, spelled as on the slide, to its data. With no figure, the address says what it ties.

    The `address` is a JSON object. It names tables, columns, labels and periods, and holds no value.
    """

    address: str
    figure: str = ""

    @classmethod
    def to(cls, address: Mapping[str, Any], figure: str = "") -> Self:
        return cls(address=json.dumps(dict(address), ensure_ascii=False, separators=(",", ":")), figure=figure)

    @property
    def fields(self) -> dict[str, Any]:
        return dict(json.loads(self.address))


class Slide(_Node):
    """A content slide or a section divider. Notes are plain text.

    `lead` is the line under the title, `takeaway` the conclusion under the content, and `source` the small last line.
    `evidence` is plain text too: what the slide was written from, which stays out of the PowerPoint file.
    """

    title: Rich = ""
    kind: Literal["content", "section"] = "content"
    blocks: list[Block] = []
    notes: str = ""
    lead: Rich = ""
    takeaway: Rich = ""
    source: Rich = ""
    evidence: str = ""
    links: list[DataLink] = []


class Deck(_Node):
    """A deck with a title has a cover, which is not among `slides`. The fields from `image` to `links` are its own."""

    title: Rich = ""
    subtitle: Rich = ""
    author: str = ""
    date: str = ""
    lang: str = ""
    footer: str = ""
    kind: str = ""
    image: str = ""
    notes: str = ""
    evidence: str = ""
    links: list[DataLink] = []
    slides: list[Slide] = []


def notes_and_evidence(part: Slide | Deck) -> str:
    return "\n\n".join(filter(None, [part.notes, part.evidence]))
