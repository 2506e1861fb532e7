"""The names of months and of Japanese eras."""

import re
from datetime import date
from typing import NamedTuple


class Era(NamedTuple):
    name: str
    letter: str
    start: date

    def year_of(self, year: int) -> int:
        """Returns which year of the era a western one is."""
        return year - self.start.year + 1


ERAS = (
    Era("令和", "R", date(2019, 5, 1)),
    Era("平成", "H", date(1989, 1, 8)),
    Era("昭和", "S", date(1926, 12, 25)),
    Era("大正", "T", date(1912, 7, 30)),
    Era("明治", "M", date(1868, 1, 1)),
)
"""The latest first."""
# After an H, one digit is a half of the year unless a date goes on. T and M start too many codes to be read.
ERA_YEAR = (
    rf"(?:(?:{'|'.join(era.name for era in ERAS)}|[Rr]) ?(?:\d\d?|元)"
    r"|[RHSrhs]\.\d\d?(?=[-/.]\d\d?[-/.]\d)"
    r"|[HShs] ?(?:\d\d|元|\d(?=年|[-/.]\d\d?[-/.]\d)))(?!\d)"
)

MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905
MONTH_NAME = "|".join([*MONTHS, "Sept", *(month[:3] for month in MONTHS)])
# "May" and "March" are verbs too, so only a capital makes a month.
MONTH = re.compile(rf"\b(?:{MONTH_NAME})\b", re.ASCII)

_MONTH_NUMBERS = {month[:3].lower(): number for number, month in enumerate(MONTHS, 1)}
_YEARS_BEFORE = {name: era.start.year - 1 for era in ERAS for name in (era.name[0], era.letter)}


def month_number(name: str) -> int:
    return _MONTH_NUMBERS[name[:3].lower()]


def full_year(typed: str) -> int:
    """Returns the western year for `2026`, `26`, `令和8` or `H30`."""
    number = int(re.sub(r"\D", "", typed) or 1)
    if not typed.isdecimal():
        return _YEARS_BEFORE[typed[0].upper()] + number
    return number + (0 if len(typed) == 4 else 2000 if number < 70 else 1900)
