"""Any deck gives a valid file that holds all its text, at a readable size and on the slide."""

import io
import tempfile
from collections import Counter
from pathlib import Path
from typing import get_args

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from openxml_audit import OpenXmlValidator
from pptx import Presentation

from draftdeck import deck as model
from draftdeck.making.render import THEMES, Design, render_deck, uploaded_images
from draftdeck.text import clean
from tests.support.rendered import picture, reopened

WORDS = ["売上高は", "過去最高、", "growth ", "W", "<a:t>&", '"', "\n", "\t", "\x0b\x00\uffff", "😀", "é", "=1", "نمو "]
phrase = st.lists(st.sampled_from(WORDS), max_size=6).map("".join) | st.text(max_size=8)
raw = st.builds(lambda text, times: text * times, phrase, st.sampled_from([1, 1, 1, 1, 1, 3, 12, 150]))
rich = raw.map(clean).map(model.escape) | st.sampled_from(["**bold** `code`", "[a](https://example.com/<é>)", "a\x0cb"])
cell = rich | st.sampled_from(["1,200億円", "△35", "12%", "7", "N/A"])


def many(items):
    return st.builds(lambda some, times: some * times, st.lists(items, max_size=4), st.sampled_from([1, 1, 1, 6]))


@st.composite
def grid(draw, block, **fields):
    times = draw(st.sampled_from([1, 1, 1, 5]))
    row = st.lists(cell, min_size=(width := draw(st.integers(1, 3))), max_size=width).map(lambda cells: cells * times)
    return block(header=draw(row), rows=draw(many(row)), **{name: draw(field) for name, field in fields.items()})


item = st.builds(model.Item, text=rich, level=st.integers(0, 8), number=st.none() | st.integers(-1, 40000))
entry = st.builds(model.Entry, label=rich, details=st.lists(rich, max_size=3))
day = st.sampled_from(["2027-04-01", "2027-06-30", "2028-01-15", ""])
task = st.tuples(rich, day, day, rich).map(list)
content = st.one_of(
    st.builds(model.Paragraph, text=rich, heading=st.booleans()),
    st.builds(model.Bullets, items=many(item)),
    grid(model.Table),
    grid(model.Chart, kind=st.sampled_from(get_args(model.ChartKind)), highlight=st.lists(cell, max_size=2)),
    st.builds(model.Diagram, kind=st.sampled_from(get_args(model.DiagramKind)), entries=many(entry)),
    st.builds(model.Gantt, header=st.lists(rich, min_size=4, max_size=4), rows=many(task)),
    st.builds(model.Flow, links=many(st.builds(model.Link, source=rich, target=rich, label=rich))),
    st.builds(model.Tree, items=many(item)),
    st.builds(model.Quote, text=rich, author=rich),
    st.builds(model.Code, text=raw),
    st.builds(model.Image, path=st.sampled_from(["wide.png", "tall.png", "missing.png"]), alt=phrase),
)
block = content | st.builds(model.Columns, columns=st.lists(st.lists(content, max_size=2), max_size=6))
slide = st.builds(
    model.Slide,
    title=rich,
    kind=st.sampled_from(["content", "content", "content", "section"]),
    blocks=st.lists(block, max_size=4),
    notes=raw,
    lead=st.just("") | rich,
    takeaway=st.just("") | rich,
    source=st.just("") | rich,
)
decks = st.builds(
    model.Deck,
    title=rich.map("T".__add__),
    subtitle=rich,
    author=raw,
    footer=phrase,
    lang=st.sampled_from(["", "ja", '"><']),
    slides=st.lists(slide, min_size=1, max_size=3),
)
IMAGES = uploaded_images({"wide.png": picture(900, 30), "tall.png": picture(30, 900)})
Presentation().save(FOUR_BY_THREE := io.BytesIO())
designs = st.sampled_from([*(Design(theme=theme) for theme in THEMES), Design(template=FOUR_BY_THREE.getvalue())])


def letters(texts):
    return Counter(char for text in texts for char in clean(text) if char.isalpha())


def texts_of(block):
    """Charts turn their cells into figures and labels, which their own tests follow."""
    match block:
        case model.Columns():
            return [text for column in block.columns for inner in column for text in texts_of(inner)]
        case model.Code():
            return [block.text]
        case model.Gantt():
            found = [cell for task, _, _, owner in block.rows for cell in (task, owner)]
        case model.Flow():
            found = {text for link in block.links for text in (link.source, link.target, link.label)}
        case model.Bullets() | model.Tree():
            found = [item.text for item in block.items]
        case model.Table():
            found = [cell for row in (block.header, *block.rows) for cell in row]
        case model.Diagram():
            found = [text for entry in block.entries for text in (entry.label, *entry.details)]
        case _:
            found = [getattr(block, "text", ""), getattr(block, "author", "")]
    return [model.plain(text) for text in found]


@pytest.mark.slow
@settings(max_examples=120, suppress_health_check=list(HealthCheck))
@given(decks, designs)
def test_any_deck_keeps_its_text_readable_and_on_the_slide(deck, design):
    rendered = render_deck(deck, design, IMAGES)
    file = reopened(rendered)
    wanted = [model.plain(deck.title), model.plain(deck.subtitle), deck.author]
    for slide in deck.slides:
        wanted += map(model.plain, (slide.title, slide.lead, slide.takeaway, slide.source))
        wanted += [text for block in slide.blocks for text in texts_of(block)]
    notes = [slide.notes_slide.notes_text_frame.text for slide in file.slides if slide.has_notes_slide]

    assert len(file.slides) == rendered.slides == len(rendered.origins)
    assert not letters(wanted) - letters(text for slide in file.slides for text in slide.element.xpath("//a:t/text()"))
    assert notes == [text for slide in deck.slides if (text := clean(slide.notes).strip())]
    for slide in file.slides:
        assert slide.shapes.title.text.strip()
        assert all(int(size) >= 1200 for size in slide.element.xpath("//a:r[not(../../..//p:ph/@type='ftr')]//@sz"))
        for shape in slide.shapes:
            assert 0 <= shape.left <= shape.left + shape.width <= file.slide_width
            assert 0 <= shape.top <= shape.top + shape.height <= file.slide_height
            assert not (shape.is_placeholder and shape.has_text_frame) or shape.text.strip()


@pytest.mark.slow
@settings(max_examples=20, suppress_health_check=list(HealthCheck))
@given(decks, st.sampled_from(THEMES))
def test_any_deck_passes_the_open_xml_validator(deck, theme):
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "deck.pptx")).write_bytes(render_deck(deck, Design(theme=theme), IMAGES).pptx)

        assert [str(error) for error in OpenXmlValidator().validate(path).errors] == []
