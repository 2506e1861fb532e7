import random

import pytest

from draftdeck.making.facts.tables import QueryError
from tests.support.tables import ask, csv, described, first_column, index_of

MONTHS = [f"2031-{month:02}" for month in range(1, 13)]
ACCOUNTS = """Line,Apr,May,Jun,Year total
Tents,1203,1311,1407,3921
Packs,811,907,733,2451
Total sales,2014,2218,2140,6372
Cost of sales,1107,1253,1191,3551
Gross profit,907,965,949,2821
Wages,401,417,409,1227
Rent,113,113,113,339
Operating profit,393,435,427,1255
"""


def total(index, measure, **fields):
    return first_column(index, measure=measure, **fields)["Total"]


def test_a_register_with_wards_in_cities_and_districts_of_one_town_agrees_with_its_own_total():
    chance, rows, people = random.Random(3), [], 0
    for state in range(12):
        lines = []
        for group in range(8):
            towns = [
                (chance.randint(900, 90_000), chance.randint(400, 40_000)) for _ in range(chance.choice([1, 1, 2, 5]))
            ]
            lines += [(f"G{state}x{group}g", *map(sum, zip(*towns, strict=True)), False)] if group % 3 else []
            lines += [(f"T{state}x{group}x{at}t", *town, True) for at, town in enumerate(towns)]
        sums = [sum(line[at] for line in lines if line[3]) for at in (1, 2)]
        rows += [(f"S{state}s", "-", *sums), *((f"S{state}s", *line[:3]) for line in lines)]
        people += sums[0]
    homes = sum(row[3] for row in rows if row[1] == "-")

    assert total(index_of(csv("State,Town,People,Homes", [("Total", "-", people, homes), *rows])), "People") == people


@pytest.mark.parametrize("header", ["Ticket,Rating,Minutes", "Agent,Rating,Minutes"])
def test_average_as_a_grade_is_no_average_row(header):
    first = (lambda row: 1000 + row) if header.startswith("Ticket") else (lambda row: "AB"[row % 2])
    rows = [(first(row), ("Good", "Average", "Poor")[row % 3], 100) for row in range(90)]

    assert total(index_of(csv(header, rows), T1="Minutes: amount"), "Minutes") == 9_000


def test_a_row_of_averages_is_left_out_and_named():
    index = index_of("Site,Sales\nQuay,11\nHill,23\nMill,32\nAverage,22\n", T1="Sales: amount")

    assert total(index, "Sales") == 66
    assert "Average" in index.tables.get("T1").warnings[0]


def test_a_headcount_is_added_across_teams_but_never_over_months():
    rows = [(month, team, staff) for month in MONTHS for team, staff in (("Sales", 100), ("Works", 50))]
    index = index_of(csv("Month,Team,Staff", rows), T1="Staff: level")

    assert total(index, "Staff") == 150
    assert set(first_column(index, measure="Staff", groups=["quarter"]).values()) == {150}
    assert not any("1,800" in one.text for one in index.excerpts.values())


def test_a_stock_that_follows_its_flows_is_a_level_whatever_a_description_says():
    chance, rows = random.Random(1), []
    for site in ("Quay", "Hill"):
        stock = 500
        for month in MONTHS:
            stock += (arrived := chance.randint(1, 90)) - (left := chance.randint(1, 90))
            rows.append((site, month, arrived, left, stock))
    index = index_of(csv("Site,Month,In,Out,Stock", rows), T1="Stock: amount")

    assert total(index, "Stock") == rows[11][4] + rows[23][4]
    assert 'figures show "level"' in index.warnings[0]


def test_five_days_of_a_month_are_not_compared_with_a_whole_one():
    days = [
        f"2031-{month}-{day:02}" for month, last in (("09", 30), ("10", 31), ("11", 5)) for day in range(1, last + 1)
    ]
    index = index_of(csv("Date,Sales", [(day, 100) for day in days]), T1="Sales: amount")

    assert index.excerpts["T1a"].part.rows[2][:3] == ("2031-11 (only 2031-11-01 to 2031-11-05)", "500", "")
    assert "2031-10: 3,100 against 3,000" in index.findings[0].text


def test_a_month_that_ends_on_a_weekend_is_whole():
    days = [
        f"2031-{month:02}-{day:02}"
        for month, first in ((4, 1), (5, 3))
        for day in range(1, 31)
        if (day + first) % 7 not in (6, 0)
    ]
    index = index_of(csv("Date,Sales", [(day, 100) for day in days]), T1="Sales: amount")

    assert list(first_column(index, measure="Sales", groups=["month"], period="latest")) == ["2031-05"]


def test_a_month_for_which_a_site_has_not_reported_is_incomplete():
    rows = [(month, site, 10) for month in MONTHS[:5] for site in ("Quay", "Hill", "Mill")][:-1]

    assert "2031-05 (incomplete)" in first_column(
        index_of(csv("Month,Site,Sales", rows), T1="Sales: amount"), measure="Sales", groups=["month"]
    )


def test_years_down_and_months_across_are_one_timeline():
    index = index_of("Year,Jan,Feb,Mar\n2030,1,2,4\n2031,8,16,32\nChange,7,14,28\n", T1="value: amount")

    assert first_column(index, measure="value", groups=["month"], period="last 4") == {
        **{"2030-03": 4, "2031-01": 8, "2031-02": 16, "2031-03": 32, "Total": 60}
    }


def test_a_year_a_month_and_a_day_in_three_columns_are_one_date():
    rows = [(2031, month, day, site, 10 * month + day) for month in (1, 2) for day in range(1, 29) for site in "AB"]

    assert total(index_of(csv("Year,Month,Day,Site,Beds", rows), T1="Beds: level"), "Beds") == 96


def test_the_lines_of_accounts_are_summed_over_time_but_never_with_each_other():
    lines = first_column(index_of(ACCOUNTS), measure="value", groups=["Line"], period="May to Jun")

    assert (lines["Total sales"], lines["Operating profit"], "Total" in lines) == (4_358, 862, False)


def test_a_rate_among_the_lines_is_not_summed_over_time():
    text = "Line,Jan,Feb,Mar\nSales,100,110,120\nStaff,7,8,9\nMargin,10%,11%,12%\n"
    index = index_of(text, T1="Line: apart, value: mixed")
    index.describe(described("T1: {columns: {Line: apart}, rows: {Sales: amount, Staff: level}}"))

    assert first_column(index, measure="value", groups=["Line"]) == {"Sales": 330, "Staff": 9, "Margin": None}


def test_budget_actual_and_variance_in_unknown_words_are_not_added():
    rows = [
        (team, word, figure)
        for team, plan, real in (("A", 1985, 1021), ("B", 1651, 1793), ("C", 1748, 1326), ("D", 1074, 1463))
        for word, figure in (("Soll", plan), ("Ist", real), ("Abw", real - plan))
    ]
    index = index_of(csv("Team,Art,Wert", rows), T1="Art: label, Wert: amount")

    assert first_column(index, measure="Wert", groups=["Art"]) == {"Soll": 6_458, "Ist": 5_603, "Abw": -855}


def test_amounts_in_two_currencies_are_not_added():
    index = index_of("Site,Currency,Sales\nQuay,USD,11\nHill,JPY,2300\nMill,USD,32\n", T1="Sales: amount")

    assert first_column(index, measure="Sales", groups=["Currency"]) == {"USD": 43, "JPY": 2300}


def test_sums_that_miss_the_total_of_the_file_are_withheld_until_the_user_settles_it():
    index = index_of("Site,Sales\nQuay,1103\nHill,2307\nWeb orders,705\nTotal,3410\n", T1="Sales: amount")
    with pytest.raises(QueryError, match=r"says 3,410 .* add up to 4,115"):
        ask(index, measure="Sales")

    index.describe(described("T1: {rows: {Web orders: ignore}}"))

    assert total(index, "Sales") == 3_410


def test_a_row_that_says_it_is_part_of_another_needs_no_settling():
    assert total(index_of("Site,Sales\nQuay,1103\nHill,2307\nof which web,705\nTotal,3410\n"), "Sales") == 3_410


def test_where_rounded_parts_miss_their_total_the_figure_of_the_file_stands():
    assert total(index_of("Site,Sales\nQuay,1103\nHill,2307\nMill,705\nTotal,4116\n"), "Sales") == 4_116


@pytest.mark.parametrize("after", ["Young,1800\nOld,2315\n", "Last year,3907\n"])
def test_rows_under_the_grand_total_are_not_added_to_it(after):
    index = index_of(f"Site,Sales\nQuay,1103\nHill,2307\nMill,705\nTotal,4115\n{after}", T1="Sales: amount")

    assert total(index, "Sales") == 4_115
    assert after.split(",")[0] in index.tables.get("T1").warnings[0]


def test_a_group_without_a_subtotal_is_added_to_one_that_has_it():
    text = "Region,Shop,Sales\nEast,A,1103\nEast,B,2307\nEast,C,705\nEast,Total,4115\nWest,D,500\n"

    assert total(index_of(text, T1="Sales: amount"), "Sales") == 4_615


@pytest.mark.parametrize(("role", "figure"), [("total", 60), ("part", 120)])
def test_a_row_that_may_be_a_total_by_chance_is_settled_by_the_description(role, figure):
    index = index_of("Site,Sales\nNorth,10\nSouth,20\nEast,30\nWest,60\n", T1="Sales: amount")
    with pytest.raises(QueryError, match='"West" may be the total'):
        ask(index, measure="Sales")

    index.describe(described(f"T1: {{rows: {{West: {role}}}}}"))

    assert total(index, "Sales") == figure


def test_half_a_year_of_sales_does_not_stand_beside_a_whole_year_of_budget():
    rows = [(month, site, 10, 9 if month < "2031-07" else "") for month in MONTHS for site in ("Quay", "Hill")]
    index = index_of(csv("Month,Site,Budget,Sales", rows), T1="Sales: amount")

    assert ask(index, measure="Sales", also=["Budget"])["Total"] == {"Sales": 108, "Budget": 120}


def test_a_budget_of_another_size_is_not_compared_whatever_a_description_says():
    rows = [(month, 5_000 + at, 100 + at) for at, month in enumerate(MONTHS)]
    index = index_of(csv("Month,Sales,Index", rows), T1="Sales: amount, Index: last year for Sales")

    assert "not compared" in index.warnings[0]
    assert not any("Index" in one.text for one in index.excerpts.values() if one.is_computed)


def test_the_rows_of_one_value_have_their_labels_and_no_total_of_the_others():
    table = index_of(
        "Region,Shop,Sales\nEast,A,1103\n,B,2307\n,Subtotal,3410\nWest,C,705\n,D,811\n,Subtotal,1516\nTotal,,4926\n"
    ).tables.get("T1")

    assert table.values_of("Region") == ["East", "West"]
    assert table.rows_of("Region", "west").rows == (
        ("West", "C", "705"),
        ("West", "D", "811"),
        ("West", "Subtotal", "1516"),
    )


def test_years_that_are_only_counted_stay_apart():
    index = index_of("Site,前々期,前期,当期\nQuay,1,2,4\nHill,8,16,32\n", T1="value: amount")

    assert first_column(index, measure="value", groups=["period"]) == {"前々期": 9, "前期": 18, "当期": 36, "Total": 63}


def test_two_sides_that_have_one_total_are_not_added():
    text = "Line,Amount\nCash,1103\nStock,2307\nTotal assets,3410\nLoans,2699\nEquity,711\nTotal funding,3410\n"
    lines = first_column(index_of(text, T1="Amount: amount"), measure="Amount", groups=["Line"])

    assert (lines["Total assets"], "Total" in lines) == (3_410, False)


def test_a_row_that_the_file_does_not_total_is_not_summed_over_time():
    text = "Line,Jan,Feb,Mar,Total\nReceipts,101,112,123,336\nPayments,71,82,93,246\nClosing cash,530,560,590,\n"
    lines = first_column(index_of(text, T1="Line: apart, value: amount"), measure="value", groups=["Line"])

    assert lines == {"Receipts": 336, "Payments": 246, "Closing cash": None}


def test_a_total_is_found_in_a_table_without_labels():
    assert total(index_of("Men,Women\n4115,5230\n1103,2011\n2307,1412\n705,1807\n"), "Men") == 4_115


def test_an_incomplete_month_is_named_in_japanese():
    days = [f"2031-{month}-{day:02}" for month, last in ((10, 31), (11, 10)) for day in range(1, last + 1)]
    result = index_of(csv("日付,売上", [(day, 100) for day in days]), T1="売上: amount").excerpts["T1a"].result

    assert result.in_language("ja").rows[1][0] == "2031年11月（1日〜10日のみ）"
