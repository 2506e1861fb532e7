"""The colours, fonts and decorations of our three themes, on a slide of 960 by 540 points."""

from dataclasses import dataclass
from typing import NamedTuple

from draftdeck.making.render.geometry import Box


class Mark(NamedTuple):
    """A decoration in one of the theme's colours."""

    box: Box
    colour: str = "accent1"
    opacity: float = 1
    preset: str = "rect"
    flip: str = ""


@dataclass(frozen=True)
class ThemeSpec:
    """What tells one theme from another."""

    neutrals: tuple[str, str, str, str]
    """dk1, lt1, dk2 and lt2."""
    accents: tuple[str, ...]
    latin: str
    japanese: str
    title: Box
    title_size: int
    marks: tuple[Mark, ...]
    cover_marks: tuple[Mark, ...]
    cover_title: Box
    cover_subtitle: Box
    cover_byline: Box
    section_marks: tuple[Mark, ...]
    section_ground: str = "bg1"
    title_colour: str = "tx2"
    cover_colour: str = "tx2"
    dark: bool = False


def _tiles(left: float, side: float, rows: str, opacities: dict[str, float]) -> tuple[Mark, ...]:
    """A column of square tiles, each cut along its diagonal: a letter for each tile picks its strength."""
    return tuple(
        Mark(Box(left + column * side, row * side, side, side), "accent1", opacities[key], "rtTriangle", "H")
        for row, keys in enumerate(rows.split())
        for column, key in enumerate(keys)
        if key in opacities
    )


_FOOTER_RULE = Mark(Box(48, 500, 864, 0.75), "tx1", 0.15)
_STRENGTHS = {"a": 1.0, "b": 0.6, "c": 0.3, "d": 0.14}

SPECS = {
    "light": ThemeSpec(
        neutrals=("1F2937", "FFFFFF", "0F2447", "F1F5FB"),
        accents=("1D5BD0", "12A5A0", "E8920F", "7A5AD8", "CF4337", "7C8BA1"),
        latin="Arial",
        japanese="Yu Gothic",
        title=Box(48, 26, 864, 76),
        title_size=26,
        marks=(Mark(Box(0, 44, 10, 40)), _FOOTER_RULE),
        cover_marks=(
            Mark(Box(690, 0, 270, 540), "tx2"),
            *_tiles(690, 135, ".d dc cb ba", _STRENGTHS),
            Mark(Box(64, 306, 64, 4)),
        ),
        cover_title=Box(64, 110, 590, 180),
        cover_subtitle=Box(64, 324, 590, 84),
        cover_byline=Box(64, 432, 590, 64),
        section_marks=_tiles(690, 135, ".. .d dc cb", _STRENGTHS),
        section_ground="bg2",
    ),
    "dark": ThemeSpec(
        neutrals=("0E1624", "F3F6FA", "182438", "FFFFFF"),
        accents=("3CCFBC", "6AA5FF", "F6B953", "B79CFF", "FF8577", "93A3B8"),
        latin="Arial",
        japanese="Yu Gothic",
        title=Box(48, 26, 864, 76),
        title_size=26,
        marks=(Mark(Box(48, 0, 56, 6)), _FOOTER_RULE),
        cover_marks=(
            *(Mark(Box(960 - side, 540 - side, side, side), "accent1", 0.13, "rtTriangle", "H") for side in (440, 320)),
            Mark(Box(760, 340, 200, 200), "accent1", 1, "rtTriangle", "H"),
            Mark(Box(64, 296, 64, 4)),
        ),
        cover_title=Box(64, 100, 720, 180),
        cover_subtitle=Box(64, 314, 560, 84),
        cover_byline=Box(64, 432, 460, 64),
        section_marks=tuple(
            Mark(Box(960 - side, 540 - side, side, side), "accent1", 0.16, "rtTriangle", "H") for side in (240, 130)
        ),
        section_ground="bg2",
        dark=True,
    ),
    "business": ThemeSpec(
        neutrals=("222831", "FFFFFF", "16304F", "F2F4F7"),
        accents=("1B3F6E", "5C8DBF", "B88A3B", "5E9480", "A8483F", "8A94A0"),
        latin="Arial",
        japanese="Meiryo",
        title=Box(48, 24, 864, 70),
        title_size=24,
        marks=(Mark(Box(48, 97, 864, 1), "accent1", 0.35), Mark(Box(48, 96, 96, 3)), Mark(Box(0, 534, 960, 6))),
        cover_marks=(Mark(Box(0, 130, 960, 190)), Mark(Box(0, 324, 960, 3), "accent1", 0.35)),
        cover_title=Box(64, 146, 832, 158),
        cover_subtitle=Box(64, 344, 832, 76),
        cover_byline=Box(64, 432, 832, 64),
        cover_colour="bg1",
        section_marks=(Mark(Box(64, 326, 832, 1), "accent1", 0.35), Mark(Box(0, 534, 960, 6))),
    ),
}
