import random
from collections import Counter

import pytest

from draftdeck.making.facts.gate import Gate
from draftdeck.making.facts.index import Index
from draftdeck.making.facts.queries import Query, QueryError
from draftdeck.making.sources import read_document

_random = random.Random(7)
ORDERS = [
    (
        1000 + number,
        f"2031-{month:02}-{_random.randint(1, 28):02}",
        site,
        _random.randint(1, 9),
        _random.choice([40, 75]),
    )
    for number, (month, site) in enumerate((m, s) for m in (3, 1, 2) for s in ("Leeds", "York", "Hull") * 10)
]
CSV = "Order ID,Date,Site,Units,Unit price,Sales\n" + "".join(
    f"{number},{date},{site},{units},{price},{units * price}\n" for number, date, site, units, price in ORDERS
)
SALES = Counter()
for _, date, site, units, price in ORDERS:
    SALES.update(dict.fromkeys([date[:7], (site, date[:7]), site], units * price))


def index_of(text):
    return Index([read_document(text.encode(), "orders.csv")])


def cells(excerpt):
    table = excerpt.part
    return {row[0]: dict(zip(table.header, (cell.replace(",", "") for cell in row), strict=True)) for row in table.rows}


def test_records_are_summed_by_month_in_time_order_and_against_the_month_before():
    months = cells(index_of(CSV + f"Total,,,,,{SALES.total() // 3}\n").excerpts["T1a"])

    assert list(months) == ["2031-01", "2031-02", "2031-03", "Total"]
    assert [int(months[month]["Sales"]) for month in list(months)[:3]] == [SALES[f"2031-0{n}"] for n in (1, 2, 3)]
    assert int(months["2031-03"]["Sales vs the period before"]) == SALES["2031-03"] - SALES["2031-02"]
    assert int(months["Total"]["Sales"]) == SALES.total() // 3
    assert "mean Unit price" in months["Total"]
    assert not any("Order ID" in header for header in months["Total"])


def test_each_category_is_compared_with_last_time_and_the_rows_are_not_shown():
    excerpts = index_of(CSV).excerpts
    york, (before, last) = cells(excerpts["T1b"])["York"], (SALES["York", f"2031-0{n}"] for n in (2, 3))

    assert int(york["2031-03"]) == last
    assert float(york["2031-03 vs 2031-02 (%)"]) == round(100 * (last - before) / before, 1)
    assert len(excerpts["T1"].part.rows) == 3
    assert "90 records" in excerpts["T1"].text


@pytest.mark.parametrize(
    "text",
    [
        "月,店,実績,予算\n"
        + "".join(f"2031/{m},{'ABCDE'[s]}店,{m * 10 + s},50\n" for m in range(1, 5) for s in range(1, 5)),
        "月,店,区分,金額\n"
        + "".join(
            f"2031/{m},{'ABCDE'[s]}店,実績,{m * 10 + s}\n2031/{m},{'ABCDE'[s]}店,予算,50\n"
            for m in range(1, 5)
            for s in range(1, 5)
        ),
    ],
)
def test_a_budget_is_compared_and_never_added_whether_it_has_a_column_or_rows(text):
    april = list(cells(index_of(text).excerpts["T1a"])["2031-04"].values())

    assert april[1:3] == ["170", "200"]
    assert {"-30", "-15"} <= set(april)


def test_a_query_filters_groups_and_multiplies():
    index = index_of(CSV)

    by_site = cells(index.run(Query("T1", ("date = 2031-02", "Site != Hull"), ("Site",), "Units * Unit price"), "Q1"))
    quarters = cells(index.run(Query("T1", (), ("Date by quarter",), "", "count"), "Q2"))

    assert {site: int(row["Units × Unit price"]) for site, row in by_site.items() if site != "Total"} == {
        site: SALES[site, "2031-02"] for site in ("Leeds", "York")
    }
    assert quarters["2031 Q1"]["records"] == "90"


@pytest.mark.parametrize(
    ("query", "reason"),
    [
        (Query("T9"), "not a table"),
        (Query("T1", measure="7777"), "no column"),
        (Query("T1", measure="Site"), "does not hold figures"),
        (Query("T1", ("Site = Paris",)), "no row has"),
        (Query("T1", ("WITH RECURSIVE x",)), "not a filter"),
        (Query("T1", groups=("Site",) * 9), "too many"),
    ],
)
def test_a_bad_query_says_why(query, reason):
    with pytest.raises(QueryError, match=reason):
        index_of(CSV).run(query, "Q1")


def test_a_number_in_a_filter_does_not_become_evidence():
    answer = index_of(CSV).run(Query("T1", ("Sales < 7777",), measure="Sales"), "Q1")

    assert Gate([answer.stated]).read("7777")[0].fault


def test_cells_that_a_sum_leaves_out_are_named():
    index = index_of(CSV + "2000,2031-03-02,York,1,40,40 to 50\n")

    assert index.excerpts
    assert ['"40 to 50"' in warning for warning in index.warnings] == [True]


def test_records_with_no_periods_are_counted_by_their_shared_codes_and_repeats_are_named():
    rows = [f"{number},S-{number % 3},{number + 10}" for number in (*range(70), 5)]
    index = index_of("\n".join(["Order ID,Store code,Sales", *rows]))

    assert cells(index.excerpts["T1a"])["S-2"]["records"] == "24"
    assert ["1 rows repeat" in warning for warning in index.warnings] == [True]


def test_a_mean_price_is_weighted_by_what_was_sold_at_it():
    sales = [("Bolt", 99, 1), ("Pump", 1, 901)] * 10
    rows = "".join(f"{item},{units},{price},{units * price}\n" for item, units, price in sales)
    summary = index_of("Item,Units,Unit price,Sales\n" + rows).excerpts["T1a"]

    assert cells(summary)["Total"]["mean Unit price"] == "10"
    assert "MEAN(Unit price WEIGHTED BY Units)" in summary.part.caption
