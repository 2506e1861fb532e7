"""Builds a theme of ours as a template with a real master and layouts, so that slides added by hand match."""

import re
from collections.abc import Iterable

from pptx.package import Package

from draftdeck.deck import Alignment
from draftdeck.errors import DraftDeckError
from draftdeck.limits.pictures import CheckedImage, checked_image
from draftdeck.making.render.colours import Colour, contrast, hex_digits, parse_rgb
from draftdeck.making.render.geometry import Box
from draftdeck.making.render.ooxml import parts
from draftdeck.making.render.ooxml.masters import LOGO_LINK, new_package
from draftdeck.making.render.ooxml.parts import placeholder, scheme, text_level
from draftdeck.making.render.raster import average_colour
from draftdeck.making.render.templates.theme_specs import SPECS, Mark, ThemeSpec
from draftdeck.messages import Notice

THEMES = tuple(SPECS)
_BODY = Box(48, 116, 864, 370)
_FOOTER_PLACES: tuple[tuple[int, str, Box, Alignment], ...] = (
    (10, "dt", Box(660, 505, 190, 24), "right"),
    (11, "ftr", Box(48, 505, 600, 24), "left"),
    (12, "sldNum", Box(862, 505, 50, 24), "right"),
)
_FOOTERS = "".join(placeholder(index, kind) for index, kind, _, _ in _FOOTER_PLACES)


def build_theme(name: str | None, accent: str | None, logo: bytes | None) -> Package:
    name = (name or THEMES[0]).strip().lower()
    if name not in SPECS:
        raise DraftDeckError(
            Notice("There is no theme {name}. The themes are {names}.", name=repr(name), names=", ".join(THEMES))
        )
    spec = SPECS[name]
    builder = _Builder(spec, _accents(spec, accent), checked_image(logo, Notice("The logo")) if logo else None)
    return builder.package(f"DraftDeck {name.title()}")


def _accents(spec: ThemeSpec, accent: str | None) -> tuple[str, ...]:
    if not accent:
        return spec.accents
    if not (match := re.fullmatch(r"#?([0-9a-fA-F]{6}|[0-9a-fA-F]{3})", accent.strip())):
        raise DraftDeckError(
            Notice("The accent {text} is not a colour. Write it as #RRGGBB, such as #1D5BD0.", text=repr(accent))
        )
    digits = (match[1] if len(match[1]) == 6 else "".join(digit * 2 for digit in match[1])).upper()
    # The theme's colour that is most like the new one gives way, so that series in a chart stay apart.
    nearest = min(
        spec.accents, key=lambda own: sum(abs(a - b) for a, b in zip(parse_rgb(own), parse_rgb(digits), strict=True))
    )
    return (digits, *(own for own in spec.accents if own != nearest))


class _Builder:
    """The parts of one theme."""

    def __init__(self, spec: ThemeSpec, accents: tuple[str, ...], logo: CheckedImage | None) -> None:
        self._spec, self._accents, self._logo = spec, accents, logo
        dark, light = map(parse_rgb, spec.neutrals[:2])
        self._ground = dark if spec.dark else light
        self._accent = Colour("accent1", parse_rgb(accents[0]))
        self._muted = Colour("tx1", light if spec.dark else dark, -0.3 if spec.dark else 0.3).xml

    def package(self, name: str) -> Package:
        spec = self._spec
        link_colour = hex_digits(self._accent.readable_on(self._ground, 5.5).rgb)
        colours = (*spec.neutrals, *self._accents, link_colour, link_colour)
        theme = parts.theme(name, colours, spec.latin, spec.japanese)
        return new_package(theme, self._master(), self._layouts(), self._logo)

    def _master(self) -> bytes:
        spec = self._spec
        logo, logo_width = self._logo_in(Box(802, spec.title.y + 20, 110, 32), right=True)
        title = spec.title.inset(right=logo_width and logo_width + 20)
        shapes = (
            self._decorations(spec.marks)
            + logo
            + placeholder(0, "title", title, anchor="middle", flush=True)
            + placeholder(1, "body", _BODY, flush=True)
            + "".join(
                placeholder(index, kind, box, text_level(1, 12, self._muted, align=align), "middle", flush=True)
                for index, kind, box, align in _FOOTER_PLACES
            )
        )
        bullets = parts.bullet_levels(20, scheme("tx1"), self._accent.readable_on(self._ground, 3).xml)
        return parts.master(shapes, _heading(spec.title_size, scheme(spec.title_colour)), bullets, spec.dark)

    def _layouts(self) -> list[bytes]:
        title = placeholder(0, "title")
        left, right = _BODY.columns(2, 32)
        columns = placeholder(1, "obj", left) + placeholder(2, "obj", right)
        return [
            parts.layout("Title Slide", "title", self._cover(), own_ground="bg1"),
            parts.layout("Title and Content", "obj", title + placeholder(1, "obj") + _FOOTERS),
            parts.layout("Section Header", "secHead", self._section(), own_ground=self._spec.section_ground),
            parts.layout("Two Content", "twoObj", title + columns + _FOOTERS),
            parts.layout("Title Only", "titleOnly", title + _FOOTERS),
            parts.layout("Blank", "blank", _FOOTERS),
        ]

    def _cover(self) -> str:
        spec = self._spec
        on_band = spec.cover_colour == "bg1"
        colour = spec.cover_colour if not on_band or contrast(self._accent.rgb, self._ground) >= 3 else "tx1"
        return (
            self._decorations(spec.cover_marks)
            + self._logo_in(Box(64, 44, 180, 48))[0]
            + placeholder(
                0, "ctrTitle", spec.cover_title, _heading(40, scheme(colour)), "middle" if on_band else "bottom"
            )
            + placeholder(1, "subTitle", spec.cover_subtitle, text_level(1, 22, scheme("tx1")))
            + placeholder(
                13, "body", spec.cover_byline, text_level(1, 16, self._muted), "bottom", prompt="Author and date"
            )
        )

    def _section(self) -> str:
        spec = self._spec
        number = _heading(44, self._accent.readable_on(self._ground, 3.5).xml)
        width = 832 if spec.section_ground == "bg1" else 700
        return (
            self._decorations(spec.section_marks)
            + placeholder(0, "title", Box(64, 226, width, 96), _heading(36, scheme(spec.title_colour)), "middle")
            + placeholder(1, "body", Box(64, 336, 600, 110), text_level(1, 20, self._muted))
            + placeholder(13, "body", Box(64, 160, 200, 64), number, "bottom", prompt="01")
            + placeholder(12, "sldNum", Box(56.8, 505, 50, 24), text_level(1, 12, self._muted), "middle")
        )

    def _decorations(self, marks: Iterable[Mark]) -> str:
        accent = self._accent.readable_on(self._ground, 3) if self._spec.dark else self._accent

        def colour(mark: Mark) -> str:
            named = accent if mark.colour == accent.name else Colour(mark.colour, self._ground)
            return named.translucent_xml(mark.opacity)

        return "".join(
            parts.rectangle(index, mark.box, colour(mark), mark.preset, mark.flip)
            for index, mark in enumerate(marks, 20)
        )

    def _logo_in(self, room: Box, right: bool = False) -> tuple[str, float]:
        """The logo in its own proportions, and its width."""
        if not (logo := self._logo):
            return "", 0
        scale = min(room.width / logo.width, room.height / logo.height)
        width, height = logo.width * scale, logo.height * scale
        box = Box(room.right - width if right else room.x, room.y + (room.height - height) / 2, width, height)
        picture = parts.logo(LOGO_LINK, box)
        if self._spec.dark and contrast(average_colour(logo.data), self._ground) < 2.5:
            # A logo drawn for white paper would vanish.
            picture = parts.rectangle(98, box.inset(-6, -5, -6, -5), scheme("tx2")) + picture
        return picture, width


def _heading(size: float, colour: str) -> str:
    return text_level(1, size, colour, bold=True, font="mj")
