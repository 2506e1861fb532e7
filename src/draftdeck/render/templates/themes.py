"""Builds a theme of ours as a template with a real master and layouts, so that slides added by hand match."""

import re
from collections.abc import Iterable

from draftdeck.deck import Alignment
from draftdeck.errors import DraftDeckError
from draftdeck.limits import CheckedImage, checked_image
from draftdeck.render.colours import Colour, contrast, hex_digits, parse_rgb
from draftdeck.render.geometry import Box
from draftdeck.render.ooxml import parts
from draftdeck.render.ooxml.markup import document, emu, shape_tree
from draftdeck.render.ooxml.package import PRESENTATION_TYPE, ROOT, THEME_TYPE, Package, Part, link
from draftdeck.render.ooxml.parts import placeholder, scheme, text_level
from draftdeck.render.ooxml.presentation import IMAGE_TYPES
from draftdeck.render.ooxml.shapes import picture_xml
from draftdeck.render.templates.looks import LOOKS, Look, Mark
from draftdeck.render.templates.paints import average_colour

THEMES = tuple(LOOKS)
_MAIN, _MASTER, _THEME = "ppt/presentation.xml", "ppt/slideMasters/slideMaster1.xml", "ppt/theme/theme1.xml"
_BODY = Box(48, 116, 864, 370)
_LOGO_LINK = "rId99"
_FOOTER_PLACES: tuple[tuple[int, str, Box, Alignment], ...] = (
    (10, "dt", Box(660, 505, 190, 24), "right"),
    (11, "ftr", Box(48, 505, 600, 24), "left"),
    (12, "sldNum", Box(862, 505, 50, 24), "right"),
)
_FOOTERS = "".join(placeholder(index, kind) for index, kind, _, _ in _FOOTER_PLACES)


def build_theme(name: str | None, accent: str | None, logo: bytes | None) -> Package:
    name = (name or THEMES[0]).strip().lower()
    if name not in LOOKS:
        raise DraftDeckError(f"There is no theme {name!r}. The themes are {', '.join(THEMES)}.")
    look = LOOKS[name]
    builder = _Builder(look, _accents(look, accent), checked_image(logo, "The logo") if logo else None)
    return builder.package(f"DraftDeck {name.title()}")


def _accents(look: Look, accent: str | None) -> tuple[str, ...]:
    if not accent:
        return look.accents
    if not (match := re.fullmatch(r"#?([0-9a-fA-F]{6}|[0-9a-fA-F]{3})", accent.strip())):
        raise DraftDeckError(f"The accent {accent!r} is not a colour. Write it as #RRGGBB, such as #1D5BD0.")
    digits = (match[1] if len(match[1]) == 6 else "".join(digit * 2 for digit in match[1])).upper()
    # The theme's colour that is most like the new one gives way, so that series in a chart stay apart.
    nearest = min(
        look.accents, key=lambda own: sum(abs(a - b) for a, b in zip(parse_rgb(own), parse_rgb(digits), strict=True))
    )
    return (digits, *(own for own in look.accents if own != nearest))


class _Builder:
    """The parts of one theme."""

    def __init__(self, look: Look, accents: tuple[str, ...], logo: CheckedImage | None) -> None:
        self._look, self._accents, self._logo = look, accents, logo
        dark, light = map(parse_rgb, look.neutrals[:2])
        self._ground = dark if look.dark else light
        self._accent = Colour("accent1", parse_rgb(accents[0]))
        self._muted = Colour("tx1", light if look.dark else dark, -0.3 if look.dark else 0.3).xml

    def package(self, name: str) -> Package:
        look, logo = self._look, self._logo
        link_colour = hex_digits(self._accent.readable_on(self._ground, 5.5).rgb)
        colours = (*look.neutrals, *self._accents, link_colour, link_colour)
        package = {_THEME: Part(THEME_TYPE, parts.theme(name, colours, look.latin, look.japanese))}
        logo_links = [link(_LOGO_LINK, "image", f"ppt/media/logo{logo.suffix}")] if logo else []
        if logo:
            package[logo_links[0].target] = Part(IMAGE_TYPES[logo.suffix], logo.data)
        layouts = []
        for number, xml in enumerate(self._layouts(), 1):
            layouts.append(link(f"rId{number}", "slideLayout", f"ppt/slideLayouts/slideLayout{number}.xml"))
            links = (link("rId1", "slideMaster", _MASTER), *(logo_links if number == 1 else ()))
            package[layouts[-1].target] = Part(PRESENTATION_TYPE.format("slideLayout"), xml, links)
        links = (*layouts, link("rId98", "theme", _THEME), *logo_links)
        package[_MASTER] = Part(PRESENTATION_TYPE.format("slideMaster"), self._master(len(layouts)), links)
        main_links = (link("rId1", "slideMaster", _MASTER), link("rId2", "theme", _THEME))
        main = (
            f'<p:sldMasterIdLst><p:sldMasterId id="{2**31}" r:id="rId1"/></p:sldMasterIdLst>'
            f'<p:sldSz cx="{emu(960)}" cy="{emu(540)}"/><p:notesSz cx="{emu(540)}" cy="{emu(720)}"/>'
            f"<p:defaultTextStyle>{text_level(1, 18, scheme('tx1'))}</p:defaultTextStyle>"
        )
        package[_MAIN] = Part("", document("p:presentation", main), main_links)
        return {ROOT: Part("", b"", (link("rId1", "officeDocument", _MAIN),)), **package}

    def _master(self, layouts: int) -> bytes:
        look = self._look
        logo, logo_width = self._logo_in(Box(802, look.title.y + 20, 110, 32), right=True)
        title = look.title.inset(right=logo_width and logo_width + 20)
        shapes = (
            self._decorations(look.marks)
            + logo
            + placeholder(0, "title", title, anchor="middle", flush=True)
            + placeholder(1, "body", _BODY, flush=True)
            + "".join(
                placeholder(index, kind, box, text_level(1, 12, self._muted, align=align), "middle", flush=True)
                for index, kind, box, align in _FOOTER_PLACES
            )
        )
        ids = "".join(f'<p:sldLayoutId id="{2**31 + n}" r:id="rId{n}"/>' for n in range(1, layouts + 1))
        bullets = parts.bullet_levels(20, scheme("tx1"), self._accent.readable_on(self._ground, 3).xml)
        return document(
            "p:sldMaster",
            f"<p:cSld>{parts.background(scheme('bg1'))}{shape_tree(shapes)}</p:cSld>{parts.colour_map(look.dark)}"
            f'<p:sldLayoutIdLst>{ids}</p:sldLayoutIdLst><p:hf hdr="0" dt="0"/><p:txStyles>'
            f"<p:titleStyle>{_heading(look.title_size, scheme(look.title_colour))}</p:titleStyle>"
            f"<p:bodyStyle>{bullets}</p:bodyStyle><p:otherStyle>{text_level(1, 18, scheme('tx1'))}</p:otherStyle>"
            "</p:txStyles>",
        )

    def _layouts(self) -> list[bytes]:
        title = placeholder(0, "title")
        left, right = _BODY.columns(2, 32)
        columns = placeholder(1, "obj", left) + placeholder(2, "obj", right)
        return [
            _layout("Title Slide", "title", self._cover(), own_ground="bg1"),
            _layout("Title and Content", "obj", title + placeholder(1, "obj") + _FOOTERS),
            _layout("Section Header", "secHead", self._section(), own_ground=self._look.section_ground),
            _layout("Two Content", "twoObj", title + columns + _FOOTERS),
            _layout("Title Only", "titleOnly", title + _FOOTERS),
            _layout("Blank", "blank", _FOOTERS),
        ]

    def _cover(self) -> str:
        look = self._look
        on_band = look.cover_colour == "bg1"
        colour = look.cover_colour if not on_band or contrast(self._accent.rgb, self._ground) >= 3 else "tx1"
        return (
            self._decorations(look.cover_marks)
            + self._logo_in(Box(64, 44, 180, 48))[0]
            + placeholder(
                0, "ctrTitle", look.cover_title, _heading(40, scheme(colour)), "middle" if on_band else "bottom"
            )
            + placeholder(1, "subTitle", look.cover_subtitle, text_level(1, 22, scheme("tx1")))
            + placeholder(
                13, "body", look.cover_byline, text_level(1, 16, self._muted), "bottom", prompt="Author and date"
            )
        )

    def _section(self) -> str:
        look = self._look
        number = _heading(44, self._accent.readable_on(self._ground, 3.5).xml)
        width = 832 if look.section_ground == "bg1" else 700
        return (
            self._decorations(look.section_marks)
            + placeholder(0, "title", Box(64, 226, width, 96), _heading(36, scheme(look.title_colour)), "middle")
            + placeholder(1, "body", Box(64, 336, 600, 110), text_level(1, 20, self._muted))
            + placeholder(13, "body", Box(64, 160, 200, 64), number, "bottom", prompt="01")
            + placeholder(12, "sldNum", Box(56.8, 505, 50, 24), text_level(1, 12, self._muted), "middle")
        )

    def _decorations(self, marks: Iterable[Mark]) -> str:
        accent = self._accent.readable_on(self._ground, 3) if self._look.dark else self._accent

        def colour(mark: Mark) -> str:
            named = accent if mark.colour == accent.name else Colour(mark.colour, self._ground)
            return parts.translucent(named, mark.opacity)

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
        picture = picture_xml('<p:cNvPr id="99" name="Logo" descr="Logo"/>', _LOGO_LINK, box)
        if self._look.dark and contrast(average_colour(logo.data)[0], self._ground) < 2.5:
            # A logo drawn for white paper would vanish.
            picture = parts.rectangle(98, box.inset(-6, -5, -6, -5), scheme("tx2")) + picture
        return picture, width


def _heading(size: float, colour: str) -> str:
    return text_level(1, size, colour, bold=True, font="mj")


def _layout(name: str, kind: str, shapes: str, own_ground: str = "") -> bytes:
    ground = parts.background(scheme(own_ground)) if own_ground else ""
    content = f'<p:cSld name="{name}">{ground}{shape_tree(shapes)}</p:cSld>'
    attributes = (' showMasterSp="0"' if own_ground else "") + f' type="{kind}" preserve="1"'
    return document("p:sldLayout", f"{content}<p:clrMapOvr><a:masterClrMapping/></p:clrMapOvr>", attributes)
