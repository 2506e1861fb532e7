"""What is written reads back the same, one slide can be replaced alone, and no input crashes the readers."""

import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from draftdeck.deck import (
    Annotation,
    Bullets,
    Chart,
    Code,
    Columns,
    Deck,
    Diagram,
    Entry,
    Flow,
    Gantt,
    Image,
    Item,
    Link,
    Paragraph,
    Quote,
    Slide,
    Table,
    Tree,
    escape,
    parse_deck,
    plain,
    replace_slide,
    to_json,
    to_markdown,
)
from draftdeck.deck.forms import slide_texts
from draftdeck.errors import DraftDeckError
from tests.support.places import DATA, EXAMPLES

MARKS = [
    *"#*_-+>|`~\\[](){}<&:!%=\"'・｜＃①■—\n\t ", "## ", "- ", "1. ", ": ", "：", "---", "```", "::: ", "**", "＊＊",
    "<!--", "-->", "<think>", "</think>", "<div>", "</div>", "<br>", "<table>", "![a](b)", "[^1]", "[a]: b", "[x] ",
    "{.a}", "Slide 1: ", "Speaker notes: ", "Let me know", "word", "売上", "12", "->", "→", ",", ":a:",
]  # fmt: skip
STRUCTURE = [
    "\n", "\n\n", "\n## ", "\n# ", "\n- ", "\n  - ", "\n:::\n", "\n::: chart\n", "\n::: cards\n", "\n::: columns\n",
    "\n::: column\n", "\n::: notes\n", "\n::: quote\n", "\n|a|b|\n|-|-|\n", "\n---\n", "\n```md\n", "\n```\n", "\n> ",
    "<ul>", "<li>", "</ul>", "<td>", "<tr>", "\n+---+\n", "\n-- --\n", "\x0b", "\x00", "\ud800", "title: ",
    "\n::: flow\n", "\n::: gantt\n", "\n::: tree\n", "\n::: lead", "\n::: source\n", "\n::: chart highlight=", " -> ",
]  # fmt: skip
KEYS = ["slides", "title", "type", "kind", "bullets", "table", "chart", "rows", "header", "series", "data", "labels"]
KEYS += ["columns", "blocks", "text", "items", "level", "kpi", "entries", "label", "quote", "code", "image", "heading"]
KEYS += ["flow", "links", "nodes", "source", "to", "gantt", "tasks", "tree", "children", "takeaway", "highlight"]
KEYS += ["annotations", "target", "sum", "at", "icon", "warn"]


def some(things, least=1, most=3):
    return st.lists(things, min_size=least, max_size=most)


texts = some(st.sampled_from(MARKS), most=5).map(lambda parts: re.sub(r"\s*\n\s*", "\n", "".join(parts)).strip() or "x")
rich = texts.map(escape) | st.sampled_from(["**Bold:** text", "`a|b` and [c](https://example.com)", "*a*<br>b"])
# Backticks that pair up across two names would make code of what stands between them.
names = rich.filter(lambda text: "``" not in plain(text))
grids = st.integers(1, 3).flatmap(lambda width: some(some(rich | st.just(""), width, width), 2))
icons = st.sampled_from(["", "", "building-2"])
items = st.builds(
    lambda lines, is_numbered, icon: [
        Item(text=text, level=i % 2, number=i + 1 if is_numbered else None, icon=icon) for i, text in enumerate(lines)
    ],
    some(rich),
    st.booleans(),
    icons,
)
entries = some(st.builds(Entry, label=rich, details=some(rich, 0, 2), icon=icons))
labels = names.map(lambda name: " ".join(plain(name).split()))


def marked_chart(name, label):
    annotations = [
        Annotation(kind="target", at="95%", label=label),
        Annotation(kind="event", at=name, label=label),
        Annotation(kind="sum", at=name, to="9:00 – 10:00", label=label),
        Annotation(kind="difference", at="Plan", to="Actual"),
    ]
    rows = [[escape(name), "1", "2"], ["9:00 – 10:00", "3", "4"]]
    return Chart(header=["", "Plan", "Actual"], rows=rows, warn=[name], annotations=annotations)


content = st.one_of(
    st.builds(Paragraph, text=rich, heading=st.booleans()),
    st.builds(Bullets, items=items),
    grids.map(lambda grid: Table(header=grid[0], rows=grid[1:])),
    st.builds(
        lambda grid, kind: Chart(kind=kind, header=grid[0], rows=grid[1:]), grids, st.sampled_from(["bar", "pie"])
    ),
    some(names).map(
        lambda names: Chart(
            kind="waterfall", header=["", "x"], rows=[[name, "1"] for name in names], highlight=[plain(names[-1])]
        )
    ),
    st.builds(marked_chart, labels, labels),
    st.builds(Gantt, header=some(rich, 3), rows=some(rich.map(lambda task: [task, "2027-04", "May 2027"]))),
    st.builds(Flow, links=some(st.builds(Link, source=names, target=names, label=names | st.just("")))),
    st.builds(Tree, items=items),
    st.builds(Diagram, entries=entries, x_axis=rich | st.just("")),
    st.builds(Quote, text=rich, author=rich | st.just("")),
    st.builds(Code, text=texts, language=st.sampled_from(["", "python", "markdown"])),
    st.builds(
        Image, path=st.sampled_from(["a.png", "図 (1).png", "100%20.png"]), alt=texts.map(lambda t: " ".join(t.split()))
    ),
)
blocks = some(content | st.builds(Columns, columns=some(some(content, 1, 2), 2)), 0)
slides = st.builds(
    Slide,
    title=rich | st.just(""),
    kind=st.sampled_from(["content", "section"]),
    blocks=blocks,
    notes=texts | st.just(""),
    evidence=texts | st.just(""),
    lead=rich | st.just(""),
    takeaway=rich | st.just(""),
    source=rich | st.just(""),
)
decks = st.builds(
    Deck, title=rich, subtitle=rich, author=st.just("A, B"), footer=texts, notes=texts, slides=some(slides, 0)
)
decks |= st.builds(Deck, title=rich, image=st.just("図 (1).png")) | st.builds(Deck, slides=some(slides))


def as_seen(value, key=""):
    """With each text as a reader sees it, since one text can be spelled in several ways."""
    if isinstance(value, dict):
        return value if value.get("type") in ("code", "image") else {k: as_seen(v, k) for k, v in value.items()}
    if isinstance(value, list):
        return [as_seen(inner) for inner in value]
    return plain(value) if isinstance(value, str) and key not in ("notes", "evidence", "footer") else value


@settings(max_examples=150)
@given(decks)
def test_any_deck_reads_back_from_its_markdown(deck):
    assert as_seen(parse_deck(to_markdown(deck)).deck.model_dump()) == as_seen(deck.model_dump())


@given(decks)
def test_any_deck_reads_back_from_its_json(deck):
    assert parse_deck(to_json(deck)) == (deck, ())


@pytest.mark.parametrize(
    "path", [*EXAMPLES.glob("gallery*.md"), *(DATA / "decks").iterdir()], ids=lambda path: path.name
)
def test_real_decks_read_without_warnings_and_come_back_unchanged(path):
    deck, warnings = parse_deck(path.read_bytes())
    assert warnings == ()
    assert parse_deck(to_markdown(deck)) == (deck, ())


@pytest.mark.parametrize("block", [{"type": ["blocks"], "text": "kept"}, {"items": [{"": ["kept"]}]}])
def test_odd_keys_do_not_send_the_json_reader_in_circles(block):
    assert "kept" in to_markdown(parse_deck(json.dumps({"slides": [{"content": block}]})).deck)


def read_or_refuse(text):
    try:
        deck = parse_deck(text).deck
    except DraftDeckError:
        return
    assert deck.title or deck.slides
    if texts := slide_texts(text):
        assert texts[0] + "".join(texts[1]) == text
        assert len(texts[1]) == len(deck.slides)
    to_markdown(deck).encode()


@settings(max_examples=300)
@given(some(st.sampled_from(MARKS + STRUCTURE), most=40).map("".join))
def test_any_text_is_read_or_refused(text):
    read_or_refuse(text)


@settings(max_examples=200)
@given(
    st.recursive(
        st.sampled_from([*KEYS, "", "\ud800", 1, None, True]),
        lambda inner: some(inner, 0) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=4),
    )
)
def test_any_json_is_read_or_refused(value):
    read_or_refuse(json.dumps({"slides": [value]}))


NEW = Slide(title="New", blocks=[Bullets(items=[Item(text="z")])])


@pytest.mark.parametrize(
    ("before", "old", "new", "after"),
    [
        (
            "\ufeff# D\r\n\r\n##  A\r\n* x\r\n\r\n",
            "## B\r\n・y\r\n<!-- say -->",
            "## New\r\n\r\n- z",
            "\r\n\r\n\r\n## C",
        ),
        ("Sure:\n```md\n## A\n", "## B\n```sh\nls\n```", "## New\n\n- z", "\n```\nEnjoy"),
        ("# D\n### A\n- x\n", "### B\n- y", "### New\n\n- z", "\n### C\n"),
        (
            "---\nmarp: true\n---\n# A\n- x\n\n---\n\n<!-- _class: wide -->\n",
            "# B\n- y",
            "# New\n\n- z",
            "\n\n---\n# C\n- w",
        ),
        ("## A\n\n---\n", "No title", "## New\n\n- z", "\n"),
    ],
)
def test_replacing_a_slide_keeps_every_other_byte(before, old, new, after):
    assert replace_slide(before + old + after, 1, NEW) == before + new + after
    head, texts = slide_texts(before + old + after)
    assert head + "".join(texts) == before + old + after
    assert old in texts[1]


def test_json_has_no_text_for_each_slide():
    assert slide_texts('{"slides": [{"title": "A"}]}') is None


def test_a_deck_is_written_anew_where_an_edit_would_change_other_slides():
    edited = replace_slide("■A\n・x\n\n■B\n・y\n\n■C\n・w", 0, NEW)
    assert [slide.title for slide in parse_deck(edited).deck.slides] == ["New", "B", "C"]


def test_replacing_a_slide_that_is_not_there_is_refused():
    with pytest.raises(DraftDeckError, match="1 slides"):
        replace_slide("## A", 1, NEW)
