"""Gantt charts, flows and trees from the shapes that models give them."""

from collections.abc import Iterator

from draftdeck.deck.icons import icon_name
from draftdeck.deck.json_form.data import read_data
from draftdeck.deck.json_form.fields import Fields, text_of
from draftdeck.deck.json_form.syntax import Json, listed
from draftdeck.deck.model import Content, Flow, Item, Link, Tree
from draftdeck.deck.repairs import DEEPEST_LEVEL, whole_number
from draftdeck.deck.report import ReadingReport
from draftdeck.deck.structures import disarmed, flow_of, gantt_of, has_arrows

_NAMES = ("text", "label", "name", "title")
_ENDS = ("source", "from"), ("target", "to")
_TASK_KEYS = ("task", *_NAMES), ("start", "start_date", "from", "begin"), ("end", "end_date", "to", "finish", "due")


def read_gantt(fields: Fields, report: ReadingReport, place: str) -> list[Content]:
    if tasks := fields.take("tasks", "items", "entries", "rows", "data"):
        has_header = bool({"header", "headers", "columns"} & fields.unread.keys())
        fields.unread["rows"] = tasks if has_header else _with_header(listed(tasks))
    table = read_data(fields, report, place)
    return [gantt_of(table, report, place)] if table else []


def _with_header(tasks: list[Json]) -> list[Json]:
    """Records with their keys in a Gantt chart's order, or rows under a header, which may have been left out."""
    if isinstance(tasks[0], list) and any(map(str.isdigit, text_of(tasks[0][1:3]))):
        return [["" for _ in tasks[0]], *tasks]
    return [_in_order(task) if isinstance(task, dict) else task for task in tasks]


def _in_order(task: dict[str, Json]) -> Json:
    fields = Fields(task)
    first = [next((name for name in names if name in fields.unread), None) for names in _TASK_KEYS]
    if not all(first):
        return task
    ordered: dict[str, Json] = {fields.spelled(name): fields.take(name) for name in first if name}
    return ordered | fields.take_rest()


def read_flow(fields: Fields, report: ReadingReport, place: str) -> list[Content]:
    """Nothing, and no field is taken, if it holds no arrow."""
    key = next((key for key in ("links", "edges", "data", "items", "entries") if fields.unread.get(key)), "")
    values = listed(fields.unread.get(key))
    names = _names(listed(fields.unread.get("nodes")))
    links = [_link(value, names) for value in values]
    items = [_item(link) if link else Item(text=text_of(value)) for link, value in zip(links, values, strict=True)]
    if not has_arrows(items):
        return []
    fields.take(key)
    if all(links):
        joined = {box for link in links if link for box in (link.source, link.target)}
        alone = [Item(text=name) for name in names.values() if name not in joined]
        fields.take("nodes")
        return [Flow(links=[link for link in links if link]), *flow_of(alone, report, place)]
    return flow_of(items, report, place)


def _names(nodes: list[Json]) -> dict[str, str]:
    """Each box's text by its id."""
    named = (Fields(node if isinstance(node, dict) else {"text": node}) for node in nodes)
    pairs = ((fields.text("id"), fields.text(*_NAMES)) for fields in named)
    return {key or name: name or key for key, name in pairs if key or name}


def _link(value: Json, names: dict[str, str]) -> Link | None:
    if isinstance(value, dict):
        fields = Fields(value)
        source, target = (fields.text(*keys) for keys in _ENDS)
        label = text_of(list(fields.rest().values()))
    elif isinstance(value, list) and len(value) > 1:
        source, target, label = text_of(value[0]), text_of(value[1]), text_of(value[2:])
    else:
        return None
    if not (source and target):
        return None
    return Link(source=names.get(source, source), target=names.get(target, target), label=label)


def _item(link: Link) -> Item:
    return Item(text=f"{disarmed(link.source)} -> {disarmed(link.target)}: {disarmed(link.label)}")


def read_tree(fields: Fields) -> list[Content]:
    is_node = any(name in fields.unread for name in ("text", "label", "name")) or "children" in fields.unread
    given = None if is_node else fields.take("data", "items", "root", "entries")
    items = list(_branches(given or fields.take_rest(), 0))
    return [Tree(items=items)] if items else []


def _branches(value: Json, level: int) -> Iterator[Item]:
    """A list in a list is one level deeper. An object is a box with its children, or has boxes as its keys."""
    level = min(level, DEEPEST_LEVEL)
    if isinstance(value, list):
        for inner in value:
            yield from _branches(inner, level + isinstance(inner, list))
    elif not isinstance(value, dict):
        yield from [Item(text=text, level=level)] if (text := text_of(value)) else []
    elif (fields := Fields(value)).unread.keys() & {*_NAMES}:
        level = min(whole_number(fields.take("level")) or level, DEEPEST_LEVEL)
        number = whole_number(fields.take("number"))
        icon, parts = icon_name(fields.text("icon")), fields.rest().values()
        text = text_of([part for part in parts if isinstance(part, str)])
        yield Item(text=text, level=level, number=number, icon=icon)
        for nested in (part for part in parts if not isinstance(part, str)):
            yield from _branches(nested, level + 1)
    else:
        for key, children in value.items():
            yield from _branches(key, level)
            yield from _branches(children, level + 1)
