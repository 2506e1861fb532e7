"""What stands on one sample slide alone may be that deck's content, such as a client's logo. It is copied if named."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from draftdeck.errors import DraftDeckError
from draftdeck.making.render.model import LayoutRole
from draftdeck.making.render.ooxml.drawings import Artwork
from draftdeck.making.render.ooxml.markup import first
from draftdeck.making.render.ooxml.slides import SampleSlide
from draftdeck.making.render.paints import Bitmap, Paint
from draftdeck.making.render.templates.brand import NOTICE, Motif
from draftdeck.making.render.templates.layout_clues import folded
from draftdeck.messages import Notice

_COPYRIGHT = re.compile(r"(?:©|\(c\)|copyright).{0,60}?(?:all rights reserved\.?)?", re.IGNORECASE)
_AROUND_A_NOTICE = re.compile(
    r"\b(?:strictly|highly|private|company|all|and|for|only|streng)\b|転載|複製|転用|禁止|禁じます|禁ず|厳禁|取扱注意|情報|を|[\W_]",
    re.IGNORECASE,
)
_BAND_AREA = 0.25


def surely_design(
    motifs: Mapping[LayoutRole, Motif], samples: Sequence[SampleSlide], named: Sequence[str]
) -> tuple[dict[LayoutRole, Motif], list[str]]:
    """The motifs with what is beyond doubt and what the user named, and a warning for each shape that is left out."""
    known = _pictures(paint for sample in samples for paint in sample.layout.backdrop.paints)
    known |= _pictures(
        paint
        for motif in motifs.values()
        for found in motif.drawings
        if found in motif.recurring
        for paint in found.paints
    )
    unmatched, sure, warnings = {folded(name): name for name in named}, {}, list[str]()
    for role, motif in motifs.items():
        number, drawings = samples.index(motif.sample) + 1, []
        for drawing in motif.sample.drawings:
            name = first([drawing.element], "*/p:cNvPr/@name", "")
            spellings = {folded(name), folded(f"{number}:{name}")} & {*map(folded, named)}
            if spellings and not drawing.is_object:
                unmatched = {key: typed for key, typed in unmatched.items() if key not in spellings}
                drawings.append(drawing)
            elif drawing in motif.drawings and _is_sure(drawing, motif, known):
                drawings.append(drawing)
            elif drawing in motif.drawings and motif.is_drawn:
                warnings.append(
                    Notice(
                        'The template\'s "{name}" stands on one slide only and may be content, so it was left out. '
                        'To keep it, put it on the master, or name it with --keep "{name}".',
                        name=f"{number}:{name}",
                    )
                )
        sure[role] = replace(motif, drawings=drawings)
    if unmatched:
        raise DraftDeckError(
            Notice(
                'There is no "{name}" to keep on the slides that the template\'s design is taken from. '
                "`draftdeck template` names what is left out.",
                name=next(iter(unmatched.values())),
            )
        )
    return sure, warnings


def is_standing_footer(text: str) -> bool:
    """Any other footer on a sample is likely the subject or the client of that one deck."""
    return bool(NOTICE.search(text) or re.search(r"\binternal\b|社内", text, re.IGNORECASE))


def _is_sure(drawing: Artwork, motif: Motif, known: set[bytes]) -> bool:
    heading, page, box = motif.heading, motif.sample.layout.page, drawing.box
    if drawing in motif.recurring:
        return True
    if drawing.text and not (heading and box == heading.box):
        return bool(_COPYRIGHT.fullmatch(drawing.text)) or not _AROUND_A_NOTICE.sub("", NOTICE.sub("", drawing.text))
    if _pictures(drawing.paints) <= known:
        return True
    spans = box.shared(page).width > 0.97 * page.width or box.shared(page).height > 0.97 * page.height
    is_behind_heading = heading is not None and box.shared(heading.box).area > 0.6 * heading.box.area
    return spans and (is_behind_heading or box.area < _BAND_AREA * page.area)


def _pictures(paints: Iterable[Paint]) -> set[bytes]:
    return {paint.fill.pattern.data for paint in paints if isinstance(paint.fill.pattern, Bitmap)}
