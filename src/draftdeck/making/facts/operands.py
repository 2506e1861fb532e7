"""Finds a formula's operands in the evidence, which gives each its scale and its unit."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from itertools import islice, product

from draftdeck.making.facts.figures import Stated, backing
from draftdeck.text import Quantity, find_quantities

_SCALES_LEFT_OUT = (1e3, 1e4, 1e6, 1e8, 1e9)
_TELLING_DIGITS = 3
_MOST_READINGS = 256
_MOMENT = r"((?:19|20)\d\d)[-/](\d\d?)[-/](\d\d?)(?:[ T](\d\d?):(\d\d))?"
_SPAN = re.compile(rf"\(?{_MOMENT}\)? ?- ?\(?{_MOMENT}\)?")

type _Reading = tuple[float, str]
"""The scale and the unit that a typed number is taken to have."""


def readings_of(
    typed: Sequence[Quantity], stated: Sequence[Stated], wanted: Quantity
) -> Iterator[Sequence[Stated | None]]:
    """Yields what the operands may stand for, likeliest first. None is for a number that may only be a constant."""
    options = [_as_written(figure, stated) for figure in typed]
    scales = {wanted.scale, *(scale for found in options for scale, _ in found)}
    options = [found or _rescaled(figure, stated, scales) for figure, found in zip(typed, options, strict=True)]
    # A bare 120 may be 120 people or 120 million yen: the reading that the other operands share is the likelier.
    votes = Counter(reading for found in options for reading in found)
    ranked: list[list[Stated | None]] = []
    for figure, found in zip(typed, options, strict=True):
        order = sorted(found, key=lambda reading: (-votes[reading], reading[1] != wanted.unit))
        ranked.append([*(found[reading] for reading in order), *_as_factor(figure, stated)] or [None])
    ranks = islice(product(*(range(len(own)) for own in ranked)), _MOST_READINGS)
    for chosen in sorted(ranks, key=sum):
        yield [own[rank] for own, rank in zip(ranked, chosen, strict=True)]


def elapsed(formula: str, stated: Sequence[Stated]) -> tuple[float, list[Stated]] | None:
    """Returns the seconds between two dates that the evidence states, if that is the formula, and where they stand."""
    if not (span := _SPAN.fullmatch(formula)):
        return None
    moments, backers = [], []
    for year, month, *rest in (span.groups()[:5], span.groups()[5:]):
        day, hour, minute = (int(part or 0) for part in rest)
        parts = [day, hour, minute]
        figures = [Quantity(int(month), "month", "", 0, 0), *(Quantity(part, "", "", 0, 0) for part in parts if part)]
        found = [[one for one in backing(figure, "", stated) if one.figure.value == figure.value] for figure in figures]
        if not all(found):
            return None
        backers += [own[0] for own in found]
        try:
            moments.append(datetime(int(year), int(month), day, hour, minute))
        except ValueError:
            return None
    # Sources seldom repeat the year, but it must not be a way to any number.
    if abs(moments[0].year - moments[1].year) > 1 and not all(_states(one.year, stated) for one in moments):
        return None
    return (moments[0] - moments[1]).total_seconds(), backers


def operand(token: str) -> Quantity | None:
    """Returns the one figure of a token, which a counter such as 台 or "units" may follow."""
    found = find_quantities(token)
    return found[0] if len(found) == 1 else None


def _states(year: int, stated: Sequence[Stated]) -> bool:
    return any(one.figure.value == year for one in stated)


def _as_written(typed: Quantity, stated: Sequence[Stated]) -> dict[_Reading, Stated]:
    """A bare number is copied or is a constant: the 100 of a percentage must not become a nearby 100.4."""
    found = backing(typed, "", stated)
    exact = [
        one
        for one in found
        if any(math.isclose(typed.value, abs(one.figure.value) / scale) for scale in (1, one.figure.scale))
    ]
    chosen = exact or (found[:1] if typed.scale != 1 else [])
    return {(one.figure.scale, one.figure.unit): one for one in reversed(chosen)}


def _as_factor(typed: Quantity, stated: Sequence[Stated]) -> list[Stated]:
    """A stated 10% may be written as 0.1, as the 1.1 that adds it, or as the 0.9 that takes it off."""
    if typed.unit or typed.scale != 1 or not typed.value % 1:
        return []
    for one in (one for one in stated if one.figure.unit == "%"):
        share = abs(one.figure.value) / 100
        if any(math.isclose(typed.value, factor) for factor in (share, 1 + share, 1 - share)):
            return [replace(one, figure=replace(one.figure, value=100 * typed.value))]
    return []


def _rescaled(typed: Quantity, stated: Sequence[Stated], in_use: set[float]) -> dict[_Reading, Stated]:
    """A model may write 257.3 for 25,730百万円. Two digits may match by chance, unless in a scale in use."""
    digits = len(f"{typed.value:f}".replace(".", "").strip("0"))
    if typed.scale != 1 or typed.unit or digits < 2:
        return {}
    found = {}
    for scale in _SCALES_LEFT_OUT:
        scaled = replace(typed, value=typed.value * scale, scale=scale, step=typed.step * scale)
        near = [
            one for one in backing(scaled, "", stated) if abs(abs(one.figure.value) - scaled.value) <= scaled.step / 2
        ]
        if near and (digits >= _TELLING_DIGITS or typed.value >= 1000 or scale in in_use):
            found[scale, near[0].figure.unit] = near[0]
    return found
