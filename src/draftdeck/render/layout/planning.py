"""Chooses, for a content slide, its layout and arrangement, its largest text size and its pages."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain

from draftdeck.deck import Block, Bullets, Chart, Columns, Diagram, Flow, Gantt, Image, Paragraph, Span, Table, Tree
from draftdeck.limits import CheckedImage
from draftdeck.render.geometry import Box
from draftdeck.render.layout.cutting import Spans
from draftdeck.render.layout.labels import Label, measuring_style
from draftdeck.render.layout.pieces import Beside, Setting, pieces_of
from draftdeck.render.layout.stack import Piece, paginate, stack_heights
from draftdeck.render.layout.tables import Rows
from draftdeck.render.layout.text import Line, Text
from draftdeck.render.model import Layout, Role, Slot
from draftdeck.render.style import Style
from draftdeck.render.templates.area import main_slots

_LONGEST_COUNT = (Span(" (99/99)"),)
_MOST_BALANCED = 8


@dataclass(frozen=True)
class Stage:
    """A layout as one deck uses it."""

    layout: Layout
    style: Style
    area: Box
    title: Label
    body: Slot
    """Whose format text takes."""

    @staticmethod
    def of(layout: Layout, content: Layout, lang: str, area: Box) -> "Stage":
        assert layout.title, "a template's roles all have titles"
        title = Label.of(layout, layout.title, [area], floor=20, lines=2, most=44)
        body = next(iter(layout.bodies if layout is content or len(main_slots(layout.slots)) == 2 else content.bodies))
        return Stage(layout, replace(layout.style, lang=lang), area, title, body)


@dataclass(frozen=True)
class Plan:
    """A content slide before it is drawn. It fits at `size` and at any smaller one."""

    stage: Stage
    title: Spans
    pages: Sequence[Sequence[Piece]]
    size: float
    warnings: Sequence[str]


class Planner:
    """Plans slides one at a time and keeps no state, so threads may share it."""

    def __init__(self, stages: Mapping[Role, Stage], image: Callable[[str], CheckedImage | str]) -> None:
        self._stages, self._image = stages, image
        content = stages["content"]
        style = content.style
        top = min(max(content.body.level().size, style.points(20)), style.points(22), content.title.sizes[0] - 2)
        sizes = [size for size in style.sizes(22) if style.points(14) <= size <= max(top, style.points(16))]
        self.sizes = [size for size in sizes if size != style.points(15) or size in (sizes[0], sizes[-1])]
        self.comfortable = min(self.sizes[0], style.points(16))

    def plan(self, title: Spans, blocks: Sequence[Block]) -> Plan:
        tried: list[Plan] = []
        for stage, beside in self._arrangements(blocks):
            if not (plan := self._arranged(stage, title, blocks, beside)):
                continue
            if plan.size >= self.comfortable:
                return plan
            tried.append(plan)
        if (best := max(tried, key=lambda plan: plan.size)).size:
            return best
        stacked = (plan for plan in tried if not any(self._is_aside(piece) for piece in plan.pages[0]))
        plans = [self._continued(max(stacked, key=lambda plan: round(plan.stage.area.area, -4), default=tried[-1]))]
        if any(isinstance(block, Columns) for block in blocks):
            # One long column would run on for pages beside an empty one.
            parts = (chain(*block.columns) if isinstance(block, Columns) else [block] for block in blocks)
            plans.append(self.plan(title, list(chain(*parts))))
        return min(plans, key=lambda plan: len(plan.pages))

    def _arrangements(self, blocks: Sequence[Block]) -> Iterator[tuple[Stage, bool]]:
        """Each stage to try, the best first, and whether text goes beside the slide's chart, table or picture."""
        content = self._stages["content"]
        columns, bare = self._stages.get("columns"), self._stages.get("title-only")
        wide = bare if bare and bare.area.area > 1.15 * content.area.area else None
        kinds = {Diagram if isinstance(block, Gantt | Flow | Tree) else type(block) for block in blocks}
        if _split_for_aside(blocks):
            yield columns or wide or content, True
        if Columns in kinds:
            yield columns or wide or content, False
        elif bare and kinds and (kinds == {Diagram} or (kinds <= {Chart, Table, Image} and content.body.kind != "obj")):
            yield bare if bare.area.area > 0.85 * content.area.area else content, False
        elif wide and Diagram in kinds:
            yield wide, False
        else:
            yield content, False
            if wide and not kinds <= {Paragraph, Bullets}:
                yield wide, False

    def _arranged(self, stage: Stage, title: Spans, blocks: Sequence[Block], beside: bool) -> Plan | None:
        warnings: list[str] = []
        style, area = stage.style, stage.area
        holders = main_slots(stage.layout.slots)
        gutter = max(holders[1].box.x - holders[0].box.right if len(holders) == 2 else 0, 20 * style.scale)
        text_style = measuring_style(style, stage.body.level())
        gutter = min(gutter, 0.08 * area.width)
        setting = Setting(style, stage.body, text_style, area.height, gutter, self._image, warnings.append)
        pieces = self._with_aside(blocks, area.width, setting) if beside else pieces_of(blocks, area.width, setting)
        if pieces is None:
            return None
        title, spilled = stage.title.split(title, _LONGEST_COUNT)
        if spilled:
            warnings.append("The title is too long for its place, so it continues in the body.")
            pieces.insert(0, Text([Line(spilled, "heading")], area.width, text_style, stage.body))

        def fits(size: float) -> bool:
            # Large text that fills the area to the brim looks crowded.
            return stack_heights(pieces, size)[0] <= area.height * (1 if size <= self.comfortable else 0.92)

        return Plan(stage, title, [pieces], next(filter(fits, self.sizes), 0), warnings)

    def _with_aside(self, blocks: Sequence[Block], width: float, setting: Setting) -> list[Piece] | None:
        split = _split_for_aside(blocks)
        assert split, "only such slides are arranged with an aside"
        lead, main, aside, main_first = split
        share = 0.56 if isinstance(main, Image) else 0.64
        widths = [(width - setting.gutter) * part for part in (share, 1 - share)]
        columns = [pieces_of([main], widths[0], setting), pieces_of(aside, widths[1], setting, "aside")]
        if len(columns[0]) != 1 or not columns[1] or isinstance(shown := columns[0][0], Text):
            return None
        if isinstance(shown, Rows) and (
            not isinstance(main, Table) or shown.natural_width(self.sizes[0]) > 1.1 * widths[0]
        ):
            return None
        if isinstance(main, Image) and shown.heights(0)[1] < 0.4 * setting.height:
            return None
        order = 1 if main_first else -1
        return [*pieces_of(lead, width, setting), Beside(columns[::order], widths[::order], setting.gutter)]

    def _continued(self, plan: Plan) -> Plan:
        """Over as few pages as stay readable, at the largest size that needs no more, and evenly filled."""
        pieces, height = plan.pages[0], plan.stage.area.height
        size = self.comfortable
        pages = paginate(pieces, size, height)
        if len(pages) <= _MOST_BALANCED:
            for larger in (found for found in self.sizes[1:] if found > size):
                if len(attempt := paginate(pieces, larger, height)) == len(pages):
                    size, pages = larger, attempt
                    break
            if len(pieces) == 1 and isinstance(pieces[0], Text | Rows):
                for share in range(96, 50, -4):
                    if len(attempt := paginate(pieces, size, height * share / 100)) > len(pages):
                        break
                    pages = attempt
        return replace(plan, pages=pages, size=size)

    @staticmethod
    def _is_aside(piece: Piece) -> bool:
        return isinstance(piece, Beside) and len(set(piece.widths)) > 1


def _split_for_aside(blocks: Sequence[Block]) -> tuple[Sequence[Block], Block, Sequence[Block], bool] | None:
    """For one chart, table or picture with a list: the text above, that block, the text beside, and their order."""
    others = [index for index, block in enumerate(blocks) if not isinstance(block, Paragraph | Bullets)]
    if len(others) != 1 or not isinstance(main := blocks[others[0]], Chart | Table | Image):
        return None
    before, after = blocks[: others[0]], blocks[others[0] + 1 :]
    aside = after or before
    points = sum(len(block.items) for block in aside if isinstance(block, Bullets))
    if points < 2 or (isinstance(main, Table) and len(main.rows) < 2):
        return None
    return (before if after else ()), main, aside, bool(after) or not isinstance(main, Image)
