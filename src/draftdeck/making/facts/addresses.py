"""Where a fact stands, by labels and never by position. An address holds no value, and no sentence of a source."""

from dataclasses import dataclass, field
from functools import cache
from typing import Annotated, Any, Literal

from pydantic import Field, TypeAdapter, ValidationError


@dataclass(frozen=True)
class CellAddress:
    table: tuple[str, ...]
    """Its sheet or headings, and its caption. A file's name changes from month to month, and so is left out."""
    row: tuple[tuple[str, str], ...]
    """As few headers, each with the row's label under it, as tell the row from all others."""
    column: str
    query: dict[str, Any] | None = field(default=None, hash=False)
    """What makes the table, if we computed it. Its row and column are then given by their keys."""
    kind: Literal["cell"] = "cell"


@dataclass(frozen=True)
class PassageAddress:
    wording: str
    """A digest of its sentence without the figures and dates, so that next month's sentence has the same."""
    nth: int
    """Which figure of that sentence it is, from 0."""
    kind: Literal["passage"] = "passage"


@dataclass(frozen=True)
class Constant:
    """A number that needs no source, such as the 12 months of a year."""

    number: float
    kind: Literal["constant"] = "constant"


@dataclass(frozen=True)
class Calculated:
    name: str
    operands: tuple["Address", ...]
    kind: Literal["calculated"] = "calculated"


Address = Annotated[CellAddress | PassageAddress | Constant | Calculated, Field(discriminator="kind")]


def address_json(address: Address) -> dict[str, Any]:
    dumped: dict[str, Any] = _adapter().dump_python(address, mode="json", exclude_none=True)
    return dumped


def read_address(dumped: object) -> Address | None:
    """Returns None for what is no address: anyone may have edited the file that held it."""
    try:
        return _adapter().validate_python(dumped)
    except ValidationError:
        return None


@cache
def _adapter() -> TypeAdapter[Address]:
    return TypeAdapter(Address)
