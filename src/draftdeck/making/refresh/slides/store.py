"""Keeps a deck's links in its file, and finds what each belongs to after the slides have been edited.

A shape's links are in its tags, which PowerPoint carries along when it is moved or copied. LibreOffice drops tags, so a
custom XML part has a copy of all. Each copy is sealed with a key that only its shape gives, so that nothing can be read
of a shape that was deleted. The key ends its name or, since LibreOffice renames placeholders, is made of its words.
"""

import base64
import hashlib
import json
import re
import zlib
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace

from draftdeck.deck.links import LINKS_VERSION
from draftdeck.making.editing import EditedDeck, EditedPart, EditedShape
from draftdeck.making.editing.slides import KEY_IN_NAME
from draftdeck.making.refresh.slides.grids import NO_LINK, Grid
from draftdeck.making.refresh.slides.links import (
    Entry,
    FigureLink,
    GridLink,
    ShapeLinks,
    checksum,
    in_letters,
    links_json,
    read_shape_links,
)
from draftdeck.making.refresh.slides.pages import Page, Wording

TAG = "DRAFTDECK_LINKS"
_NAMESPACE = "urn:draftdeck:links"
_PROPERTIES = (
    '<ds:datastoreItem xmlns:ds="http://schemas.openxmlformats.org/officeDocument/2006/customXml" '
    f'ds:itemID="{{7D1A5F0C-3B7E-4C59-9E52-6C0D1F4A8B21}}"><ds:schemaRefs><ds:schemaRef ds:uri="{_NAMESPACE}"/>'
    "</ds:schemaRefs></ds:datastoreItem>"
)
_PROPERTIES_TYPE = "application/vnd.openxmlformats-officedocument.customXmlProperties+xml"
_MOST_BYTES = 4_000_000


def stored_links(deck: EditedDeck, pages: Sequence[Page]) -> tuple[dict[EditedShape, ShapeLinks], list[Page]]:
    """Returns each shape's links, and the slides that have some which cannot be read."""
    part = _copies(deck)
    copies = {entry.get("id"): entry.text or "" for entry in part.xml} if part else {}
    found, unreadable = {}, []
    for page in pages:
        for shape in _shapes(page):
            text = shape.tags.get(TAG)
            if text is None and copies and (sealed := copies.get(_id(key := _key(page, shape)))):
                text = _unsealed(sealed, key)
            if text and (links := _parsed(text)):
                found[shape] = links
            elif text:
                unreadable.append(page)
    return found, list(dict.fromkeys(unreadable))


def store_links(
    deck: EditedDeck, pages: Sequence[Page], links: dict[EditedShape, ShapeLinks], *, new: Collection[Page]
) -> None:
    """A slide that has not changed must stay as it is, so unless it is `new`, its links go into the copy alone."""
    sealed = defaultdict[str, set[str]](set)
    for page in pages:
        is_open = page in new or page.is_changed or page.slide.is_changed
        for shape in _shapes(page):
            has_tag = TAG in shape.tags
            if shape not in links:
                if has_tag and is_open and _parsed(shape.tags[TAG]):
                    shape.set_tag(TAG, "")
                continue
            text = json.dumps(links_json(links[shape]), ensure_ascii=False, separators=(",", ":"))
            if is_open and shape.part is page.slide.part and shape.tags.get(TAG) != text:
                shape.set_tag(TAG, text)
                if not (shape.placeholder and shape.kind == "text"):
                    shape.name = f"{shape.plain_name} #{_digest(text + _words(page, shape))[:12]}"
            elif has_tag and shape.owns_its_tags:
                shape.set_tag(TAG, text)
            sealed[_key(page, shape)].add(text)
    # Two shapes with one key and different links cannot be told apart.
    entries = [
        f'<link id="{_id(key)}">{_sealed(min(texts), key)}</link>' for key, texts in sealed.items() if len(texts) == 1
    ]
    xml = f'<links xmlns="{_NAMESPACE}" version="{LINKS_VERSION}">{"".join(sorted(entries))}</links>'.encode()
    if part := _copies(deck):
        if {entry.get("id"): entry.text for entry in part.xml} != dict(re.findall(r'id="(\w+)">([^<]*)', xml.decode())):
            part.write(xml)
    elif entries:
        part = deck.package.add("customXml/item{}.xml", "application/xml", xml)
        properties = deck.package.add("customXml/itemProps{}.xml", _PROPERTIES_TYPE, _PROPERTIES.encode())
        part.relate(properties, "customXmlProps")
        deck.main.relate(part, "customXml")


def attach(page: Page, stored: Mapping[EditedShape, ShapeLinks]) -> None:
    page.calendars = {shape: stored[shape].calendar for shape in _shapes(page) if shape in stored}
    for exhibit in page.exhibits:
        if exhibit.shape in stored and (link := stored[exhibit.shape].grid):
            exhibit.link, exhibit.was_linked = located(link, exhibit.grid), True
    for shape in page.calendars:
        attach_figures([one for one in page.wordings if one.shape is shape], stored[shape].figures)


def attach_figures(wordings: Sequence[Wording], links: Sequence[FigureLink]) -> None:
    """Gives figures their rules.

    In a paragraph that was reworded, a figure is known by its size, unless the shape has another of that size.
    """
    figures = defaultdict[str, list[tuple[Wording, int]]](list)
    for wording in wordings:
        for index, figure in enumerate(wording.figures):
            figures[checksum(abs(figure.value))].append((wording, index))
    places = {wording: wording.place for wording in wordings if wording.figures}
    loose = defaultdict[str, list[FigureLink]](list)
    for link in links:
        same = [(one, index) for one, index in figures[link.figure] if (places[one], index) == (link.place, link.nth)]
        rules = {one.rule for one in links if (one.place, one.nth) == (link.place, link.nth)} if len(same) > 1 else ()
        for wording, index in same if len(rules) < 2 else ():
            _attach(wording, index, link)
        if not same:
            loose[link.figure].append(link)
    for size, own in loose.items():
        free = [(wording, index) for wording, index in figures[size] if index not in wording.rules]
        if len({link.rule for link in own}) == 1 and not any(link.has_twin for link in own) and len(free) <= len(own):
            for wording, index in free:
                _attach(wording, index, own[0])


def _attach(wording: Wording, index: int, link: FigureLink) -> None:
    """Whoever mends "fell -2%" to "rose 2%" has turned the sign."""
    is_turned = (wording.figures[index].value < 0) != link.is_negative
    wording.rules[index] = link.rule.negated() if is_turned else link.rule


def located(link: GridLink, grid: Grid) -> GridLink | None:
    """Returns a link with an entry for each row and column that the grid now has. None if it is another's."""
    grid = grid.turned(link.is_transposed)
    columns = _matched([line.key for line in grid.columns], [one.key for one in link.columns])
    if len(columns) == len(link.columns):
        columns = [at if old is None and at not in columns else old for at, old in enumerate(columns)]
    stored = [row.cells.split() + [NO_LINK] * len(link.columns) for row in link.rows]

    def cells(row: int, old: int) -> list[str]:
        now = (grid.checksum_at(row, column) for column in range(len(columns)))
        return [
            own if at is not None and own == stored[old][at] else NO_LINK for own, at in zip(now, columns, strict=True)
        ]

    rows = _matched([line.key for line in grid.rows], [one.key for one in link.rows])
    for row in (at for at, old in enumerate(rows) if old is None):
        # A row that was renamed still has its figures.
        same = [
            old
            for old in range(len(stored))
            if old not in rows and _figures(cells(row, old)) == _figures(stored[old]) != []
        ]
        rows[row] = same[0] if len(same) == 1 else None
    entries = [
        Entry(line.key, cells=" ".join([NO_LINK] * len(columns)))
        if old is None
        else replace(
            link.rows[old],
            key=line.key,
            cells=" ".join(cells(row, old)),
            own=tuple((columns.index(at), rule) for at, rule in link.rows[old].own if at in columns),
        )
        for row, (line, old) in enumerate(zip(grid.rows, rows, strict=True))
    ]
    if not any(_figures(one.cells.split()) for one in entries):
        return None
    if listing := link.listing:
        gone = [checksum(one.labels[0][1]) for at, one in enumerate(link.rows) if at not in rows and one.labels]
        is_ranked = listing.order in ("largest", "smallest")
        listing = replace(
            listing, left_out=(*listing.left_out, *gone), by=columns.index(listing.by) if listing.by in columns else 0
        )
        listing = (
            replace(listing, order="", extent="chosen") if is_ranked and link.listing.by not in columns else listing
        )
    across = (
        Entry(line.key) if old is None else replace(link.columns[old], key=line.key)
        for line, old in zip(grid.columns, columns, strict=True)
    )
    return replace(link, rows=tuple(entries), columns=tuple(across), listing=listing)


def _figures(checksums: Iterable[str]) -> list[str]:
    return [one for one in checksums if len(one) > 1]


def _matched(keys: Sequence[str], stored: Sequence[str]) -> list[int | None]:
    waiting = defaultdict[str, list[int]](list)
    for at, key in enumerate(stored):
        waiting[key].append(at)
    return [waiting[key].pop(0) if waiting[key] else None for key in keys]


def _shapes(page: Page) -> list[EditedShape]:
    return list(dict.fromkeys([*(one.shape for one in page.exhibits), *(one.shape for one in page.wordings)]))


def _copies(deck: EditedDeck) -> EditedPart | None:
    parts = (*deck.main.related("customXml"), *deck.package.root.related("customXml"))
    return next((part for part in parts if _NAMESPACE.encode() in part.data[:400]), None)


def _words(page: Page, shape: EditedShape) -> str:
    own = [one.text for one in page.wordings if one.shape in (shape, page.title_shape)]
    grids = [one.grid for one in page.exhibits if one.shape is shape]
    own += [line.text for grid in grids for line in grid.rows] + [grid.checksum_at(0, 0) for grid in grids]
    return "".join("".join(own).split())


def _key(page: Page, shape: EditedShape) -> str:
    return named[1] if (named := KEY_IN_NAME.search(shape.name)) else _words(page, shape)


def _digest(text: str) -> str:
    return in_letters(hashlib.sha256(text.encode(errors="replace")).hexdigest())


def _id(key: str) -> str:
    return _digest(f"id {key}")[:16]


def _masked(data: bytes, key: bytes) -> bytes:
    return (int.from_bytes(data) ^ int.from_bytes(hashlib.shake_128(key).digest(len(data)))).to_bytes(len(data))


def _sealed(text: str, key: str) -> str:
    salt = _digest(key + text)[:8].encode()
    return base64.b32encode(salt + _masked(zlib.compress(text.encode()), salt + key.encode(errors="replace"))).decode()


def _unsealed(sealed: str, key: str) -> str:
    try:
        data = base64.b32decode(sealed)
        return (
            zlib.decompressobj()
            .decompress(_masked(data[8:], data[:8] + key.encode(errors="replace")), _MOST_BYTES)
            .decode()
        )
    except (ValueError, zlib.error):
        return sealed


def _parsed(text: str) -> ShapeLinks | None:
    try:
        return read_shape_links(json.loads(text))
    except (ValueError, RecursionError):
        return None
