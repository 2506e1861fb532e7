"""Builds a deck from JSON. Words under a key that we do not know are still shown, with a warning."""

import re
from collections.abc import Sequence

from draftdeck.deck.annotations import ANNOTATION_NAMES, annotated
from draftdeck.deck.highlights import highlighted
from draftdeck.deck.icons import icon_name, split_icon
from draftdeck.deck.json_form.data import read_annotations, read_data
from draftdeck.deck.json_form.fields import Fields, text_of
from draftdeck.deck.json_form.structures import read_flow, read_gantt, read_tree
from draftdeck.deck.json_form.syntax import Json, listed
from draftdeck.deck.kinds import StructureKind, chart_kind, diagram_kind, remark_kind, structure_kind
from draftdeck.deck.markdown.containers import flattened
from draftdeck.deck.markdown.front_matter import ALIASES, FIELDS, SETTINGS
from draftdeck.deck.markdown.lines import numbered_lines
from draftdeck.deck.markdown.prose import read_prose
from draftdeck.deck.markdown.titles import titled
from draftdeck.deck.model import (
    Block,
    Bullets,
    Chart,
    Code,
    Columns,
    DataLink,
    Deck,
    Diagram,
    DiagramKind,
    Entry,
    Image,
    Item,
    Paragraph,
    Quote,
    Slide,
)
from draftdeck.deck.repairs import DEEPEST_LEVEL, add_remark, finished, split_label, whole_number
from draftdeck.deck.report import ReadingReport
from draftdeck.messages import Notice
from draftdeck.text import clean

_NOTES = ("notes", "speaker_notes", "note", "presenter_notes")
_LISTS = ("bullets", "bullet_points", "points", "key_points", "items", "list")
_TEXTS = ("text", "paragraph", "subtitle", "description", "summary", "message", "caption")
_MIXED = ("blocks", "content", "contents", "body", "elements")
# Beside a `value` or a `date`, `label` is what models call the caption.
_LABELS = ("figure", "value", "date", "when", "label", "title", "name", "heading", "step", "text")
_DATA = ("header", "headers", "columns", "rows", "categories", "labels", "series", "chart_type", "unit", "highlight")
_MARKS = ("warn", "annotations", *ANNOTATION_NAMES)
_BULLET = re.compile(r"[-*•] +|・(?!・)")


def read_json(values: list[Json], report: ReadingReport) -> Deck:
    """`values` are one deck, a list of slides, or a slide each."""
    value: Json = values[0] if len(values) == 1 else [slide for value in values for slide in listed(value)]
    while isinstance(value, dict) and len(value) == 1 and "slides" in _keys(inner := next(iter(value.values()))):
        value = inner  # {"presentation": {...}}
    is_deck = isinstance(value, dict) and (bool(_keys(value) & {"slides", "pages"}) or _keys(value) <= {*FIELDS})
    fields = Fields(value if is_deck and isinstance(value, dict) else {"slides": value})
    cover = {name: fields.text(name, *(alias for alias in ALIASES if ALIASES[alias] == name)) for name in SETTINGS}
    cover["author"] = cover["author"].replace("\n", ", ")
    cover["notes"], cover["evidence"] = fields.text(*_NOTES), fields.text("evidence")
    links, slides = _links(fields), []
    for index, entry in enumerate(listed(fields.take("slides", "pages")), 1):
        for inner in listed(entry["slides"]) if isinstance(entry, dict) and entry.keys() == {"slides"} else [entry]:
            slides.append(
                _SlideReader(report, Notice("slide {number}", number=index)).slide(inner, cover if index == 1 else None)
            )
    if rest := fields.rest():
        report.warn(
            Notice("top level"), Notice("not known, so moved to the first notes: {keys}.", keys=", ".join(rest)[:200])
        )
        cover["notes"] = f"{cover['notes']}\n{text_of(rest)}".strip()
    return finished(Deck.model_validate({**cover, "links": links, "slides": list(filter(None, slides))}), report)


def _links(fields: Fields) -> list[DataLink]:
    """Takes the links to data. The same key may hold a flow's arrows, which stay."""
    try:
        stored = map(DataLink.model_validate, listed(fields.unread.get("links")))
        links = [DataLink.to(link.fields, link.figure) for link in stored]
    except (ValueError, TypeError):
        return []
    fields.take("links")
    return links


def _keys(value: Json) -> set[str]:
    return {*Fields(value).unread} if isinstance(value, dict) else set()


class _SlideReader:
    def __init__(self, report: ReadingReport, place: str) -> None:
        self.report = report
        self.place = place
        self.remarks: dict[str, str] = {}

    def slide(self, value: Json, cover: dict[str, str] | None) -> Slide | None:
        """None if it is the cover, whose fields go to `cover`."""
        fields = Fields(value if isinstance(value, dict) else {"content": value})
        looks = {text_of(fields.unread.get(key)).lower() for key in ("kind", "type", "layout", "slide_type")}
        title = fields.text("title", "heading", "headline", "slide_title")
        if "blocks" not in fields.unread and (heading := titled(2, title)).is_labelled:
            title = heading.text
        unseen = {"notes": fields.text(*_NOTES), "evidence": fields.text("evidence")}
        links = _links(fields)
        is_cover = bool(looks & {"title", "cover", "title_slide", "title slide"})
        if cover is not None and is_cover and fields.rest().keys() <= {*FIELDS} and cover["title"] in ("", title):
            own = {"title": title, **unseen} | {key: fields.text(key) for key in fields.rest()}
            for name, text in own.items():
                cover[name] = cover[name] if text in cover[name] else f"{cover[name]}\n{text}".strip()
            return None
        is_section = is_cover or any(look.startswith(("section", "divider")) for look in looks)
        structure = next(filter(None, map(structure_kind, sorted(looks))), None)
        diagram = next(filter(None, map(diagram_kind, sorted(looks))), None)
        if kind := structure or diagram:
            entries = fields.take("entries", "links", "tasks", *_LISTS)
            fields.unread |= {kind: entries} if entries and kind not in fields.unread else {"bullets": entries}
        if {"rows", "series"} & fields.unread.keys():  # a table or chart spread over the slide's own keys
            spread = {key: fields.unread.pop(key) for key in _DATA if key in fields.unread}
            if "series" in spread:
                spread |= {key: fields.unread.pop(key) for key in _MARKS if key in fields.unread}
            name = structure or ("chart" if "series" in spread or "chart" in looks else "table")
            fields.unread |= {"blocks": [*listed(fields.unread.get("blocks")), {**spread, "type": name}]}
        blocks = self._keyed(fields)
        is_section = is_section and (not is_cover or all(isinstance(block, Paragraph) for block in blocks))
        texts = unseen | self.remarks
        return Slide(title=title, kind="section" if is_section else "content", blocks=blocks, links=links, **texts)

    def _keyed(self, fields: Fields) -> list[Block]:
        """The blocks of an object whose keys say what they are, in the order written."""
        sides = [side for side in (fields.take("left", "left_column"), fields.take("right", "right_column")) if side]
        blocks: list[Block] = []
        for key, value in fields.rest().items():
            if (known := self._block(key, value)) is not None:
                blocks += known
                continue
            self.report.warn(
                self.place,
                Notice("the key {key} is not known, so its text is shown as it is.", key=fields.spelled(key)[:40]),
            )
            blocks += self._mixed(value)
        return blocks + self._columns(sides)

    def _mixed(self, value: Json) -> list[Block]:
        """A text is Markdown; a list of texts is bullets; an object is one block or several."""
        if isinstance(value, dict):
            fields = Fields(value)
            name = text_of(fields.unread.get("type")).lower()
            if name == "diagram":
                kind = text_of(fields.unread.get("kind"))
                name = structure_kind(kind) or diagram_kind(kind) or "cards"
            known = None if name in _MIXED else self._block(name, value)
            return self._headed(fields) if known is None else known
        if not isinstance(value, list):
            return [block for _, block in read_prose(numbered_lines(text_of(value)), self.report)]
        if all(not isinstance(entry, dict) or ("type" not in entry and "text" in entry) for entry in value):
            return self._bullets(value, is_numbered=False)
        return [block for entry in value for block in self._mixed(entry)]

    def _headed(self, fields: Fields) -> list[Block]:
        heading = fields.text("title", "heading", "header", "label", "name")
        return [*([Paragraph(text=heading, heading=True)] if heading else []), *self._keyed(fields)]

    def _block(self, name: str, value: Json) -> list[Block] | None:
        """What a value under this key, or an object of this type, holds; None if the name is not known."""
        fields = Fields(value if isinstance(value, dict) else {"data": value})
        blocks: list[Block]
        if name in _MIXED:
            return self._mixed(value)
        if remark := remark_kind(name):
            add_remark(self.remarks, remark, text_of(fields.take("data", "text", "content") or fields.take_rest()))
            blocks = []
        elif name in (*_TEXTS, "heading"):
            is_heading = name == "heading" or (fields.unread.get("heading") is True and bool(fields.take("heading")))
            texts = listed(fields.take("data", "text", "content"))
            blocks = [Paragraph(text=text, heading=is_heading) for text in map(text_of, texts) if text]
        elif name in (*_LISTS, "numbered"):
            is_numbered = fields.take("numbered", "ordered") is True or name == "numbered"
            blocks = self._bullets(listed(fields.take("data", *_LISTS, "content")), is_numbered)
        elif name in ("table", "chart") or (name != "column" and chart_kind(name)):
            blocks = self._data(name, fields)
        elif (structure := structure_kind(name)) and not isinstance(value, str):  # not `"organization": "Acme"`
            blocks = self._structure(structure, fields)
        elif kind := diagram_kind(name):
            blocks = self._diagram(kind, fields)
        elif name == "columns":
            blocks = self._columns(listed(fields.take("data", "columns")))
        elif name == "quote":
            blocks = [Quote(text=fields.text("data", "text", "quote"), author=fields.text("author", "by", "source"))]
        elif name == "code":
            code = fields.take("data", "text", "code", "content")
            text = clean(code).strip("\n") if isinstance(code, str) else text_of(code)
            blocks = [Code(text=text, language=re.sub(r"[^\w+#-]", "", fields.text("language", "lang")))]
        elif name in ("image", "picture", "image_url", "image_path"):
            path = fields.text("data", "path", "src", "url", "file")
            blocks = [Image(path=path, alt=fields.text("alt"))] if path else []
        else:
            return None
        heading = fields.text("title", "heading")
        return [*([Paragraph(text=heading, heading=True)] if heading else []), *blocks, *self._keyed(fields)]

    def _bullets(self, values: list[Json], is_numbered: bool) -> list[Block]:
        items = self._items(values, 0, is_numbered)
        return [Bullets(items=items)] if items else []

    def _items(self, values: Sequence[Json], level: int, is_numbered: bool = False) -> list[Item]:
        items: list[Item] = []
        count = 0
        for value in values:
            if isinstance(value, list):
                items += self._items(value, level + 1)
                continue
            fields = Fields(value if isinstance(value, dict) else {"text": value})
            depth, number = whole_number(fields.take("level", "indent")) or level, whole_number(fields.take("number"))
            text = fields.text("text", "title", "point", "label", "heading")
            if not isinstance(value, dict) and (marker := _BULLET.match(text)):
                text = text[marker.end() :]
            icon, text = (icon_name(fields.text("icon")), text) if isinstance(value, dict) else split_icon(text)
            if text:
                count += 1
                number = count if is_numbered else number
                items.append(Item(text=text, level=min(depth, DEEPEST_LEVEL), number=number, icon=icon))
            for key, inner in fields.rest().items():
                nested = listed(inner) if text else [{"text": text_of(fields.spelled(key)) or "–", "items": inner}]
                items += self._items(nested, depth + bool(text))
        return items

    def _data(self, name: str, fields: Fields) -> list[Block]:
        named = fields.text("kind", "chart_type") or fields.text("type")
        if name == "chart" and structure_kind(named) == "gantt":
            return self._structure("gantt", fields)
        table = read_data(fields, self.report, self.place)
        if table is None or name == "table":
            return [table] if table else []
        unit = fields.text("unit")
        kind = chart_kind(named) or chart_kind(name)
        if not kind and named not in ("", "chart"):
            self.report.warn(
                self.place,
                Notice("{name} is not a kind of chart that can be drawn, so columns are used.", name=named[:40]),
            )
        header = [table.header[0], *(f"{series} ({unit})" if unit else series for series in table.header[1:])]
        chart = Chart(kind=kind or "column", header=header, rows=table.rows)
        highlight, warn = (
            list(map(text_of, listed(fields.take(*keys))))
            for keys in (("highlight", "highlights"), ("warn", "warning"))
        )
        chart = highlighted(chart, highlight, warn, self.report, self.place)
        return [annotated(chart, read_annotations(fields), self.report, self.place)]

    def _structure(self, kind: StructureKind, fields: Fields) -> list[Block]:
        if kind == "gantt":
            return [*read_gantt(fields, self.report, self.place)]
        if kind == "tree":
            return [*read_tree(fields)]
        return [*read_flow(fields, self.report, self.place)] or self._diagram("steps", fields)

    def _diagram(self, kind: DiagramKind, fields: Fields) -> list[Block]:
        axes = {"x_axis": fields.text("x_axis", "x"), "y_axis": fields.text("y_axis", "y")}
        values = listed(fields.take("data", "entries", kind, *_LISTS))
        if not values:  # {"Before": [...], "After": [...]}
            values = [{"label": key, "details": inner} for key, inner in fields.take_rest().items()]
        entries = [entry for value in values if (entry := _entry(value))]
        return [Diagram(kind=kind, entries=entries, **axes)] if entries or kind == "agenda" else []

    def _columns(self, values: Sequence[Json]) -> list[Block]:
        columns = [column for value in values if (column := flattened(self._mixed(value)))]
        return [Columns(columns=columns)] if len(columns) > 1 else [block for column in columns for block in column]


def _entry(value: Json) -> Entry | None:
    if isinstance(value, dict):
        fields = Fields(value)
        icon, label = icon_name(fields.text("icon")), fields.text(*_LABELS)
        texts = [label, *(text_of(part) for inner in fields.rest().values() for part in listed(inner))]
    else:
        icon, whole = ("", "") if isinstance(value, list) else split_icon(text_of(value))
        texts = [text_of(part) for part in value] if isinstance(value, list) else split_label(whole)
    return Entry(label=texts[0], details=[text for text in texts[1:] if text], icon=icon) if any(texts) else None
