"""Changes anyone's PowerPoint file in place. What is not changed is saved as it came, byte for byte."""

from draftdeck.making.editing.charts import EditedChart, NewData, UneditableError
from draftdeck.making.editing.package import EditedPackage, EditedPart
from draftdeck.making.editing.slides import EditedDeck, EditedShape, EditedSlide, Frame
from draftdeck.making.editing.tables import EditedTable
from draftdeck.making.editing.text import EditedParagraph

__all__ = [
    "EditedChart",
    "EditedDeck",
    "EditedPackage",
    "EditedParagraph",
    "EditedPart",
    "EditedShape",
    "EditedSlide",
    "EditedTable",
    "Frame",
    "NewData",
    "UneditableError",
]
