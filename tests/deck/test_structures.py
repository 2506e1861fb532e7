"""Leads, takeaways, sources, highlights, Gantt charts, flows and trees, as people and models type them."""

import json

import pytest

from draftdeck.deck import Bullets, Chart, Diagram, Flow, Gantt, Item, Table, Tree, parse_deck

FIGURES = "| City | Sales ($M) | Plan |\n|-|-|-|\n| Tokyo, Japan | 5 | 4 |\n| 大阪 | 3 | 3 |\n| Q1 | 2 | 2 |\n:::"


def slide_of(body, warning=None):
    text = json.dumps({"slides": [{"title": "T", **body}]}) if isinstance(body, dict) else f"## T\n{body}"
    deck, warnings = parse_deck(text)
    assert [warning in found for found in warnings] == ([True] if warning else []), warnings
    (slide,) = deck.slides
    return slide


def links_of(body, warning=None):
    flow = slide_of(body, warning).blocks[0]
    return [">".join(filter(None, (link.source, link.target, link.label))) for link in flow.links]


@pytest.mark.parametrize(
    "body",
    [
        "::: lead\nL\n:::\n- x\n::: takeaway\nT\n:::\n::: source\nS\n:::",
        "::: lead L :::\n- x\n::: Takeaway: T\n:::\n::: {.source}\nS",
        "：：： リード\nL\n：：：\n・x\n：：：　示唆\nT\n：：：\n：：：出典：S：：：",
        "::: lead\nL\n\n- x\n\n::: so-what\n> T\n::: sources\n- S",
        "::: lead L\n- x\n::: takeaway T\n::: source S",
        "::: source\nS\n:::\n::: columns\n::: column\n- x\n::: takeaway\nT\n:::\n:::\n::: lead\nL\n:::\n:::",
        {"lead": "L", "bullets": ["x"], "keyTakeaway": "T", "sources": ["S"]},
        {"blocks": [{"type": "lead", "text": "L"}, {"items": ["x"], "source": "S"}, {"type": "takeaway", "text": "T"}]},
    ],
)
def test_a_lead_a_takeaway_and_a_source_are_the_slides_own(body):
    slide = slide_of(body)
    assert (slide.lead, slide.takeaway, slide.source) == ("L", "T", "S")
    assert slide.blocks == [Bullets(items=[Item(text="x")])]


def test_a_second_source_is_kept_and_a_table_in_a_takeaway_is_content():
    slide = slide_of("::: source A :::\n::: source B :::\n::: takeaway\nT\n\n|a|b|\n|-|-|\n|1|2|\n:::", "line 4")
    assert (slide.source, slide.takeaway, type(slide.blocks[0])) == ("A<br>B", "T", Table)


def test_a_lead_under_the_first_heading_is_the_subtitle():
    deck = parse_deck("# Deck\n::: lead\nL\n:::\n## A\n- x").deck
    assert (deck.title, deck.subtitle, len(deck.slides)) == ("Deck", "L", 1)


@pytest.mark.parametrize(
    ("option", "names"),
    [
        ('highlight="Tokyo, Japan, 大阪"', ["Tokyo, Japan", "大阪"]),
        ("highlight=“大阪、Ｑ１”", ["大阪", "Ｑ１"]),
        ("強調＝「大阪」", ["大阪"]),
        ("highlight=大阪, q1", ["大阪", "q1"]),
        ('highlight=["大阪", "Q1"]', ["大阪", "Q1"]),
        ('highlight: "Sales"', ["Sales"]),
    ],
)
def test_highlights_name_categories_or_series(option, names):
    (chart,) = slide_of(f"::: chart bar {option}\n{FIGURES}").blocks
    assert (chart.kind, chart.highlight) == ("bar", names)


def test_a_highlight_that_names_nothing_is_reported():
    slide = slide_of(
        f'::: chart highlight="Kyoto, Q1"\n{FIGURES}', 'line 2: this chart has no category or series named "Kyoto"'
    )
    assert slide.blocks[0].highlight == ["Q1"]


def test_a_chart_in_json_takes_a_highlight_and_a_source():
    slide = slide_of({"chart": {"type": "waterfall", "labels": ["a"], "values": [1], "highlight": "a", "source": "S"}})
    assert slide.blocks == [Chart(kind="waterfall", header=["", ""], rows=[["a", "1"]], highlight=["a"])]
    assert slide.source == "S"


@pytest.mark.parametrize(
    "items",
    [
        "- A -> B\n- B -> C: yes",
        "- A → B → C：yes",
        "・A－＞B\n・B⇒C:yes",
        "1. A --> B\n2. B -->|yes| C",
        "A->B\nB -- yes --> C",
        "- x[A] --> y{B}\n- y -->|yes| z[C]",
        "- B <- A\n- **B -> C:** yes",
        "- A -> B\n    - -> C: yes",
        "- A\n- A => B\n- → C: yes",
        "| From | To | When |\n|-|-|-|\n| A | B | |\n| B | C | yes |",
    ],
)
def test_a_flow_is_read_in_any_spelling(items):
    assert links_of(f"::: flow\n{items}\n:::") == ["A>B", "B>C>yes"]


@pytest.mark.parametrize(
    "flow",
    [
        ["A -> B", "B -> C: yes"],
        [["A", "B"], ["B", "C", "yes"]],
        {"links": [{"from": "A", "to": "B"}, "B → C: yes"]},
        {
            "nodes": [{"id": name.lower(), "label": name} for name in "ABC"],
            "edges": [{"source": "a", "target": "b"}, {"source": "b", "target": "c", "condition": "yes"}],
        },
    ],
)
def test_a_flow_in_json_is_read_in_any_shape(flow):
    assert links_of({"flow": flow}) == ["A>B", "B>C>yes"]


@pytest.mark.parametrize(
    ("item", "links"),
    [
        ("ユーザー→サーバー", ["ユーザー>サーバー"]),
        ("ユーザーー＞サーバー", ["ユーザー>サーバー"]),
        ("Open 9:30 -> Close 17:00: if > 5", ["Open 9:30>Close 17:00>if > 5"]),
        ("Review -> Fix: no -> Review", ["Review>Fix>no", "Fix>Review"]),
        ("A <-> B", ["A>B", "B>A"]),
        ("`p->q` -> B", ["`p->q`>B"]),
    ],
)
def test_only_arrows_part_a_flows_boxes(item, links):
    assert links_of(f"::: flow\n- {item}\n:::") == links


def test_an_item_that_joins_nothing_is_kept_and_reported():
    slide = slide_of("::: flow\n- A -> B\n- B ->\n:::", 'line 2: "B ->" does not join two boxes')
    assert [type(block) for block in slide.blocks] == [Flow, Bullets]


@pytest.mark.parametrize("body", ["::: flow\n- Collect\n- Clean: raw -> tidy\n:::", {"flow": ["Collect", "Clean"]}])
def test_a_flow_with_no_arrows_is_steps(body):
    (steps,) = slide_of(body).blocks
    assert isinstance(steps, Diagram)
    assert (steps.kind, len(steps.entries)) == ("steps", 2)


@pytest.mark.parametrize(
    "body",
    [
        "::: gantt\n| Task | Start | End |\n|-|-|-|\n| Build | 2027-04 | 2027-06 |\n:::",
        "::: chart gantt\n| Task | When |\n|-|-|\n| Build | 2027-04 – 2027-06 |\n:::",
        "::: ガントチャート\n- Build：2027-04〜2027-06\n:::",
        {"gantt": [{"end": "2027-06", "start": "2027-04", "name": "Build"}]},
        {"gantt": [["Build", "2027-04", "2027-06"]]},
        {"type": "gantt", "header": ["Task", "Start", "End"], "rows": [["Build", "2027-04", "2027-06"]]},
    ],
)
def test_a_gantt_chart_has_a_task_a_start_and_an_end_in_each_row(body):
    (gantt,) = slide_of(body).blocks
    assert isinstance(gantt, Gantt)
    assert gantt.rows == [["Build", "2027-04", "2027-06"]]


@pytest.mark.parametrize(
    "body",
    [
        "::: tree\n- CEO\n  - Sales\n    - East\n  - IT\n:::",
        "::: 組織図\n・CEO\n　・Sales\n　　・East\n　・IT",
        {"tree": {"name": "CEO", "children": [{"name": "Sales", "children": ["East"]}, {"name": "IT"}]}},
        {"tree": ["CEO", ["Sales", ["East"], "IT"]]},
        {"org_chart": {"CEO": {"Sales": ["East"], "IT": []}}},
    ],
)
def test_a_tree_is_a_nested_list(body):
    levels = {"CEO": 0, "Sales": 1, "East": 2, "IT": 1}
    assert slide_of(body).blocks == [Tree(items=[Item(text=text, level=level) for text, level in levels.items()])]


@pytest.mark.parametrize(
    ("body", "warning"),
    [
        ("::: gantt\n|Task|Owner|\n|-|-|\n|kept|IT|\n:::", "line 2: a Gantt chart needs"),
        ("::: gantt\nkept\n:::", "line 2: ::: gantt holds no table"),
        ({"organization": "kept"}, "slide 1: the key organization is not known"),
        ("::: tree\nkept\n:::", "line 2: ::: tree holds no list"),
    ],
)
def test_malformed_content_is_kept_and_its_line_named(body, warning):
    assert "kept" in slide_of(body, warning).model_dump_json()
