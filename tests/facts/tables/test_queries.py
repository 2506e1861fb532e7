import calendar
import json
import random
from collections import Counter

import pytest

from draftdeck.making.facts.tables import Query, QueryError
from tests.support.tables import ask, csv, first_column, grid, index_of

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


MONTHS = [f"{2030 + (month > 12)}-{(month - 1) % 12 + 1:02}" for month in range(4, 24)]
"""From April 2030 to November 2031."""
SHIPPED = [
    (month, code, 100 * (at + 1) + size)
    for at, month in enumerate(MONTHS)
    for size, code in enumerate(["W1", "W2", "W3"])
]
SITES = "Site code,Site,Region\nW1,Quay,North\nW2,Hill,North\nW3,Mill,South\n"
BUDGET = csv("Month,Plan (thousands)", [(calendar.month_abbr[(3 + at) % 12 + 1], 5) for at in range(12)])


def company(months=20):
    sales = csv("Month,Site code,Sales", SHIPPED[: 3 * months])
    return index_of(sales, SITES, BUDGET, T1="Sales: amount", T3="Plan: budget for Sales")


def shipped(first, last, codes=("W1", "W2", "W3")):
    return sum(sales for month, code, sales in SHIPPED if first <= month <= last and code in codes)


def test_records_are_summed_by_month_in_time_order_and_against_the_month_before():
    months = grid(index_of(CSV + f"Total,,,,,{SALES.total() // 3}\n").excerpts["T1a"].result)

    assert list(months) == ["2031-01", "2031-02", "2031-03", "Total"]
    assert [months[month]["Sales"] for month in list(months)[:3]] == [SALES[f"2031-0{n}"] for n in (1, 2, 3)]
    assert months["2031-03"]["Gap to the period before"] == SALES["2031-03"] - SALES["2031-02"]
    assert months["Total"]["Sales"] == SALES.total() // 3
    assert "mean Unit price" in months["Total"]
    assert not any("Order ID" in header for header in months["Total"])


def test_each_category_is_summed_by_month_and_the_rows_are_not_shown():
    excerpts = index_of(CSV).excerpts

    assert grid(excerpts["T1b"].result)["York"]["2031-03"] == SALES["York", "2031-03"]
    assert len(excerpts["T1"].part.rows) == 3
    assert "90 records" in excerpts["T1"].text


@pytest.mark.parametrize(
    ("header", "row", "column"),
    [
        ("月,店,実績,予算", "2031/{0},{1}店,{2},50", "実績"),
        ("月,店,区分,金額", "2031/{0},{1}店,実績,{2}\n2031/{0},{1}店,予算,50", "金額"),
    ],
)
def test_a_budget_is_compared_and_never_added_whether_it_has_a_column_or_rows(header, row, column):
    rows = [[row.format(month, "ABCDE"[shop], month * 10 + shop)] for month in range(1, 5) for shop in range(1, 5)]
    index = index_of(csv(header, rows), T1=f"{column}: amount")

    assert list(grid(index.excerpts["T1a"].result)["2031-04"].values())[:4] == [170, 200, -30, 85]


def test_a_query_of_the_first_format_filters_groups_and_multiplies():
    index = index_of(CSV)

    by_site = index.run(Query("T1", ("date = 2031-02", "Site != Hull"), ("Site",), "Units * Unit price"), "Q1")
    quarters = index.run(Query("T1", (), ("Date by quarter",), "", "count"), "Q2")

    assert {site: row["Units × Unit price"] for site, row in grid(by_site.result).items() if site != "Total"} == {
        site: SALES[site, "2031-02"] for site in ("Leeds", "York")
    }
    assert grid(quarters.result) == {"2031 Q1": {"Records": 90}}


def test_a_query_may_go_by_a_second_column_of_dates():
    rows = [(f"2031-01-{day:02}", f"2031-0{2 + day % 2}-15", day) for day in range(1, 29)]
    index = index_of(csv("Ordered,Shipped,Sales", rows), T1="Sales: amount")

    assert first_column(index, groups=["Shipped by month"], measure="Sales") == {
        "2031-02": 210,
        "2031-03": 196,
        "Total": 406,
    }


def test_a_master_sheet_lends_its_labels():
    regions = first_column(company(), measure="Sales", groups=["Region"], period="latest")

    assert regions == {"North": 4001, "South": 2002, "Total": 6003}


def test_a_code_that_the_master_lacks_stays_in_the_sums_and_is_named():
    rows = [(month, code, 10) for month in MONTHS[:4] for code in ("W1", "W2", "W3", "W9")]
    index = index_of(csv("Month,Site code,Sales", rows), SITES, T1="Sales: amount")

    assert first_column(index, measure="Sales", groups=["Region"]) == {"North": 80, "South": 40, "W9": 40, "Total": 160}
    assert any("W9" in warning for warning in index.warnings)


def test_the_year_to_date_is_compared_with_the_same_months_of_the_budget_and_of_last_year():
    [cells] = ask(company(), measure="Sales", period="year to date", against=["budget", "last year"]).values()
    now, before = shipped("2031-04", "2031-11"), shipped("2030-04", "2030-11")

    assert list(cells.values()) == [
        *(now, 40_000, now - 40_000, round(now / 400, 2)),
        *(before, now - before, round(100 * (now - before) / before, 2)),
    ]


def test_a_budget_for_the_whole_is_not_set_against_a_part():
    with pytest.raises(QueryError, match='not given by "Region"'):
        ask(company(), measure="Sales", filters=["Region = North"], against=["budget"])


def test_quarters_and_halves_are_those_of_the_fiscal_year_and_an_unfinished_one_says_so():
    halves = first_column(company(), measure="Sales", groups=["half"])
    quarter = first_column(company(), measure="Sales", groups=["quarter"], period="latest quarter")

    assert halves["FY2030/31 H2"] == shipped("2030-10", "2031-03")
    assert halves["FY2031/32 H2 (only 2031-10 to 2031-11)"] == shipped("2031-10", "2031-11")
    assert quarter == {"FY2031/32 Q2": shipped("2031-07", "2031-09")}


def test_the_top_few_and_the_rest_make_the_whole():
    shares = ask(company(), measure="Sales", groups=["Site"], period="2030-04", top="1", against=["total"])

    assert shares == {
        "Mill": {"Sales": 102, "Share": 33.66},
        "Others (2)": {"Sales": 201, "Share": 66.34},
        "Total": {"Sales": 303, "Share": 100},
    }


def test_a_rate_divides_sums_and_is_no_mean_of_rates():
    rows = [("Quay", "Late", 1, 10), ("Quay", "On time", 0, 90), ("Hill", "Late", 5, 5), ("Mill", "On time", 0, 95)]
    index = index_of(csv("Site,Status,Broken,Parcels", rows), T1="Broken: amount, Parcels: amount")

    assert first_column(index, measure="Broken", per="Parcels", groups=["Site"]) == {
        "Hill": 100,
        "Quay": 1,
        "Mill": 0,
        "Total": 3,
    }
    assert first_column(index, measure="count", rate_of="Status = Late", groups=["Site"]) == {
        "Hill": 100,
        "Quay": 50,
        "Mill": 0,
        "Total": 50,
    }


def test_some_rows_stand_beside_all_the_others():
    months = ask(company(), measure="Sales", groups=["month"], period="last 2", focus=["Site = Quay"])

    assert months["2031-11"] == {"Quay": 2000, "All others": 4003, "Total": 6003}


def test_a_stored_query_and_its_keys_serve_next_month_though_the_table_has_moved():
    old = company(19)
    query = old.tables.relative(Query("T1", ("Month = 2031-10",), ("Site",), "Sales", against=("previous",)))
    recipe = json.loads(json.dumps(old.run(query, "Q1").query))

    result = index_of(SITES, csv("Month,Site code,Sales", SHIPPED)).rerun(recipe).result

    assert (result.cells["Hill", "Sales"].value, result.cells["Hill", "Sales"].period) == (2001, "2031-11")
    assert result.cells["Hill", "previous"].value == 1901


def test_sums_are_exact():
    index = index_of(csv("Item,Cost", [("ab"[row % 2], "0.10") for row in range(30)]), T1="Cost: amount")

    assert str(index.tables.run(Query("T1", measure="Cost")).cells["(total)", "Cost"].value) == "3.00"


def test_our_own_labels_are_in_the_language_of_the_deck():
    index = company()
    index.language = "ja-JP"
    table = index.run(Query("T1", groups=("half",), measure="Sales", against=("budget",)), "Q1").part

    assert [row[0] for row in table.rows][::4] == ["2030年度上期", "合計"]
    assert table.header[3] == "Planとの差"


@pytest.mark.parametrize(
    ("query", "reason"),
    [
        (Query("T9"), "not a table"),
        (Query("T1", measure="7777"), "no column"),
        (Query("T1", measure="Site"), "does not hold figures"),
        (Query("T1", ("Site = Paris",)), "no row has"),
        (Query("T1", ("WITH RECURSIVE x",)), "not a filter"),
        (Query("T1", groups=("Site",) * 9), "too many"),
        (Query("T1", period="soon"), "not a period"),
        (Query("T1", period="2040-01"), "does not reach"),
        (Query("T1", measure="Sales", against=("budget",)), "nothing to be compared"),
    ],
)
def test_a_bad_query_says_why(query, reason):
    with pytest.raises(QueryError, match=reason):
        index_of(CSV).run(query, "Q1")


def test_a_number_in_a_filter_does_not_become_evidence():
    answer = index_of(CSV).run(Query("T1", ("Sales < 7777",), measure="Sales"), "Q1")

    assert "7777" in answer.text
    assert 7777 not in {one.figure.value for one in answer.stated.amounts}


def test_no_sum_is_given_that_needs_a_cell_which_cannot_be_read():
    index = index_of(CSV + "2000,2031-03-02,York,1,40,40 to 50\n")

    assert first_column(index, measure="Sales", groups=["Site"]) == {
        "Leeds": SALES["Leeds"],
        "Hull": SALES["Hull"],
        "York": None,
    }
    assert ['"40 to 50"' in warning for warning in index.warnings] == [True]


def test_records_with_no_periods_are_counted_by_their_shared_codes_and_repeats_are_named():
    index = index_of(
        csv("Order ID,Store code,Sales", [(number, f"S-{number % 3}", number + 10) for number in (*range(70), 5)])
    )

    assert grid(index.excerpts["T1a"].result)["S-2"]["Records"] == 24
    assert ["1 rows repeat" in warning for warning in index.warnings] == [True]


def test_a_mean_price_is_weighted_by_what_was_sold_at_it():
    sales = [("Bolt", 99, 1), ("Pump", 1, 901)] * 10
    index = index_of(csv("Item,Units,Unit price,Sales", [(*one, one[1] * one[2]) for one in sales]), T1="Sales: amount")
    summary = index.excerpts["T1a"]

    assert grid(summary.result)["Total"]["mean Unit price"] == 10
    assert "MEAN(Unit price WEIGHTED BY Units)" in summary.part.caption
