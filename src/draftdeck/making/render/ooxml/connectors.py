"""The geometry of a connector, as PowerPoint's presets define it.

Every preset starts level at the top left of its frame and ends at the bottom right. One that starts upright is turned
by a quarter, and flips put its end in any other corner. Its bends are shares of the frame, and may lie outside it.
"""

from collections.abc import Sequence

from draftdeck.making.render.canvas import Point
from draftdeck.making.render.geometry import Box
from draftdeck.making.render.ooxml.markup import frame

_QUARTER_TURN = 5_400_000
# A bend cannot be a share of nothing, so a connector that ends level with its start is given this much.
_THINNEST = 0.1


def connection_sites(points: Sequence[Point]) -> tuple[int, int]:
    """Where it leaves one shape and enters the other. Boxes and diamonds count top, left, bottom, right from 0."""

    def site(edge: Point, outside: Point) -> int:
        across, down = outside[0] - edge[0], outside[1] - edge[1]
        if abs(across) > abs(down):
            return 1 if across < 0 else 3
        return 0 if down < 0 else 2

    return site(points[0], points[1]), site(points[-1], points[-2])


def connector_geometry(points: Sequence[Point]) -> str:
    """Its `a:xfrm` and `a:prstGeom`."""
    (x, y), (end_x, end_y) = points[0], points[-1]
    is_bent = len(points) > 2
    is_turned = is_bent and connection_sites(points)[0] in (0, 2)
    offsets = [(py - y, x - px) if is_turned else (px - x, py - y) for px, py in points]
    extent = [_THINNEST if is_bent and abs(length) < _THINNEST else length for length in offsets[-1]]
    width, height = map(abs, extent)
    box = Box((x + end_x - width) / 2, (y + end_y - height) / 2, width, height)
    flips_across, flips_down, turns = extent[0] < 0, extent[1] < 0, int(is_turned)
    if is_bent and flips_down and (is_turned or flips_across):
        # The same, as PowerPoint itself writes it.
        flips_across, flips_down, turns = not flips_across, False, turns + 2
    attributes = f' rot="{turns * _QUARTER_TURN}"' if turns else ""
    if flips_across:
        attributes += ' flipH="1"'
    if flips_down:
        attributes += ' flipV="1"'
    handles = "".join(
        f'<a:gd name="adj{index + 1}" fmla="val {round(100_000 * bend[index % 2] / extent[index % 2])}"/>'
        for index, bend in enumerate(offsets[1:-2])
    )
    preset = f"bentConnector{len(points) - 1}" if is_bent else "straightConnector1"
    return (
        f"<a:xfrm{attributes}>{frame(box)}</a:xfrm>"
        f'<a:prstGeom prst="{preset}"><a:avLst>{handles}</a:avLst></a:prstGeom>'
    )
