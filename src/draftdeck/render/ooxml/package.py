"""An Office package as a dictionary of immutable parts, so that a prepared template is copied for nothing."""

import io
import posixpath
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from urllib.parse import quote, unquote

from draftdeck.render.ooxml.markup import DECLARATION, NAMESPACES, escaped, parse

ROOT = ""
PRESENTATION_TYPE = "application/vnd.openxmlformats-officedocument.presentationml.{}+xml"
THEME_TYPE = "application/vnd.openxmlformats-officedocument.theme+xml"
_PACKAGE = "http://schemas.openxmlformats.org/package/2006/"
_ALREADY_PACKED = (".png", ".jpg", ".jpeg", ".gif", ".xlsx")


@dataclass(frozen=True, slots=True)
class Link:
    """A relationship. The target is a part's name without a leading slash, or an address if it is external."""

    id: str
    type: str
    target: str
    external: bool = False

    @property
    def kind(self) -> str:
        return self.type.rpartition("/")[2]


@dataclass(frozen=True, slots=True)
class Part:
    """A file of the package. The part named `ROOT` has only links."""

    content_type: str
    data: bytes
    links: tuple[Link, ...] = ()

    def target(self, kind: str) -> str | None:
        return next((link.target for link in self.links if link.kind == kind and not link.external), None)


type Package = dict[str, Part]


def link(id_: str, kind: str, target: str, external: bool = False) -> Link:
    base = _PACKAGE + "relationships/metadata" if kind == "core-properties" else NAMESPACES["r"]
    return Link(id_, f"{base}/{kind}", target, external)


def free_ids(part: Part) -> Iterator[str]:
    """Relationship ids that the part does not use yet."""
    taken = {link.id for link in part.links}
    return (id_ for number in count(1) if (id_ := f"rId{number}") not in taken)


def free_names(package: Package, pattern: str) -> Iterator[str]:
    """Part names that the package does not use yet; `{}` in the pattern stands for a number."""
    taken = {name.lower() for name in package}
    return (name for number in count(1) if (name := pattern.format(number)).lower() not in taken)


def read_package(archive: zipfile.ZipFile) -> Package:
    """Every part that is linked to. A link to a missing part is kept, with no part for it."""
    members = {unquote(name).replace("\\", "/").lower(): name for name in archive.namelist()}
    types = {
        unquote(entry.get("PartName") or entry.get("Extension") or "").lower(): entry.get("ContentType", "")
        for entry in parse(archive.read(members["[content_types].xml"]))
    }
    spellings: dict[str, str] = {}

    def links_of(name: str) -> Iterator[Link]:
        member = members.get(_links_name(name).lower())
        for entry in parse(archive.read(member)) if member else ():
            target, external = entry.get("Target", ""), entry.get("TargetMode") == "External"
            if not external:
                target = posixpath.normpath(posixpath.join("/", posixpath.dirname(name), unquote(target))).lstrip("/")
                target = spellings.setdefault(target.lower(), target)
            yield Link(entry.get("Id", ""), entry.get("Type", ""), target, external)

    package = {ROOT: Part("", b"", tuple(links_of(ROOT)))}
    waiting = list(package[ROOT].links)
    while waiting:
        name = (found := waiting.pop()).target
        if not found.external and name not in package and (key := name.lower()) in members:
            content_type = types.get(f"/{key}") or types.get(key.rpartition(".")[2], "application/octet-stream")
            package[name] = Part(content_type, archive.read(members[key]), tuple(links_of(name)))
            waiting.extend(package[name].links)
    return package


def reachable(package: Package) -> Package:
    """The package without the parts that nothing leads to."""
    names, seen = [ROOT], {ROOT}
    for name in names:
        for found in package[name].links:
            if not found.external and found.target not in seen and found.target in package:
                seen.add(found.target)
                names.append(found.target)
    return {name: package[name] for name in names}


def write_package(package: Package) -> bytes:
    overrides = "".join(
        f'<Override PartName="/{quote(name)}" ContentType="{escaped(part.content_type)}"/>'
        for name, part in package.items()
        if name != ROOT
    )
    types = (
        f'{DECLARATION}<Types xmlns="{_PACKAGE}content-types">'
        '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        f'<Default Extension="xml" ContentType="application/xml"/>{overrides}</Types>'
    )
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as archive:

        def store(name: str, data: bytes | str) -> None:
            method = zipfile.ZIP_STORED if name.endswith(_ALREADY_PACKED) else zipfile.ZIP_DEFLATED
            archive.writestr(zipfile.ZipInfo(name), data, method, compresslevel=4)

        store("[Content_Types].xml", types)
        for name, part in package.items():
            if name != ROOT:
                store(quote(name), part.data)
            if part.links:
                store(_links_name(quote(name)), _links_xml(name, part.links))
    return saved.getvalue()


def _links_name(name: str) -> str:
    folder, base = posixpath.split(name)
    return posixpath.join(folder, "_rels", f"{base}.rels")


def _links_xml(name: str, links: tuple[Link, ...]) -> str:
    folder = "/" + posixpath.dirname(name)
    entries = "".join(
        f'<Relationship Id="{escaped(found.id)}" Type="{escaped(found.type)}" '
        + (
            f'Target="{escaped(found.target)}" TargetMode="External"/>'
            if found.external
            else f'Target="{quote(posixpath.relpath("/" + found.target, folder))}"/>'
        )
        for found in links
    )
    return f'{DECLARATION}<Relationships xmlns="{_PACKAGE}relationships">{entries}</Relationships>'
