"""Tables as offices lay them out: each figure reaches the slide in its own unit, and is counted once."""

import pytest

from draftdeck.making.sources import Place, SourceTable
from draftdeck.making.writer.quick.charts import as_chart
from draftdeck.pipeline import Brief, Upload, make_deck
from tests.support.planned import planned_model


def block_of(visual, columns, source, name="a.md", evidence="T1"):
    title = "Overview" if source.isascii() else "概況"
    storyline = {"title": "", "slides": [{"title": title, "visual": visual, "evidence": evidence}]}
    model = planned_model(storyline, {2: {"columns": list(columns)}})
    outcome = make_deck(Brief([Upload(name, source.encode())], slides=2), model)
    assert not [warning for warning in outcome.warnings if "fell back" in warning]
    [block] = outcome.deck.slides[0].blocks
    return " / ".join("|".join(row) for row in (block.header, *block.rows))


def typed(caption, rows):
    header, *body = rows.split(" / ")
    lines = [header, "|".join(["---"] * len(header.split("|"))), *body]
    return f"{caption}\n\n" + "".join(f"|{line}|\n" for line in lines)


@pytest.mark.parametrize(
    ("caption", "rows", "shown"),
    [
        (
            "",
            "拠点|受注（千円） 金額|受注（千円） 件数 / 東|1,200|14 / 西|950|9",
            "拠点|受注 金額（万円）|受注 件数 / 東|120|14 / 西|95|9",
        ),
        (
            "",
            "項目|前期（百万円）|当期（百万円） / 売上高|1,200|1,400 / 従業員数|95|99",
            "項目|前期|当期 / 売上高|12億円|14億円 / 従業員数|95|99",
        ),
        (
            "（単位：千円）",
            "品名|売上|単価 / 鉛筆|52,000|120円 / 定規|31,000|340円",
            "品名|売上（万円）|単価 / 鉛筆|5,200|120円 / 定規|3,100|340円",
        ),
        (
            "（単位：千円）",
            "拠点|売上|前年比 / 東|5,200|104 / 西|3,100|97",
            "拠点|売上（万円）|前年比 / 東|520|104 / 西|310|97",
        ),
        (
            "（単位：千円、％）",
            "拠点|売上|前年比 / 東|5,200|1.04 / 西|3,100|0.97",
            "拠点|売上（万円）|前年比 / 東|520|1.04 / 西|310|0.97",
        ),
        (
            "（単位：百万円、ただし配当は円）",
            "年度|売上|配当 / 前期|5,200|40 / 当期|3,100|35",
            "年度|売上（億円）|配当 / 前期|52|40 / 当期|31|35",
        ),
        (
            "（単位：百万円）",
            "項目|前期|当期 / 損益|| / 売上高|1,200|1,400 / 人員（人）|| / 東京|95|99",
            "項目|前期|当期 / 損益|| / 売上高|12億円|14億円 / 人員|| / 東京|95|99",
        ),
    ],
)
def test_a_unit_stays_with_the_cells_that_it_is_for(caption, rows, shown):
    assert block_of("table", "ab", typed(caption, rows)) == shown


@pytest.mark.parametrize(
    ("caption", "rows", "shown"),
    [
        ("", "拠点|売上高 百万円 / 東|120 / 西|30", "拠点|売上高（億円） / 東|1.2 / 西|0.3"),
        ("", "品目|単価（円/kg） / 米|520 / 麦|310", "品目|単価/kg（円） / 米|520 / 麦|310"),
        ("", "拠点|売上（千豪ドル） / 東|5,200 / 西|3,100", "拠点|売上（万豪ドル） / 東|520 / 西|310"),
        (
            "",
            "Site|Sales (A$ thousand) / Perth|5,200 / Hobart|3,100",
            "Site|Sales (AUD million) / Perth|5.2 / Hobart|3.1",
        ),
        ("", "拠点|前年差 / 東|120万円増 / 西|30万円減", "拠点|前年差（万円） / 東|+120 / 西|▲30"),
        ("", "地域|売上（万円） / 関東|500 / うち東京|300 / 関西|200", "地域|売上（万円） / 関東|500 / 関西|200"),
        ("", "地域|売上（万円） / 関東|500 / （うち東京）|(300) / 関西|200", "地域|売上（万円） / 関東|500 / 関西|200"),
        ("", "Area|Sales ($K) / Europe|500 / of which UK|300 / Asia|200", "Area|Sales ($K) / Europe|500 / Asia|200"),
        ("", "地域|売上（万円） / 関東|500 / 関西|200 / 全社|700", "地域|売上（万円） / 関東|500 / 関西|200"),
        ("", "店|売上（千円） / 東|30,000以上 / 西|12,000", "店|売上 (千円) / 東|30,000以上 / 西|12,000"),
        ("（単位：千円）", "店|売上 / 東|30,000以上 / 西|12,000", "店|売上 (千円) / 東|30,000以上 / 西|12,000"),
        (
            "(in thousands of dollars)",
            "Site|Currency|Sales / Leeds|GBP|5,200 / Lyon|EUR|3,100",
            "Site|Sales / Leeds GBP|5,200 / Lyon EUR|3,100",
        ),
    ],
)
def test_a_chart_draws_only_what_the_cells_say(caption, rows, shown):
    assert block_of("column", "a", typed(caption, rows)) == shown


def test_a_stack_does_not_hold_its_own_total():
    source = typed("", "月|国内（万円）|海外（万円）|合計（万円） / 4月|500|100|600 / 5月|400|300|700")
    assert block_of("stacked-column", "abc", source).endswith("国内|海外 / 4月|500|100 / 5月|400|300")


def test_a_table_of_staff_does_not_take_the_unit_of_the_sales_above_it():
    source = typed("（単位：百万円）", "拠点|売上 / 東|120 / 西|30") + typed("", "部門|正社員 / 営業|12 / 製造|40")
    assert block_of("column", "b", source, evidence="T2") == "部門|正社員 / 営業|12 / 製造|40"


def test_the_quick_writer_leaves_a_part_of_a_row_off_its_chart():
    table = SourceTable(Place("a.md"), ("地域", "売上"), (("関東", "500"), ("（うち東京）", "(300)"), ("関西", "230")))
    assert as_chart(table, "ja").chart.rows == [["関東", "500"], ["関西", "230"]]


@pytest.mark.parametrize(
    ("header", "lines", "total"),
    [
        ("地域", [("関東", 500), ("うち東京", 310), ("関西", 200), ("九州", 50)], "750"),
        ("店", [("駅前店", 500), ("うちの食堂", 110), ("港店", 200), ("山手店", 50)], "860"),
        ("地域,備考", [("関東,", 500), ("東北,うち返品あり", 110), ("関西,", 200), ("九州,", 50)], "860"),
    ],
)
def test_a_sum_counts_a_part_of_a_row_once(header, lines, total):
    rows = "".join(f"2030-{month:02},{label},{value}\n" for month in range(1, 8) for label, value in lines)
    shown = block_of("column", "b", f"年月,{header},売上（万円）\n{rows}", "a.csv", "T1a")
    assert shown.split(" / ")[1].split("|")[1] == total


@pytest.mark.parametrize("code", ["EUR", "BRL", "KRW", "INR", "AUD"])
def test_a_column_with_decimal_commas_is_read_so_in_any_currency(code):
    def chart_of(first, second):
        return block_of("column", "a", f"Site;Sales\nQuay;{code} {first}\nHill;{code} {second}\n", "a.csv")

    assert chart_of("1.234,50", "5.200") == chart_of("1234.50", "5200")
