"""Addresses such as `B4` and `$A$1:D9`."""

import re
from functools import lru_cache
from typing import NamedTuple

type SheetCells = dict[int, dict[int, str]]
"""By row and then by column, from 1."""

_ADDRESS = re.compile(r"\$?([A-Z]{1,3})\$?([0-9]{1,7})")


class Range(NamedTuple):
    rows: range
    columns: range

    def holds(self, row: int, column: int) -> bool:
        return row in self.rows and column in self.columns


def ranges(references: str) -> list[Range]:
    """Those of a list parted by spaces."""
    found = []
    for reference in references.split():
        if corners := _ADDRESS.findall(reference):
            (left, top), (right, bottom) = corners[0], corners[-1]
            found.append(Range(range(int(top), int(bottom) + 1), range(column_number(left), column_number(right) + 1)))
    return found


@lru_cache(maxsize=1024)
def column_number(letters: str) -> int:
    """0 for anything but a column's letters."""
    number = 0
    for letter in letters if re.fullmatch("[A-Z]{1,3}", letters) else "":
        number = number * 26 + ord(letter) - 64
    return number


def column_letters(number: int) -> str:
    above, letter = divmod(number - 1, 26)
    return (column_letters(above) if above > 0 else "") + chr(65 + letter)
