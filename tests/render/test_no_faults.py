"""The sample decks and the galleries, as the independent checker sees them on every theme and real template."""

import re

import pytest
from openxml_audit import OpenXmlValidator

from draftdeck.deck import Bullets, Paragraph, Table, parse_deck, plain
from draftdeck.making.render import THEMES, Design, folder_images, render_deck
from tests.support.deckcheck import faults, needs_deckcheck
from tests.support.places import DATA, EXAMPLES, SHARED
from tests.support.rendered import reopened, squeezed, text_of

SOURCES = [
    DATA / "decks" / "quarterly-ja.md",
    DATA / "decks" / "migration-en.md",
    *sorted(EXAMPLES.glob("gallery*.md")),
]
TEMPLATES = sorted((SHARED / "inputs" / "templates").glob("*.p?tx"))


def texts_of(slide):
    yield from (slide.title, slide.lead, slide.takeaway, slide.source)
    for block in slide.blocks:
        if isinstance(block, Paragraph):
            yield block.text
        elif isinstance(block, Bullets):
            for item in block.items:  # a label may stand apart from its sentence, without its colon
                yield from re.split(r"[:：]", plain(item.text), maxsplit=1) if item.text[:2] == "**" else [item.text]
        elif isinstance(block, Table):
            yield from (cell for row in (block.header, *block.rows) for cell in row)


@needs_deckcheck
@pytest.mark.parametrize("look", [*THEMES, *TEMPLATES], ids=lambda look: getattr(look, "stem", look))
def test_no_faults_and_no_lost_text(look, tmp_path):
    design = Design(theme=look) if look in THEMES else Design(template=look.read_bytes())
    decks = [parse_deck(source.read_bytes()).deck for source in SOURCES]
    # As one deck, since each file costs a start of LibreOffice.
    deck = decks[0].model_copy(update={"slides": [slide for deck in decks for slide in deck.slides]})
    rendered = render_deck(deck, design, folder_images(EXAMPLES))
    (path := tmp_path / "deck.pptx").write_bytes(rendered.pptx)
    shown = dict.fromkeys(rendered.origins, "")
    for origin, slide in zip(rendered.origins, reopened(rendered).slides, strict=True):
        shown[origin] += squeezed(text_of(slide))

    assert faults(path) == []
    assert [str(error) for error in OpenXmlValidator().validate(path).errors] == []
    for index, slide in enumerate(deck.slides):
        assert [text for text in texts_of(slide) if squeezed(plain(text)) not in shown[index]] == []
