"""A few slides of every main kind, to show what a template gives before a real deck is made in it."""

from importlib.resources import files

from draftdeck.deck import parse_deck
from draftdeck.making.render.design import Design, Rendered
from draftdeck.making.render.renderer import render_deck
from draftdeck.making.render.templates.template import load_template
from draftdeck.text.language import likely_language


def render_preview(design: Design) -> Rendered:
    """In Japanese if the template's layouts are, and otherwise in English."""
    layouts = load_template(design).layouts
    words = " ".join(text for layout in layouts for text in (layout.name, *(slot.prompt for slot in layout.texts)))
    name = "ja.md" if likely_language(words).startswith("ja") else "en.md"
    return render_deck(parse_deck((files("draftdeck.making.render") / "previews" / name).read_bytes()).deck, design)
