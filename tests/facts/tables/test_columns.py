import pytest

from draftdeck.making.facts.tables.columns import read_columns
from draftdeck.making.facts.tables.totals import total_rows
from draftdeck.making.sources import Place, SourceTable


def columns(text, caption=""):
    header, *rows = (tuple(line.split("|")) for line in text.split(";"))
    return read_columns(SourceTable(Place("t.csv"), header, tuple(rows), caption))


@pytest.mark.parametrize(
    ("table", "roles"),
    [
        ("Name|Employee ID|Sales;Ann|10234|5200;Bob|10877|7400", "label identifier measure"),
        ("氏名|社員番号|店舗CD|件数;佐藤|1021|11|5;鈴木|1044|12|7", "label identifier identifier measure"),
        ("Store|No. of staff|Paid|Orders;Leeds|12|3|40;York|9|4|31", "label measure measure measure"),
        ("Product|Year|Units;A|2024|2000;B|2026|1950", "label period measure"),
        ("製品|発売年|年間販売;A|2019|2000;B|2024|1950", "label period measure"),
        ("Product|Sales this year|Price;A|2000|2010.5;B|1950|1999.9", "label measure measure"),
        ("年月|月|売上;202610|10|5;202611|11|6", "period period measure"),
        ("|Item|Cost;1|Desk|5;2|Lamp|n/a;3|Rug|7", "identifier label measure"),
        ("Month|Revenue;Jan|1;Feb|2;Total|3", "period measure"),
        ("Case|Sales;2025E|9;2026E|7", "period measure"),
        ("Name|Tenure;May|3年;Bob|12年;Cy|5年", "label measure"),
    ],
)
def test_each_column_has_its_role(table, roles):
    assert [column.role for column in columns(table)] == roles.split()


@pytest.mark.parametrize(
    ("table", "caption", "expected"),
    [
        ("年度|売上;A|9000万円;B|9500万円;C|1.2億円", "", ("売上", "", "万円", [9000, 9500, 12000])),
        ("x|Sales;A|$900k;B|$1.2M;C|$2M", "", ("Sales", "$", "M", [0.9, 1.2, 2])),
        ("x|売上（百万円）;A|1,200;B|△35", "単位：円", ("売上", "", "百万円", [1200, -35])),
        ("x|売上（実績）;A|1;B|2", "部門別（単位：千円）", ("売上（実績）", "", "千円", [1, 2])),
        ("x|Tax 5%;A|26.1;B|3.8", "", ("Tax 5%", "", "", [26.1, 3.8])),
        ("x|Sales (2025);A|1;B|2", "Results (in millions)", ("Sales (2025)", "", "millions", [1, 2])),
    ],
)
def test_a_measure_has_one_scale_and_the_unit_of_its_cells_header_or_caption(table, caption, expected):
    measure = columns(table, caption)[1]
    assert (measure.name, measure.prefix, measure.unit, [one.number for one in measure.figures]) == expected


def test_yen_and_percent_in_one_column_are_told_apart():
    assert columns("項目|値;売上|120億円;利益率|8%")[1].has_mixed_units


@pytest.mark.parametrize(
    ("table", "totals"),
    [
        ("x|v;North|1203;South|811;East|64;Japan|2078", {3}),
        ("x|v;Japan|2078;North|1203;South|811;East|64", {0}),
        ("x|v;東京|120;大阪|80;合　計|999", {2}),
        ("x|v;東京|120;大阪|80;全社|200", {2}),
        ("x|v;North|1234;South|811;Japan|2045", {2}),
        ("x|v;A|1,204;B|803;C|611;連結|2,620", {3}),
        ("x|v|rate;A|1,207|5%;B|804|9%;C|611|7%;Us|2,622|6.7%", {3}),
        ("x|v;Jan|1;Feb|2;Mar|3;Q1|6;Apr|4;May|5;Jun|6;Q2|15;H1|21", {3, 7, 8}),
        ("x|v;a|11;b|22;c|35;East|68;d|10;e|20;f|41;West|71;Japan|139", {3, 7, 8}),
        ("x|v;A|10;B|20;Average|15", {2}),
        ("x|v;A|10;B|20;C|30", set()),
        ("x|v;A|10;B|20;C|30;D|60;E|45", set()),
        ("x|v;Jan|10;Feb|20;Mar|30;Apr|60", set()),
        ("x|v;A|50%;B|25%;C|15%;D|10%", set()),
        ("x|v;Revenue|1234;Cost|811;Profit|423", set()),
        ("x|v;設計|5;会計|9;Total Energies|7", set()),
        ("x|v;Total revenue|9;Total cost|5", set()),
        ("x|v", set()),
    ],
)
def test_a_row_that_sums_others_is_a_total_whatever_its_name(table, totals):
    assert total_rows(columns(table))[0] == totals


@pytest.mark.parametrize(
    ("table", "row"),
    [("x|v;North|10;South|20;East|30;West|60", 3), ("x|v;Japan|260;North|120;South|80;East|60", 0)],
)
def test_a_row_whose_figure_may_be_a_sum_by_chance_is_kept_and_doubted(table, row):
    assert total_rows(columns(table)) == (set(), {row})
