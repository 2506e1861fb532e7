"""What a file of ours says of its own design, so that it can be rendered again with no template beside it.

It lies in the presentation's list of extensions. It holds no path, and no text that is not in the design.
"""

from typing import Literal

from pptx.package import Package
from pydantic import BaseModel, Field, ValidationError

from draftdeck.making.render.colours import Rgb
from draftdeck.making.render.model import LayoutRole
from draftdeck.making.render.ooxml.markup import escaped, find, first, fragment, remove
from draftdeck.making.render.ooxml.package import root_of

_URI = "urn:draftdeck:design"
_PATH = f"p:extLst/p:ext[@uri='{_URI}']"


class DesignRecord(BaseModel):
    version: Literal[1] = 1
    roles: dict[LayoutRole, tuple[int, str]] = {}
    """The number and the name of each role's layout."""
    accents: list[tuple[str, Rgb]] = []
    """The brand's colours, each with its name in the theme if it has one."""
    footer: str = ""
    is_proposal: bool = False
    """Whatever is added to the file later is for a customer too."""
    slides: list[int] = []
    """The ids of the slides that were rendered last."""
    later: int = Field(default=0, ge=0)
    """How many of the file's slides are to follow the new ones."""


def read_record(package: Package) -> DesignRecord:
    """An empty one for any other file."""
    try:
        return DesignRecord.model_validate_json(first([root_of(package.presentation_part)], f"{_PATH}/*/@value", ""))
    except ValidationError:
        return DesignRecord()


def write_record(package: Package, record: DesignRecord) -> None:
    root = root_of(package.presentation_part)
    remove(root, _PATH)
    if not find(root, "p:extLst"):
        root.extend(fragment("<p:extLst/>"))
    xml = f'<p:ext uri="{_URI}"><dd:design xmlns:dd="{_URI}" value="{escaped(record.model_dump_json())}"/></p:ext>'
    find(root, "p:extLst")[0].extend(fragment(xml))
