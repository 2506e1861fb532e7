"""The parts of an Office file and the links between them. No entity is expanded and no outside link followed."""

import posixpath
from collections.abc import Iterator
from functools import cached_property
from urllib.parse import unquote

from lxml import etree

from draftdeck import limits
from draftdeck.limits.archives import checked_zip, count_elements
from draftdeck.making.sources.collector import Collector
from draftdeck.making.sources.office.xml import Element
from draftdeck.messages import Notice

_CHUNK = 1 << 16
_IS_TOO_DEEP = etree.XPath(f"boolean({'/*' * (limits.MAX_NESTING + 1)})")


class Package:
    """A checked archive. Names are matched in any case, as Office does."""

    def __init__(self, data: bytes, collector: Collector) -> None:
        self.collector = collector
        self.archive = checked_zip(data, collector.name, streams_sheets=True)
        self.members = {member.filename.replace("\\", "/").lower(): member for member in self.archive.infolist()}
        self.root = OfficePart(self, "")
        self.held_elements = 0
        self.counted: set[str] = set()


class OfficePart:
    """One file in the archive."""

    def __init__(self, package: Package, path: str) -> None:
        self._package = package
        self.path = path

    @cached_property
    def xml(self) -> Element:
        *_, root = self.stream()
        if _IS_TOO_DEEP(root):
            raise limits.too_many(limits.MAX_NESTING, Notice("levels of nesting"), self._package.collector.name)
        return root

    def lenient_xml(self) -> Element | None:
        """For VML, which Office writes with unclosed tags."""
        data, name = self.read(), self._package.collector.name
        limits.check_count(count_elements(data), limits.MAX_ELEMENTS, Notice("elements and attributes"), name)
        parser = etree.XMLParser(recover=True, resolve_entities=False, remove_comments=True, remove_pis=True)
        return etree.fromstring(data, parser) if data.strip() else None

    def read(self) -> bytes:
        return self._package.archive.read(self._package.members[self.path])

    def stream(self, *names: str) -> Iterator[Element]:
        """The named elements, each discarded once it has been handled, and at last the root."""
        collector = self._package.collector
        tags = [f"{{*}}{name}" for name in names]
        parser = etree.XMLPullParser(
            ["end"] if tags else [], tag=tags or None, resolve_entities=False, remove_comments=True, remove_pis=True
        )
        pending = 0
        try:
            with self._package.archive.open(self._package.members[self.path]) as stream:
                while chunk := stream.read(_CHUNK):
                    collector.pause()
                    pending += count_elements(chunk)
                    held = self._package.held_elements + pending
                    limits.check_count(held, limits.MAX_ELEMENTS, Notice("elements and attributes"), collector.name)
                    parser.feed(chunk)
                    element = None
                    for _, element in parser.read_events():
                        yield element
                    if element is not None:
                        _discard_up_to(element)
                        pending = 0
            root = parser.close()
        except etree.XMLSyntaxError as error:
            if "depth" in str(error):
                raise limits.too_many(limits.MAX_NESTING, Notice("levels of nesting"), collector.name) from None
            raise limits.damaged(collector.name) from None
        if not names and self.path not in self._package.counted:
            self._package.counted.add(self.path)
            self._package.held_elements += pending
        if root.getroottree().docinfo.doctype:
            raise limits.damaged(collector.name)
        yield root

    def linked(self, link_id: str) -> "OfficePart | None":
        return self._part(self._links.get(link_id, ("", ""))[1])

    def related(self, kind: str) -> "OfficePart | None":
        """The first part linked as, say, `styles`."""
        return next(self.all_related(kind), None)

    def all_related(self, kind: str) -> Iterator["OfficePart"]:
        return filter(None, (self._part(path) for link_kind, path in self._links.values() if link_kind == kind))

    def required(self, link_id: str) -> "OfficePart":
        if part := self.linked(link_id):
            return part
        raise limits.damaged(self._package.collector.name)

    def _part(self, path: str) -> "OfficePart | None":
        return OfficePart(self._package, path) if path in self._package.members else None

    @cached_property
    def _links(self) -> dict[str, tuple[str, str]]:
        folder, name = posixpath.split(self.path)
        listing = self._part(posixpath.join(folder, "_rels", f"{name}.rels"))
        return {
            link.get("Id", ""): (
                link.get("Type", "").rpartition("/")[2],
                posixpath.normpath(posixpath.join("/", folder, unquote(link.get("Target", "")))).lstrip("/").lower(),
            )
            for link in (listing.xml if listing else ())
            if link.get("TargetMode") != "External"
        }


def _discard_up_to(element: Element) -> None:
    element.clear()
    for node in (element, *element.iterancestors()):
        if (parent := node.getparent()) is not None:
            del parent[: parent.index(node)]
