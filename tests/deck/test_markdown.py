"""Markdown as people write it: plain, Marp's, pandoc's and Japanese."""

import pytest

from draftdeck import limits
from draftdeck.deck import (
    Bullets,
    Chart,
    Code,
    Columns,
    Diagram,
    Entry,
    Image,
    Item,
    Paragraph,
    Quote,
    Table,
    parse_deck,
    plain,
)
from draftdeck.errors import DraftDeckError
from tests.support.places import DATA


def awkward(name):
    return parse_deck((DATA / "awkward" / name).read_bytes(), name).deck


def blocks(body):
    (slide,) = parse_deck(f"## T\n{body}").deck.slides
    return slide.blocks


def bullets(*texts):
    return Bullets(items=[Item(text=text) for text in texts])


def outline(text):
    deck = parse_deck(text).deck
    return [deck.title, *(("# " if slide.kind == "section" else "") + slide.title for slide in deck.slides)]


def test_control_characters_become_line_breaks_or_vanish():
    (item,) = awkward("control-characters.md").slides[0].blocks[0].items
    assert plain(item.text) == "一行目\n二行目\n三行目終"


def test_a_table_and_a_list_need_no_empty_line_before_them():
    first, second = awkward("no-blank-lines.md").slides
    assert first.blocks == [
        Paragraph(text="以下のとおり。"),
        Table(header=["項目", "値"], rows=[["売上<br>（連結）", "128"]]),
    ]
    assert second.blocks == [Paragraph(text="要点は次のとおり。"), bullets("増収", "増益")]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends_give_one_deck(encoding, line_end):
    text = "# 週報\n\n## 今週の成果\n・見積を３件提出\n・①～③の作業を完了\n".replace("\n", line_end)
    deck = parse_deck(text.encode(encoding)).deck
    assert deck == awkward("shift-jis.md")
    assert deck.slides[0].blocks == [bullets("見積を３件提出", "①～③の作業を完了")]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("# Deck\n# Part\n## A\n- x", ["Deck", "# Part", "A"]),
        ("---\ntitle: Deck\n---\n# Part\nWhat it covers\n## A", ["Deck", "# Part", "A"]),
        ("---\ntitle: Deck\n---\n# Deck\n## A", ["Deck", "A"]),
        ("# A\n- x\n# B\nSome text", ["", "A", "B"]),
        ("# Deck\n- x\n## A", ["Deck", "Deck", "A"]),
        ("# Deck\n### A\n- x\n#### sub\n### B\n- y", ["Deck", "A", "B"]),
        ("## A\ntext\n---\nmore\n\n***\n\n### C", ["", "A", "", "C"]),
        ("---\n## A\nOwner: me\n---\n## B", ["", "A", "B"]),
        ("Deck\n====\n\nFirst\n-----\n- x", ["Deck", "First"]),
        ("＃ 週報\n＃＃成果\n・済\n##課題\n#1 seller", ["週報", "成果", "課題"]),
        ("■成果\n・済\n\n【課題】\n・未", ["", "成果", "課題"]),
        ("## **Bold** ##\n## C# {#id .wide}", ["", "Bold", "C#"]),
        ("% Deck\n% Me\n\n## A", ["Deck", "A"]),
    ],
)
def test_headings_and_rules_divide_a_deck(text, expected):
    assert outline(text) == expected


def test_front_matter_is_read_as_typed():
    deck, warnings = parse_deck(
        "\n---\nTitle: Q3: results #1\nsubtitle: >\n  two\n  lines\nauthor:\n  - A\n  - B\n"
        "date: 2026.10\ntheme: gaia\n---\n## A"
    )
    assert (deck.title, deck.subtitle, deck.author, deck.date) == ("Q3: results #1", "two lines", "A, B", "2026.10")
    assert "theme" in warnings[0]


def test_a_marp_deck():
    deck, warnings = parse_deck(
        "---\nmarp: true\n---\n<!-- _class: lead -->\n<!-- footer: 'Internal' -->\n# Deck\n## Subtitle\n\n---\n"
        "<style scoped>\nh1 { color: red }\n</style>\n\n# <!-- fit --> Why\n## Three reasons\n* one\n"
        "![bg right:40% w:300 The site](my%20site.png)\n<!--\nSay hello\nslowly\n-->\n\n---\n\n# Sides\n"
        '<div class="columns">\n<div>\n\n## Left\n- a\n\n</div>\n<div>b</div>\n</div>\n'
    )
    why, sides = deck.slides
    assert (deck.title, deck.subtitle, deck.footer) == ("Deck", "Subtitle", "Internal")
    assert (why.title, why.notes) == ("Why", "Say hello\nslowly")
    picture = Image(path="my site.png", alt="The site")
    assert why.blocks == [Paragraph(text="Three reasons", heading=True), bullets("one"), picture]
    assert sides.blocks == [
        Columns(columns=[[Paragraph(text="Left", heading=True), bullets("a")], [Paragraph(text="b")]])
    ]
    assert len(warnings) == 2


def test_pandoc_habits():
    found = blocks(
        ':::::: {.columns}\n::: {.column width="40%"}\n'
        "::: incremental\n- a\n:::\n:::\n::: {.column}\n> - b\n:::\n::::::\n\n"
        ". . .\n\nSee [the site][s].[^1]\n\n![Plan](p.png){width=50%}\n\n[s]: https://example.com\n[^1]: In May"
    )
    assert found == [
        Columns(columns=[[bullets("a")], [bullets("b")]]),
        Paragraph(text="See [the site](https://example.com).[1]"),
        Image(path="p.png", alt="Plan"),
        Paragraph(text="[1] In May"),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "| 項目 | 値 |\n|---|---|\n| 売上 | 128 |\n| 利益 | 14 |",
        "項目 | 値\n--- | ---\n売上 | 128\n利益 | 14",
        "｜項目｜値｜\n｜ーー｜ーー｜\n｜売上｜128｜\n｜利益｜14｜",
        "| 項目 | 値 |\n| 売上 | 128 |\n| 利益 | 14 |",
        "| 項目 | 値 |\n|---|\n| 売上 | 128\n|---|---|\n| 利益 | 14 | |",
        "| 項目 | 値 |\n\n|---|---|\n\n| 売上 | 128 |\n\n| 利益 | 14 |",
        "+------+-----+\n| 項目 | 値  |\n+======+=====+\n"
        "| 売上 | 128 |\n+------+-----+\n| 利益 | 14  |\n+------+-----+",
        "項目   値\n-----  -----\n売上   128\n利益   14",
        "項目\t値\n売上\t128\n利益\t14",
        "<table>\n<tr><th>項目</th><th>値</th></tr>\n<tr><td>売上</td><td>128</td></tr><tr><td>利益<td>14\n</table>",
    ],
)
def test_every_spelling_of_a_table(text):
    assert blocks(text) == [Table(header=["項目", "値"], rows=[["売上", "128"], ["利益", "14"]])]


def test_a_ragged_table_keeps_every_cell_and_warns():
    deck, warnings = parse_deck("## T\n| a | b |\n|:-:|--:|\n| `x|y` | p \\| q | extra |\n| - |")
    rows = [["`x|y`", "p | q", "extra"], ["-", "", ""]]
    assert deck.slides[0].blocks == [Table(header=["a", "b", ""], rows=rows, align=["center", "right", None])]
    assert "line 2" in warnings[0]


@pytest.mark.parametrize("indent", ["  ", "   ", "    ", "\t", "\u3000"])
def test_lists_nest_at_any_indent(indent):
    (found,) = blocks(f"1. a\n{indent}- b\n{indent * 2}・c\n\n1. d\n（３）e\n④ [x] f")
    expected = [("a", 0, 1), ("b", 1, None), ("c", 2, None), ("d", 0, 2), ("e", 0, 3), ("☑ f", 0, 4)]
    assert [(item.text, item.level, item.number) for item in found.items] == expected


@pytest.mark.parametrize(
    "text", ["-5% on the year", "1.5倍に増加", "△35億円", "2024. A good year", "①と②は完了", ">=5", ">90% uptime"]
)
def test_figures_are_not_list_or_quotation_marks(text):
    assert blocks(text) == [Paragraph(text=text)]


def test_wrapped_lines_flow_and_short_ones_stay_apart():
    assert blocks("We moved the queues\nto the new platform.\n\n日時：10月1日\n場所：本社") == [
        Paragraph(text="We moved the queues to the new platform."),
        Paragraph(text="日時：10月1日<br>場所：本社"),
    ]


def test_no_break_spaces_are_kept_only_where_they_were_meant():
    assert blocks("- one\xa0long\xa0pasted\xa0line\n- about 12\xa0kg") == [
        bullets("one long pasted line", "about 12\xa0kg")
    ]


def test_quotations_code_and_html_lists():
    assert blocks(
        "> Less is more\n> — A saying\n\n```sh\n# comment\n---\n:::\n```\n<ul><li>a</li>\n<li>b</li></ul>"
    ) == [
        Quote(text="Less is more", author="A saying"),
        Code(text="# comment\n---\n:::", language="sh"),
        bullets("a", "b"),
    ]


@pytest.mark.parametrize(
    "notes",
    [
        "::: notes\nSay **this**\n:::",
        ":::notes\nSay this",
        "::: {.notes}\nSay this\n:::",
        "：：：notes\nSay this\n：：：",
        "::: notes Say this :::",
        "<!-- Say this -->",
        "<!-- Notes: Say this -->",
        "**Speaker Notes:** Say this",
        "### Speaker notes\nSay this",
        "発表者ノート：Say this",
    ],
)
def test_every_spelling_of_notes(notes):
    first, second = parse_deck(f"## A\n- x\n{notes}\n## B\n::: notes\nOther\n:::").deck.slides
    assert (first.blocks, first.notes, second.notes) == ([bullets("x")], "Say this", "Other")


@pytest.mark.parametrize(
    "opening",
    [
        "chart stacked-bar",
        "chart Stacked Bar",
        "chart ｓｔａｃｋｅｄ－ｂａｒ",
        "{.chart type=stacked_bar}",
        "{.chart .stacked-bar}",
        "stacked-bar",
    ],
)
@pytest.mark.parametrize("closing", [":::", ""])
def test_a_chart_takes_its_kind_and_its_cells_as_typed(opening, closing):
    first, _ = parse_deck(f"## A\n::: {opening}\n| a | b |\n|--|--|\n| x | △35億円 |\n{closing}\n## B").deck.slides
    assert first.blocks == [Chart(kind="stacked-bar", header=["a", "b"], rows=[["x", "△35億円"]])]


@pytest.mark.parametrize(
    "body",
    [
        "- Fast: Ten seconds\n- Safe: No cloud",
        "1. **Fast:** Ten seconds\n2. **Safe** — No cloud",
        "・Fast：Ten seconds\n・Safe｜No cloud",
        "- **Fast**\n  - Ten seconds\n- Safe\n  - No cloud",
        "### Fast\nTen seconds\n## Safe\n- No cloud",
        "Fast: Ten seconds\nSafe: No cloud",
        "| | |\n|--|--|\n| Fast | Ten seconds |\n| Safe | No cloud |",
    ],
)
def test_every_spelling_of_entries(body):
    entries = [Entry(label="Fast", details=["Ten seconds"]), Entry(label="Safe", details=["No cloud"])]
    assert blocks(f"::: cards\n{body}\n:::") == [Diagram(kind="cards", entries=entries)]


def test_times_and_ranges_are_not_divided():
    (diagram,) = blocks("::: timeline\n- 9：30：開会\n- 10:00 - 11:00: Talks\n- 2024 - 2025\n:::")
    assert [(e.label, *e.details) for e in diagram.entries] == [
        ("9：30", "開会"),
        ("10:00 - 11:00", "Talks"),
        ("2024 - 2025",),
    ]


def test_an_empty_agenda_lists_the_sections():
    deck = parse_deck("# Deck\n## Agenda\n::: agenda\n:::\n# One\n## A\n# Two").deck
    assert [entry.label for entry in deck.slides[0].blocks[0].entries] == ["One", "Two"]


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("::: sparkle\nkept\n:::", "sparkle is not known"),
        ("::: steps colour=red\n- kept\n:::", "does not use colour"),
        ("::: chart\nkept\n:::", "holds no table"),
        ("::: chart radar\n- kept: 1\n:::", "radar is not a kind"),
        ("::: steps\n| Phase | Task |\n|--|--|\n| kept | b |\n:::", "Phase, Task"),
        ("```python\nkept", "never closed"),
        ("<!-- kept", "never closed"),
        ("```mermaid\nkept\n```", "shown as code"),
    ],
)
def test_what_cannot_be_followed_is_kept_and_reported(body, said):
    deck, (warning,) = parse_deck(f"## T\n{body}", "talk.md")
    assert "kept" in deck.model_dump_json()
    assert warning.startswith("talk.md, line 2: ")
    assert said in warning


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (" \n", "holds no slides"),
        ("## A\n" * (limits.MAX_SLIDES + 1), "slides"),
        ("## A\n" + "::: box\n" * (limits.MAX_NESTING + 1), "nested"),
        ("## A\n" + "|a" * 1000 + "|\n|--|\n" + "|b|\n" * 600, "cells"),
        ("a" * (limits.MAX_TEXT_BYTES + 1), "larger than"),
    ],
    ids=lambda value: value[:10],
)
def test_empty_and_oversized_decks_are_refused(text, said):
    with pytest.raises(DraftDeckError, match=f"talk.md.*{said}"):
        parse_deck(text, "talk.md")


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("Run:\n\n    cd app\n    # build it\n    make", "cd app\n# build it\nmake"),
        ("\t# build it", "# build it"),
        ("- Run\n  # build it\n- Wait", "# build it"),
    ],
)
def test_an_indented_comment_is_code_and_starts_no_slide(text, code):
    (slide,) = parse_deck(f"## Setup\n{text}").deck.slides
    assert Code(text=code) in slide.blocks


def test_a_deck_that_is_indented_as_a_whole_keeps_its_headings():
    deck = parse_deck("# Deck\n    # Part\n    ## A\n    - x").deck
    assert [slide.title for slide in deck.slides] == ["Part", "A"]
