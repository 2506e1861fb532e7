"""Decoding, cleaning and reading text, for decks and sources alike: quantities, periods, totals and units."""

from draftdeck.text.calendar_words import ERAS, MONTH, MONTHS
from draftdeck.text.characters import clean, folded, is_wide, normalise
from draftdeck.text.decoding import decode
from draftdeck.text.headings import UnitHeading, read_heading, read_headings
from draftdeck.text.language import detect_language, sentences
from draftdeck.text.numerals import DecimalMark, decimal_mark
from draftdeck.text.period_grammar import DateOrder
from draftdeck.text.period_readers import (
    FoundPeriod,
    date_order,
    find_periods,
    later_of_two,
    read_period,
    read_periods,
)
from draftdeck.text.periods import Grain, Period, time_order
from draftdeck.text.quantities import Quantity, on_one_scale
from draftdeck.text.quantity_grammar import figure_sizes, find_quantities, read_quantity
from draftdeck.text.totals import adds_up, is_total, may_be_total, total_kind
from draftdeck.text.units import CURRENCIES, unit_key

__all__ = [
    "CURRENCIES",
    "ERAS",
    "MONTH",
    "MONTHS",
    "DateOrder",
    "DecimalMark",
    "FoundPeriod",
    "Grain",
    "Period",
    "Quantity",
    "UnitHeading",
    "adds_up",
    "clean",
    "date_order",
    "decimal_mark",
    "decode",
    "detect_language",
    "figure_sizes",
    "find_periods",
    "find_quantities",
    "folded",
    "is_total",
    "is_wide",
    "later_of_two",
    "may_be_total",
    "normalise",
    "on_one_scale",
    "read_heading",
    "read_headings",
    "read_period",
    "read_periods",
    "read_quantity",
    "sentences",
    "time_order",
    "total_kind",
    "unit_key",
]
