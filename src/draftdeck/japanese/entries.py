"""The catalogue: each English literal of the source, with its Japanese.

A field's name, less any last digits, says what the field holds:

- `n` is a figure, and `word` is text without spaces. Other text does not match them.
- The name of a table, such as `message` or `kind`, is an entry of that table, and is translated if it is known.
- `optional` is a `message` before or after the rest, which may be absent.
- Any other name is someone's own words, which are never translated.
"""

import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files

MESSAGE = "message"
FIELD = re.compile(r"\{([a-z]+\d?)\}")

type Catalogue = Mapping[str, Sequence["Entry"]]


@dataclass(frozen=True)
class Entry:
    """Each of the `fields` stands between two of the `literals`."""

    literals: tuple[str, ...]
    fields: tuple[str, ...]
    japanese: str

    @cached_property
    def length(self) -> int:
        return sum(map(len, self.literals))

    @cached_property
    def longest_literal(self) -> str:
        """Without a last full stop, which a message loses inside another."""
        return max(self.literals, key=len).removesuffix(".")

    @cached_property
    def is_frame(self) -> bool:
        """Whether it is only punctuation around fields, as `{file}: {message}` is, and so fits anyone's text."""
        return not any(map(str.isalpha, "".join(self.literals)))

    def filled(self, values: Sequence[str]) -> str:
        by_field = dict(zip(self.fields, values, strict=True))
        text, *rest = FIELD.split(self.japanese)
        for field, literal in zip(rest[::2], rest[1::2], strict=True):
            value = by_field[field]
            # A space sets off figures and Latin letters, and is not wanted beside Japanese.
            if not value[:1].isascii() and not text[-2:].isascii():
                text = text.removesuffix(" ")
            if not value[-1:].isascii() and not literal[:2].isascii():
                literal = literal.removeprefix(" ")
            text += value + (literal.removeprefix("。") if value.endswith("。") else literal)
        return text


def kind_of(field: str) -> str:
    return MESSAGE if field == "optional" else field.rstrip("0123456789")


def parts() -> dict[str, dict[str, dict[str, str]]]:
    """Returns the tables of each file of the catalogue, by the file's name."""
    paths = sorted((files(__package__) / "catalogue").iterdir(), key=lambda path: path.name)
    return {path.name: tomllib.loads(path.read_text(encoding="utf-8")) for path in paths if path.name.endswith(".toml")}


@cache
def catalogue() -> Catalogue:
    """Returns the entries of each table, those with the most words first."""
    tables: dict[str, list[Entry]] = {}
    for part in parts().values():
        for name, table in part.items():
            tables.setdefault(name, []).extend(entry for pair in table.items() for entry in _entries(*pair))
    return {name: sorted(entries, key=lambda entry: -entry.length) for name, entries in tables.items()}


def _entries(english: str, japanese: str) -> Iterator[Entry]:
    pieces = FIELD.split(english)
    yield Entry(tuple(pieces[::2]), tuple(pieces[1::2]), japanese)
    if english.startswith("{optional} ") or english.endswith(" {optional}"):
        yield from _entries(english.replace("{optional}", "").strip(), japanese.replace("{optional}", ""))
