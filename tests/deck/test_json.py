"""The JSON form, strict and as models write it."""

import json

import jsonschema
import pytest

from draftdeck.deck import json_schema, parse_deck, to_json
from draftdeck.errors import DraftDeckError
from tests.support.places import DATA, EXAMPLES, ROOT

TABLE = "| Month | Sales |\n|--|--|\n| May | 1.50 |\n| June | |"


def test_the_published_schema_is_current_and_holds_what_we_write():
    published = json.loads((ROOT / "docs" / "deck.schema.json").read_text())
    assert published == json_schema()
    jsonschema.validate(json.loads(to_json(parse_deck((EXAMPLES / "gallery.md").read_bytes()).deck)), published)


@pytest.mark.parametrize(
    ("slide", "markdown"),
    [
        ('"bullets": ["- a", ["b"], {"text": "c", "children": ["d"]}]', "- a\n  - b\n- c\n  - d"),
        ('"content": ["a", 12], "speakerNotes": ["x", "y"]', "- a\n- 12\n::: notes\nx\ny\n:::"),
        ('"body": "Lead\\n- a", "layout": "bullets", "slide_number": 2', "Lead\n- a"),
        ('"bullets": ["a"], "bullets": ["b"]', "- a\n- b"),
        ('"table": {"headers": ["Month", "Sales"], "rows": [["May", 1.50], ["June", null]]}', TABLE),
        ('"table": [["Month", "Sales"], ["May", 1.50], ["June", ""]]', TABLE),
        ('"table": [{"Month": "May", "Sales": 1.50}, {"Month": "June"}]', TABLE),
        ('"type": "table", "columns": ["Month", "Sales"], "rows": [["May", 1.50], ["June", ""]]', TABLE),
        (
            '"chart": {"type": "line", "categories": ["May"], "series": [{"name": "A", "values": [3]}], "unit": "t"}',
            "::: chart line\n| | A (t) |\n|--|--|\n| May | 3 |\n:::",
        ),
        (
            '"chart": {"type": "donut", "data": {"labels": ["May"], "datasets": [{"label": "A", "data": [3]}]}}',
            "::: chart doughnut\n| | A |\n|--|--|\n| May | 3 |\n:::",
        ),
        ('"chart": {"kind": "pie", "data": {"May": 3}}', "::: chart pie\n- May: 3\n:::"),
        ('"kpis": [{"label": "Sales", "value": "$2M"}]', "::: kpi\n- $2M: Sales\n:::"),
        ('"layout": "steps", "items": ["Plan: May", "Do"]', "::: steps\n- Plan: May\n- Do\n:::"),
        ('"compare": {"Before": ["a"], "After": ["b"]}', "::: compare\n- Before: a\n- After: b\n:::"),
        ('"left": ["a"], "right": {"title": "R", "text": "b"}', "::: columns\n- a\n::: column\n### R\nb\n:::\n:::"),
        ('"quote": {"text": "Go", "author": "Us"}, "image": "a.png"', "> Go\n> — Us\n\n![](a.png)"),
    ],
)
def test_short_forms_give_the_slide_that_markdown_would(slide, markdown):
    assert parse_deck(f'{{"slides": [{{"title": "T", {slide}}}]}}') == parse_deck(f"## T\n{markdown}")


@pytest.mark.parametrize(
    "text",
    [
        'Here you go:\n```json\n{"slides": [{"title": "A"}, {"title": "B"}]}\n```\nEnjoy [really]!',
        'Here you go: {"slides": [{"title": "A"}, {"title": "B"}]}',
        '<think>{"slides": [</think>{"presentation": {"slides": [{"title": "Slide 1: A"}, {"title": "B"}]}}',
        '[{"title": "A",}, // the second\n {title: "B"},]',
        "{'slides': [{'title': 'A', 'notes': None}, {'title': 'B'}]}",
        '```json\n{"title": "A"}\n```\n```json\n{"title": "B"}\n```',
        '{"title": "A"}{"title": "B"}',
    ],
)
def test_wrappings_and_harmless_slips_are_forgiven(text):
    assert [slide.title for slide in parse_deck(text).deck.slides] == ["A", "B"]


def test_a_title_slide_is_the_cover():
    deck = parse_deck('[{"type": "title", "title": "D", "subtitle": "S"}, {"type": "section", "title": "P"}]').deck
    assert (deck.title, deck.subtitle, [slide.kind for slide in deck.slides]) == ("D", "S", ["section"])


def test_words_under_unknown_keys_are_kept_and_reported():
    deck, warnings = parse_deck('{"title": "D", "audience": "Board", "slides": [{"title": "A", "verdict": "Act"}]}')
    assert (deck.notes, deck.slides[0].blocks[0].text) == ("audience: Board", "Act")
    assert "verdict" in warnings[0]
    assert "audience" in warnings[1]


def test_cut_off_json_is_an_error_that_says_where():
    with pytest.raises(DraftDeckError, match=r"cut.json, line 1, column 61: the text was cut off.*増収"):
        parse_deck((DATA / "awkward" / "cut-off.json").read_bytes(), "cut.json")


@pytest.mark.parametrize("wrapping", ["{}", "Sure:\n```json\n{}"])
def test_json_cut_anywhere_never_gives_a_shorter_deck(wrapping):
    whole = '{"title": "D\\"",\n "slides": [{"title": "A", "bullets": ["x]}", 1.5, null]},\n {"title": "B"}]}'
    for length in range(1, len(whole)):
        with pytest.raises(DraftDeckError, match="cut off"):
            parse_deck(wrapping.format(whole[:length]))


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('{"slides": [\n{"title": "A"}\n{"title": "B"}]}', "line 3: this is not valid JSON"),
        ('{"slides": [{"title": "a 5" disk"}]}', "not valid JSON"),
        ('{"a":' * 500 + "1" + "}" * 500, "nested"),
        ("{}", "holds no slides"),
    ],
    ids=["comma", "quote", "depth", "empty"],
)
def test_other_faults_are_named(text, said):
    with pytest.raises(DraftDeckError, match=said):
        parse_deck(text)
