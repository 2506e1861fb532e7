"""Opens and saves a file with python-pptx, and adds parts to it without its searches, which make a long deck slow.

Every use of python-pptx's private members is here.
"""

import io
import posixpath
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count

from pptx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from pptx.opc.package import Part, PartFactory, XmlPart, _Relationship
from pptx.opc.packuri import PackURI
from pptx.package import Package
from pptx.parts.presentation import PresentationPart

from draftdeck.errors import DraftDeckError
from draftdeck.making.render.ooxml.markup import Element, find, parse, serialize
from draftdeck.making.render.ooxml.part_names import with_names_as_linked
from draftdeck.messages import Notice

# python-pptx does not know a template or a show that has macros.
for _kind in ("template", "slideshow"):
    PartFactory.part_type_for[f"application/vnd.ms-powerpoint.{_kind}.macroEnabled.main+xml"] = PresentationPart


def open_package(data: bytes, name: str) -> Package:
    """A .pptx, .potx or the like, as an ordinary presentation. Check the archive's limits first."""
    package = Package.open(io.BytesIO(with_names_as_linked(data)))
    if any("purl.oclc.org" in link.reltype for link in package._rels.values()):
        raise DraftDeckError(
            Notice("{file} is a Strict Open XML file. Save it as an ordinary .pptx or .potx.", file=name)
        )
    main = package.presentation_part
    if not isinstance(main, PresentationPart) or not related(main, RELATIONSHIP_TYPE.SLIDE_MASTER):
        raise DraftDeckError(Notice("{file} is not a PowerPoint file. Give a .pptx or .potx.", file=name))
    vars(main)["content_type"] = CONTENT_TYPE.PML_PRESENTATION_MAIN
    return package


def saved(package: Package) -> bytes:
    package.save(file := io.BytesIO())
    return file.getvalue()


def root_of(part: Part) -> Element:
    """A part's XML. Changes to a presentation, master, layout or slide take effect; for others, see `edited`."""
    return part._element if isinstance(part, XmlPart) else parse(part.blob)


@contextmanager
def edited(part: Part) -> Iterator[Element]:
    yield (root := root_of(part))
    if not isinstance(part, XmlPart):
        part.blob = serialize(root)


def related(part: Part, kind: str) -> Part | None:
    return next((link.target_part for link in part.rels.values() if link.reltype == kind), None)


def listed(part: Part, path: str, root: Element | None = None) -> list[Part]:
    """The parts whose relationship ids an XPath selects, in the part's XML or in an element of it."""
    links = (part.rels.get(id_) for id_ in find(root_of(part) if root is None else root, path))
    return [link.target_part for link in links if link and not link.is_external]


def relate_new(owner: Part, part: Part, kind: str) -> str:
    """As `relate_to`, for a part that the owner is known not to have yet."""
    return owner.rels._add_relationship(kind, part)


def unrelate(owner: Part | Package, kinds: tuple[str, ...]) -> set[str]:
    """Drops relationships by the last word of their type, and returns the words that were found."""
    dropped = {id_: kind for id_, link in owner._rels.items() if (kind := link.reltype.rpartition("/")[2]) in kinds}
    for id_ in dropped:
        owner._rels.pop(id_)
    return set(dropped.values())


def keep_links(owner: Part | Package, stays: Callable[[str, str, str], bool]) -> None:
    """Asks of each relationship by its id, the last word of its type, and its address if that is outside the file."""
    for id_, link in list(owner._rels.items()):
        if not stays(id_, link.reltype.rpartition("/")[2], link.target_ref if link.is_external else ""):
            owner._rels.pop(id_)


class NewParts:
    """Makes parts under names that are free. `{}` in a pattern stands for a number."""

    def __init__(self, package: Package) -> None:
        self.package = package
        self._taken = {part.partname.lower() for part in package.iter_parts()}
        self._names: dict[str, Iterator[str]] = {}

    def stored(self, pattern: str, content_type: str, data: bytes = b"") -> Part:
        """A part that is written as it is given, with no parsing."""
        return Part(self._name(pattern), content_type, self.package, data)

    def parsed(self, pattern: str, content_type: str, data: bytes) -> Part:
        part: Part = PartFactory(self._name(pattern), content_type, self.package, data)
        return part

    def copied(self, original: Part, pattern: str) -> Part:
        part = self.parsed(pattern, original.content_type, original.blob)
        for id_, link in original.rels.items():
            # Under the same id, since the XML names it.
            part.rels._rels[id_] = _Relationship(
                part.partname.baseURI, id_, link.reltype, link._target_mode, link._target
            )
        return part

    def _name(self, pattern: str) -> PackURI:
        names = self._names.setdefault(pattern, _candidates(pattern))
        return PackURI(next(name for name in names if name.lower() not in self._taken))


def _candidates(pattern: str) -> Iterator[str]:
    if "{}" not in pattern:
        yield pattern
        pattern = "{}".join(posixpath.splitext(pattern))
    yield from map(pattern.format, count(1))
