"""PDFs that other programs made: a browser's print, and public documents."""

import json
import shutil

import pytest
from playwright.sync_api import sync_playwright

from draftdeck.making.sources import transcript
from tests.support.pdf_pages import texts
from tests.support.places import SHARED, needs_program, needs_shared
from tests.support.reading import grids, outline, read, tables

PAGE = """<meta charset=utf-8><body style="font: 11pt 'Liberation Sans', 'Noto Sans CJK JP'; padding: 80px">
<p>単価は<s>800</s>650円で、<ruby>放出<rt>はなてん</rt></ruby>に倉庫を建てる。<span style="opacity:0">秘密</span></p>
<p>Approved: <input type=radio> Yes <input type=radio checked> No, at 10<sup>6</sup> units.</p>
<p>Fill <math><mfrac><mn>3</mn><mn>4</mn></mfrac></math> of the tank.</p>
<table cellpadding=8><tr><th rowspan=2>Area<th colspan=2>2025<th colspan=2>2026
<tr><th>Plan<th>Actual<th>Plan<th>Actual<tr><td>North and<br>east<td>1<td>2<td>3<td>4
<tr><td>South<td>10<td>20<td>-<td>40</table>
<p style="writing-mode: vertical-rl; height: 330px"
>当社の<ruby>売上<rt>うりあげ</rt></ruby>は過去最高となり、前年より<span
style="text-combine-upright: all">12</span>％増え、AWSの費用は<s>八十</s>1,200万円に収まる見込みである。</p>"""


def shared(path):
    return read((SHARED / "inputs" / path).read_bytes(), "a.pdf")


@needs_program("chromium")
def test_a_page_that_a_browser_printed():
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--no-sandbox"]).new_page()
        page.set_content(PAGE)
        document = read(page.pdf(display_header_footer=True, margin={"top": "40px", "bottom": "40px"}), "a.pdf")

    assert texts(document) == [
        "単価は650円で、放出に倉庫を建てる。",
        "Approved: ☐ Yes ☑ No, at 10⁶ units.",
        "Fill 3/4 of the tank.",
        "当社の売上は過去最高となり、前年より12％増え、AWSの費用は1,200万円に収まる見込みである。",
    ]
    assert grids(document) == [
        [
            ["Area", "2025 Plan", "2025 Actual", "2026 Plan", "2026 Actual"],
            ["North and east", "1", "2", "3", "4"],
            ["South", "10", "20", "-", "40"],
        ]
    ]


@needs_shared
def test_each_known_misread():
    cases = json.loads((SHARED / "inputs/misread/cases.json").read_text())
    printed = {name: transcript(shared(f"misread/{name}")) for name in cases if name.endswith(".pdf")}

    assert printed
    assert [(name, text) for name in printed for text in cases[name]["present"] if text not in printed[name]] == []
    assert [(name, text) for name in printed for text in cases[name]["absent"] if text in printed[name]] == []


@needs_shared
def test_a_securities_report():
    document = shared("briefs/annual-report-ja/tis-yuho-2017-p12-22.pdf")
    orders = tables(document)[2]

    assert [(table.place.page, len(table.header), len(table.rows)) for table in tables(document)] == [
        (2, 2, 3), (4, 3, 6), (4, 5, 3), (4, 3, 6), (5, 2, 4),
    ]  # fmt: skip
    assert (orders.place.headings[-1], orders.header[3], orders.rows[2][3]) == (
        "(2) 受注状況",
        "受注残高（百万円）",
        "64,751",
    )
    assert any("③産業ITサービス: 当連結会計年度の売上高は189,409百万円" in line for line in outline(document))
    assert "11:58" not in transcript(document)
    assert not document.warnings


@needs_shared
@pytest.mark.parametrize(
    ("name", "sizes", "column", "heading", "last_cell"),
    [
        ("cut-sentences", [4], 1, "개정전", "◦ 대상질병에 U코드 없음"),
        ("dash-rows", [30], 2, "Market Loans (3)", "436.02"),
        ("header-apart", [38], 5, "Non-Plan Capital", "94587.95"),
        ("ministry-tables-ja", [24, 25], 1, "陽性者数", "387,358"),
        ("saved-by-word", [2], 2, "En-tête 3", "Bibitte"),
        ("turned-headers", [31], 7, "Production (Rice) (In Lakh tonnes) Rabi", "8.68"),
        ("wide-statistics", [56], 11, "Redemption Long Gun", "38,487"),
    ],
)
def test_public_tables(name, sizes, column, heading, last_cell):
    found = tables(shared(f"public/{name}.pdf"))

    assert [len(table.rows) for table in found] == sizes
    assert (found[-1].header[column], found[-1].rows[-1][column]) == (heading, last_cell)
