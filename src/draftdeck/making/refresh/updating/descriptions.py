"""Keeps the words that no slide shows from giving the old figures: alternative texts, names and the file's title."""

import re
from collections.abc import Mapping

from draftdeck.making.editing import EditedDeck, EditedShape
from draftdeck.making.editing.markup import find
from draftdeck.making.refresh.slides.grids import Grid
from draftdeck.making.refresh.updating.moves import Renaming

_PROPERTIES = "*/p:cNvPr|ancestor::p:grpSp/*/p:cNvPr"
_MOST_LISTED = 60


def restate(shape: EditedShape, figures: Mapping[str, str]) -> None:
    """Puts new figures for old in what is said of a shape and of its groups."""
    # A small count may as well be the number in a shape's name.
    olds = sorted((old for old in figures if len(old) > 2), key=len, reverse=True)
    pattern = re.compile(rf"(?<![\w.,#])(?:{'|'.join(map(re.escape, olds))})(?![.,]?\d)", re.ASCII)
    for properties in find(shape.element, _PROPERTIES) if olds else ():
        for name in ("name", "title", "descr"):
            if text := properties.get(name):
                properties.set(name, pattern.sub(lambda old: figures[old[0]], text))


def list_anew(shape: EditedShape, old: Grid, new: Grid) -> None:
    """An alternative text that lists a chart's figures keeps its opening sentence, and lists the new ones."""
    sizes = {f"{abs(figure.value):,.0f}"[:3] for row in old.figures for figure in row if figure}
    for properties in find(shape.element, "*/p:cNvPr[@descr]"):
        text = properties.get("descr")
        if sum(size in text for size in sizes) > 1 and sum(line.label in text for line in old.rows) > 1:
            opening = re.match(r"\D*?(?:\. |。)", text)
            series = (
                f"{column.label}: "
                + ", ".join(
                    f"{line.label} {round(float(figure.value), 3):,.12g}"
                    for line, row in list(zip(new.rows, new.figures, strict=True))[-_MOST_LISTED:]
                    if (figure := row[at])
                )
                for at, column in enumerate(new.columns)
            )
            properties.set("descr", (opening[0] if opening else "") + "; ".join(series))


def retitle(deck: EditedDeck, renaming: Renaming) -> None:
    for part in deck.package.root.related("core-properties"):
        for title in part.xml.iter("{*}title"):
            title.text = title.text and renaming.renamed(title.text)
