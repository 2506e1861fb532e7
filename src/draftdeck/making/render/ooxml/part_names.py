"""Office finds a part whatever the case and the percent-encoding of its name. python-pptx would drop it."""

import io
import posixpath
import zipfile
from collections.abc import Iterator
from urllib.parse import quote, unquote

from draftdeck.making.render.ooxml.markup import Element, parse, serialize

_TYPES = "[Content_Types].xml"


def with_names_as_linked(data: bytes) -> bytes:
    """The archive with each part spelled in one way. Nearly every file is so already, and is returned as it is."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        names = set(archive.namelist())
        spellings = {_key(name): _spelled(name) for name in sorted(names)}
        lists = {name: parse(archive.read(name)) for name in names if name.lower().endswith(".rels")}
        links = [link for name, root in lists.items() for link in _links(name, root)]
        if all(target in names or _key(target) not in spellings for _, target in links):
            return data
        for link, target in links:
            link.set("Target", "/" + spellings.get(_key(target), target))
        lists[_TYPES] = parse(archive.read(_TYPES))
        for entry in lists[_TYPES]:
            if spelling := spellings.get(_key(entry.get("PartName", ""))):
                entry.set("PartName", "/" + spelling)
        with zipfile.ZipFile(file := io.BytesIO(), "w") as mended:
            for name in names:
                mended.writestr(
                    _new_name(name, spellings), serialize(lists[name]) if name in lists else archive.read(name)
                )
    return file.getvalue()


def _links(name: str, root: Element) -> Iterator[tuple[Element, str]]:
    folder = posixpath.dirname(posixpath.dirname(name))
    for link in root:
        if link.get("TargetMode") != "External":
            yield link, posixpath.normpath(posixpath.join("/", folder, link.get("Target", ""))).lstrip("/")


def _new_name(name: str, spellings: dict[str, str]) -> str:
    """A part's list of links is found by the part's own name."""
    folder, file = posixpath.split(name)
    owner = name.lower().endswith(".rels") and spellings.get(_key(posixpath.join(posixpath.dirname(folder), file[:-5])))
    if owner:
        return posixpath.join(posixpath.dirname(owner), "_rels", f"{posixpath.basename(owner)}.rels")
    return name if name == _TYPES else _spelled(name)


def _spelled(name: str) -> str:
    return quote(unquote(name), safe="/!$&'()*+,;=:@")


def _key(name: str) -> str:
    return unquote(name).lstrip("/").lower()
