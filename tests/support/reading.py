"""Short ways to look at what a reader made of a file."""

from draftdeck.making.sources import Passage, Picture, SourceTable, read_document


def read(content, name):
    return read_document(content.encode() if isinstance(content, str) else content, name)


def outline(document):
    """Each passage as `heading > heading: text`, with a dash before a list item."""
    passages = (part for part in document.parts if isinstance(part, Passage))
    return [f"{' > '.join(part.place.headings)}: {'- ' * part.is_list_item}{part.text}" for part in passages]


def tables(document):
    return [part for part in document.parts if isinstance(part, SourceTable)]


def grids(document):
    return [[list(row) for row in (table.header, *table.rows)] for table in tables(document)]


def pictures(document):
    return [part for part in document.parts if isinstance(part, Picture)]


def texts(document):
    """Each passage, after its number if it has one."""
    return [f"{part.number} {part.text}".lstrip() for part in document.parts if isinstance(part, Passage)]


def nested(document):
    """Each passage, indented by two spaces for each item that it stands under."""
    return ["  " * len(part.under) + part.text for part in document.parts if isinstance(part, Passage)]
