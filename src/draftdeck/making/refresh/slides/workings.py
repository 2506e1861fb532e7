"""Keeps with each shape how its computed and quoted figures came about, so that `check` can find them again.

These are the writer's addresses, which hold labels and no value. A refresh does not use them.
"""

import json
import math
from collections.abc import Sequence

from draftdeck.deck import DataLink
from draftdeck.deck.links import LINKS_VERSION
from draftdeck.making.editing import EditedShape
from draftdeck.making.refresh.slides.pages import Page
from draftdeck.text import Quantity, find_quantities

_TAG = "DRAFTDECK_WORKINGS"


def store_workings(page: Page, links: Sequence[DataLink]) -> None:
    """Each goes with the shapes that show its figure."""
    shown = [(one.shape, figure) for one in page.wordings for figure in one.figures]
    shown += [(one.shape, figure) for one in page.exhibits for row in one.grid.figures for figure in row if figure]
    found: dict[EditedShape, list[object]] = {}
    for link in links:
        if link.fields.get("kind") in ("calculated", "passage") or link.fields.get("query"):
            for typed in find_quantities(link.figure)[:1]:
                for shape in dict.fromkeys(shape for shape, figure in shown if _is_alike(typed, float(figure.value))):
                    found.setdefault(shape, []).append(link.fields)
    for shape, addresses in found.items():
        if shape.part is page.slide.part:
            stored = {"version": LINKS_VERSION, "addresses": addresses}
            shape.set_tag(_TAG, json.dumps(stored, ensure_ascii=False, separators=(",", ":")))


def stored_workings(page: Page) -> list[object]:
    """Returns the addresses as JSON. What is damaged or of a later version is passed over."""
    found: list[object] = []
    for shape in page.slide.shapes:
        try:
            stored = json.loads(shape.tags.get(_TAG) or "{}")
            found += stored["addresses"] if stored["version"] == LINKS_VERSION else []
        except (ValueError, KeyError, TypeError, RecursionError):
            continue
    return found


def _is_alike(typed: Quantity, value: float) -> bool:
    """An exhibit may hold a figure on its heading's scale, and with more digits."""
    if not (typed.value and value):
        return False
    size = abs(value) * 10.0 ** round(math.log10(abs(typed.value / value)))
    return abs(size - abs(typed.value)) <= max(typed.step / 2, 0.005 * size)
