import random
import re

from tests.support.tables import csv, index_of

MONTHS = [f"2031-{month:02}" for month in range(1, 9)]
SITES, GOODS = ("Quay", "Hill", "Mill"), ("Rope", "Canvas", "Twine")


def findings(header, figures, **tables):
    rows = [
        (month, site, goods, *figures(at, site, goods))
        for at, month in enumerate(MONTHS)
        for site in SITES
        for goods in GOODS
    ]
    return index_of(csv(f"Month,Site,Goods,{header}", rows), **tables)


def texts(index):
    return "\n".join(one.text for one in index.findings)


def test_a_gap_to_budget_is_traced_to_one_pair_and_each_figure_is_in_a_table_that_a_slide_can_cite():
    index = findings(
        "Sales,Budget", lambda _, *pair: (40 if pair == ("Hill", "Twine") else 100, 100), T1="Sales: amount"
    )
    first = index.findings[0]

    assert "6,720 against 7,200 (Budget), a gap of -480" in first.text
    assert "One pair stands out, Hill / Twine: 320 against 800" in first.text
    tables = " ".join(index.excerpts[name].text for name in first.ids)
    assert [figure for figure in re.findall(r"[-+]?\d[\d,.]*\d", first.text) if figure not in tables] == []


def test_a_total_that_rises_while_most_of_its_parts_fall_is_found():
    index = findings(
        "Sales", lambda at, site, _: [100 if at < 7 else 200 if site == "Mill" else 80], T1="Sales: amount"
    )

    assert "Much of that is in Mill: 600 against 300" in texts(index)
    assert "The total moved against most values of Site" in texts(index)


def test_a_rate_that_breaks_in_one_pair_is_found_and_noise_is_not():
    def faults(seed, broken):
        chance = random.Random(seed)

        def figures(at, *pair):
            return 2000, chance.binomialvariate(2000, 0.05 if pair == broken and at > 5 else 0.01)

        return texts(findings("Parcels,Faults", figures, T1="Parcels: amount, Faults: amount"))

    assert "Faults ÷ Parcels broke in Quay / Canvas alone" in faults(0, ("Quay", "Canvas"))
    assert not any("broke" in faults(seed, None) for seed in range(10))


def test_a_state_that_becomes_common_in_one_place_is_found_among_events():
    chance = random.Random(2)
    events = [
        (f"{month}-{day:02}", chance.choice(SITES)) for month in MONTHS for day in range(1, 29) for _ in range(12)
    ]
    rows = [
        (*one, "Late" if chance.random() < (0.4 if one[1] == "Hill" and one[0] > "2031-08" else 0.05) else "On time")
        for one in events
    ]

    assert "Late as a share of Records broke in Hill alone" in texts(
        index_of(csv("Date,Site,Status", [*rows, ("2031-08-31", "Quay", "On time")]))
    )


def test_a_rate_that_falls_while_it_rises_in_every_part_is_put_down_to_the_mix():
    def figures(at, _, goods):
        sales = 5000 if goods == "Rope" and at == 7 else 1000
        return sales, sales * ((10 if goods == "Rope" else 40) + (at == 7)) // 100

    assert "the other way in every Goods" in texts(
        findings("Sales,Profit", figures, T1="Sales: amount, Profit: amount")
    )


def test_a_change_in_mix_and_the_end_of_a_run_are_found():
    def sales(at, _, goods):
        return [(100 + 40 * at if goods == "Rope" else 100) - 60 * (at == 7)]

    found = texts(findings("Sales", sales, T1="Sales: amount"))

    assert "Rope as a share of Sales went from 33.3% in 2031-01 to 80% in 2031-08" in found
    assert "Sales turned in 2031-08" in found


def test_orders_that_are_never_added_to_cancelled_ones_still_have_their_story_and_budget():
    rows = [
        (f"{month}-{day:02}", SITES[day % 3], "Void" if day == 9 else "Billed", 10)
        for month in MONTHS
        for day in range(1, 29)
    ]
    budget = csv("Month,Plan", [(month, 300) for month in MONTHS])
    index = index_of(
        csv("Date,Site,Status,Sales", rows), budget, T1="Sales: amount, Status: apart", T2="Plan: budget for Sales"
    )

    assert "Billed, Sales, 2031-01 to 2031-08: 2,160 against 2,400" in texts(index)
