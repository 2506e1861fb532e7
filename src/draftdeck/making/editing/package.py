"""An Office file whose parts can be changed, added and removed one by one.

python-pptx writes every slide anew when it saves, so it cannot promise that the others stay as they were.
"""

import io
import posixpath
import zipfile
from functools import cached_property
from itertools import count
from typing import NamedTuple
from urllib.parse import unquote

from lxml import etree

from draftdeck import limits
from draftdeck.limits.archives import checked_zip
from draftdeck.making.editing.markup import NAMESPACES, Element, remove

_PACKAGING = "http://schemas.openxmlformats.org/package/2006/"
_NO_RELATIONS = f'<Relationships xmlns="{_PACKAGING}relationships"/>'.encode()
_CONTENT_TYPES = "[content_types].xml"
_ALREADY_PACKED = (".png", ".jpg", ".jpeg", ".gif", ".xlsx", ".mp4", ".m4a", ".mp3")


class Relation(NamedTuple):
    """`kind` is the last word of its type, such as `chart`. `path` is None where it leads outside the file."""

    kind: str
    path: str | None


class EditedPackage:
    """Raises `DraftDeckError` for a file that is damaged, encrypted or too large."""

    def __init__(self, data: bytes, name: str) -> None:
        self.name, self._data = name, data
        self._archive = checked_zip(data, name)
        self._parts = {
            member.filename.replace("\\", "/").lower(): EditedPart(self, member.filename.replace("\\", "/"), member)
            for member in self._archive.infolist()
        }
        self._has_lost_parts = False
        self._numbers: dict[str, count[int]] = {}
        self.root = EditedPart(self, "", b"")
        if _CONTENT_TYPES not in self._parts:
            raise limits.damaged(name)

    def part(self, path: str | None) -> "EditedPart | None":
        return self._parts.get(path.lower()) if path else None

    @property
    def parts(self) -> "list[EditedPart]":
        """Without the lists of relations and of content types."""
        return [
            part for path, part in self._parts.items() if path != _CONTENT_TYPES and not path.endswith((".rels", "/"))
        ]

    def content_type(self, part: "EditedPart") -> str | None:
        """None where the extension's default holds."""
        entries = self._parts[_CONTENT_TYPES].xml
        name = f"/{part.path.lower()}"
        return next((entry.get("ContentType") for entry in entries if entry.get("PartName", "").lower() == name), None)

    def add(self, pattern: str, content_type: str | None, data: bytes) -> "EditedPart":
        """`{}` in the pattern stands for a free number. With no `content_type`, the extension's default holds."""
        numbers = self._numbers.setdefault(pattern, count(1))
        path = pattern
        while "{}" in path or ("{}" in pattern and self.part(path)):
            path = pattern.format(next(numbers))
        part = self._parts[path.lower()] = EditedPart(self, path, data)
        if content_type:
            types = self._parts[_CONTENT_TYPES].xml
            override = f"{{{_PACKAGING}content-types}}Override"
            etree.SubElement(types, override, PartName=f"/{path}", ContentType=content_type)
        return part

    def remove(self, part: "EditedPart") -> None:
        """Takes out a part and its list of relations. Whatever refers to it is the caller's to drop."""
        self._has_lost_parts = True
        for path in (part.path, part.relations_path):
            self._parts.pop(path.lower(), None)
        for entry in list(self._parts[_CONTENT_TYPES].xml):
            if entry.get("PartName", "").lower() == f"/{part.path.lower()}":
                remove(entry)

    def read(self, member: zipfile.ZipInfo) -> bytes:
        return self._archive.read(member)

    def saved(self) -> bytes:
        """Returns the file, which is the very one that was opened if nothing has changed."""
        changed = {path: data for path, part in self._parts.items() if (data := part.changed_data()) is not None}
        if not changed and not self._has_lost_parts:
            return self._data
        file = io.BytesIO()
        with zipfile.ZipFile(file, "w") as archive:
            for path, part in self._parts.items():
                packing = zipfile.ZIP_STORED if path.endswith(_ALREADY_PACKED) else zipfile.ZIP_DEFLATED
                archive.writestr(zipfile.ZipInfo(part.path), changed.get(path) or part.data, packing)
        return file.getvalue()


class EditedPart:
    """One file in the archive. Change its `xml`, or `write` other bytes."""

    def __init__(self, package: EditedPackage, path: str, content: zipfile.ZipInfo | bytes) -> None:
        self.package, self.path, self._content = package, path, content
        self._as_parsed: bytes | None = None

    @property
    def data(self) -> bytes:
        """As it was opened or last written, without any change to `xml`."""
        return self._content if isinstance(self._content, bytes) else self.package.read(self._content)

    def write(self, data: bytes) -> None:
        if data != self.data:
            self._content, self._as_parsed = data, None
            vars(self).pop("xml", None)

    @cached_property
    def xml(self) -> Element:
        try:
            root = etree.fromstring(self.data, etree.XMLParser(resolve_entities=False))
        except etree.XMLSyntaxError:
            raise limits.damaged(self.package.name) from None
        self._as_parsed = etree.tostring(root, encoding="UTF-8")
        return root

    def changed_data(self) -> bytes | None:
        """Returns its new bytes, or None if it is as it came."""
        if self._as_parsed is not None and etree.tostring(self.xml, encoding="UTF-8") != self._as_parsed:
            return etree.tostring(self.xml, encoding="UTF-8", xml_declaration=True, standalone=True)
        return self._content if isinstance(self._content, bytes) else None

    @property
    def relations_path(self) -> str:
        folder, name = posixpath.split(self.path)
        return posixpath.join(folder, "_rels", f"{name}.rels")

    @cached_property
    def relations(self) -> dict[str, Relation]:
        listing, folder = self.package.part(self.relations_path), posixpath.dirname(self.path)
        return {
            entry.get("Id", ""): Relation(
                entry.get("Type", "").rpartition("/")[2],
                None
                if entry.get("TargetMode") == "External"
                else posixpath.normpath(posixpath.join("/", folder, unquote(entry.get("Target", "")))).lstrip("/"),
            )
            for entry in (listing.xml.iterchildren("{*}Relationship") if listing else ())
        }

    def linked(self, relation_id: str | None, kind: str) -> "EditedPart | None":
        """The kind is checked, since a shape that a program copied may name another slide's relation."""
        relation = self.relations.get(relation_id or "")
        return self.package.part(relation.path) if relation and relation.kind == kind else None

    def related(self, kind: str) -> "list[EditedPart]":
        return [part for relation_id in self.relations if (part := self.linked(relation_id, kind))]

    def relate(self, part: "EditedPart", kind: str) -> str:
        """Returns the id of a new relation to the part."""
        relations = self.relations
        relation_id = next(name for number in count(len(relations) + 1) if (name := f"rId{number}") not in relations)
        listing = self.package.part(self.relations_path) or self.package.add(self.relations_path, None, _NO_RELATIONS)
        target = posixpath.relpath(f"/{part.path}", f"/{posixpath.dirname(self.path)}")
        entry = {"Id": relation_id, "Type": f"{NAMESPACES['r']}/{kind}", "Target": target}
        etree.SubElement(listing.xml, f"{{{_PACKAGING}relationships}}Relationship", entry)
        relations[relation_id] = Relation(kind, part.path)
        return relation_id

    def retarget(self, relation_id: str, part: "EditedPart") -> None:
        self.relations[relation_id] = self.relations[relation_id]._replace(path=part.path)
        listing = self.package.part(self.relations_path)
        for entry in listing.xml if listing else ():
            if entry.get("Id") == relation_id:
                entry.set("Target", posixpath.relpath(f"/{part.path}", f"/{posixpath.dirname(self.path)}"))

    def unrelate(self, relation_id: str) -> None:
        if self.relations.pop(relation_id, None) and (listing := self.package.part(self.relations_path)):
            listing.xml[:] = [entry for entry in listing.xml if entry.get("Id") != relation_id]
