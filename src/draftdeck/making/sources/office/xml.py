"""Reading Office's XML without regard to namespaces, which differ between its ordinary and strict forms."""

import re
from collections.abc import Iterator
from functools import lru_cache

from lxml import etree

type Element = etree._Element


def name_of(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def find(element: Element | None, path: str) -> Element | None:
    return None if element is None else next(find_all(element, path), None)


def find_all(element: Element | None, path: str) -> Iterator[Element]:
    if element is None or not len(element):
        return iter(())
    # Several times faster than a path.
    return element.iterchildren("{*}" + path) if path.isalnum() else element.iterfind(_any_namespace(path))


def attribute(element: Element | None, name: str = "val") -> str:
    """An attribute by its local name, preferring one in a namespace: `r:id` often stands beside `id`."""
    if element is None:
        return ""
    return next((value for key, value in element.items() if key.endswith("}" + name)), element.get(name, ""))


def integer(element: Element | None, name: str = "val", default: int = 0) -> int:
    digits = re.match(r"-?[0-9]{1,12}", attribute(element, name))
    return int(digits[0]) if digits else default


def is_set(element: Element | None, name: str) -> bool:
    return attribute(element, name) in ("1", "true")


def is_on(properties: Element | None, name: str) -> bool:
    """Whether a switch such as `<strike/>` is among the properties, and is not turned off."""
    switch = find(properties, name)
    return switch is not None and attribute(switch) not in ("0", "false", "off")


def outermost(element: Element, *names: str) -> Iterator[Element]:
    """The descendants with these names that no other such holds, without those that Office does not show."""
    for child in element:
        name = name_of(child)
        if name in names:
            yield child
        elif name == "AlternateContent":
            # Each choice holds the same content for another version of Office.
            for choice in child[:1]:
                yield from outermost(choice, *names)
        elif name not in ("del", "moveFrom"):
            yield from outermost(child, *names)


@lru_cache(maxsize=1024)
def _any_namespace(path: str) -> str:
    return re.sub(r"([A-Za-z]\w*)", r"{*}\1", path)
