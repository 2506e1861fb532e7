"""Text, Markdown and HTML, and what all formats have in common."""

import base64

import pytest

from tests.support.documents import ACTIONS, HEADER, PLAN, REPORTS, RESULTS, ROWS, TITLE, picture
from tests.support.reading import grids, outline, pictures, read


@pytest.mark.parametrize("name", ["報告.docx", "報告（手打ち）.DOCX", "報告.pdf", "報告.html", "報告.txt", "報告.md"])
def test_one_report_reads_the_same_in_every_format(name):
    document = read(REPORTS[name](), name)

    assert (document.title, document.warnings, grids(document)) == (TITLE, (), [[HEADER, *ROWS]])
    assert outline(document) == [
        f"上期の実績: {RESULTS}",
        f"下期の計画: {PLAN}",
        *(f"下期の計画: - {a}" for a in ACTIONS),
    ]


@pytest.mark.parametrize("name", ["memo.txt", "memo.md", "memo"])
def test_a_japanese_letter_typed_without_markup(name):
    text = "2026年10月5日\n関係者各位\n\n移転のお知らせ\n\n記\n\n"
    text += "【日程】\n・１２月３日に移る\n◆準備\n①梱包\n②搬出\n\n以上\n"

    document = read(text, name)

    assert document.title == "移転のお知らせ"
    assert outline(document) == ["日程: - 12月3日に移る", "日程 > 準備: - 梱包", "日程 > 準備: - 搬出"]


def test_numbered_lines_are_headings_unless_they_follow_one_another():
    text = "Plan\n\n1. Background\nCosts rose.\n\n2. Steps\n2.1 First quarter\n(1) Order\n(2) Install\nThat is all.\n"

    assert outline(read(text, "a.txt")) == [
        "1. Background: Costs rose.",
        "2. Steps > 2.1 First quarter: - Order",
        "2. Steps > 2.1 First quarter: - Install",
        "2. Steps > 2.1 First quarter: That is all.",
    ]


def test_bare_lines_above_sentences_are_headings():
    document = read("Review\n\nWhere we stand\nCosts rose.\n\nPlan\nWe will hire.\n", "a.txt")

    assert (document.title, outline(document)) == ("Review", ["Where we stand: Costs rose.", "Plan: We will hire."])


def test_squares_in_a_row_are_a_list():
    assert outline(read("# 題\n## 要点\n■増収\n■増益\n", "a.md")) == ["要点: - 増収", "要点: - 増益"]


def test_wrapped_lines_are_joined_and_a_table_lined_up_with_spaces_is_found():
    text = (
        "Review\n======\n\nTickets\n-------\n\n"
        "The support desk handled 48,200 tickets in the quarter, up from\n"
        "40,800 in the one before.\n\n        2025    2026\n  July  14,900  9,830\n  May   15,800  10,110\n"
    )

    document = read(text, "a.txt")

    assert outline(document) == [
        "Tickets: The support desk handled 48,200 tickets in the quarter, up from 40,800 in the one before."
    ]
    assert grids(document) == [[["", "2025", "2026"], ["July", "14,900", "9,830"], ["May", "15,800", "10,110"]]]


def test_markdown_as_it_comes():
    text = (
        "```markdown\n---\ntitle: '計画: 下期'\n---\n##概要\n"
        "売上は**「過去最高」**で、List<String> と[資料](a.md)を使う。\n"
        "<!-- 下書き -->\n\n- [x] 発注\n\n|項目|値|\n|-|-|\n|売上<br>（連結）|128|9|\n```"
    )

    document = read(text, "a.md")

    assert document.title == "計画: 下期"
    assert outline(document) == ["概要: 売上は「過去最高」で、List<String> と資料を使う。", "概要: - ☑ 発注"]
    assert grids(document) == [[["項目", "値"], ["売上（連結）", "128"]]]
    assert "more cells than its header" in document.warnings[0]


def test_html_gives_only_what_a_reader_sees():
    page = (
        "<title>Sales</title><table><tr><td><h2>East</h2><p>Up 12<sup><a href=#n>3</a></sup>% in "
        "<ruby>東京<rt>とうきょう</rt></ruby>"
        "<span hidden>x</span><del>y</del>.<td><h2>West</h2>Flat.</table></body>Late."
    )

    assert outline(read(page, "a.htm")) == ["East: Up 12% in 東京.", "West: Flat.", "West: Late."]


def test_pictures_are_kept_when_embedded_and_never_fetched(tmp_path):
    def tag(data):
        return f'<img alt="Map" src="data:image/png;base64,{base64.b64encode(data).decode()}">'

    (linked := tmp_path / "linked.png").write_bytes(picture("green"))
    logo, icon = tag(picture("red")) * 3, tag(picture(size=(30, 30)))

    document = read(f'<p>Sites.{tag(picture())}{logo}{icon}{tag(b"broken")}<img src="{linked}">', "a.html")

    assert [(each.data, each.alt) for each in pictures(document)] == [(picture(), "Map")]
    assert ["damaged" in document.warnings[0], "linked pictures" in document.warnings[1]] == [True, True]
