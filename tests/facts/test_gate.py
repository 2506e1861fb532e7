"""Random figures against the gate, and what facts, calculations and addresses promise."""

import json
import random

import pytest

from draftdeck.making.facts.addresses import address_json, read_address
from draftdeck.making.facts.calculations import CalculationError, calculate, constant
from draftdeck.making.facts.claims import Page
from draftdeck.making.facts.dossier import Dossier
from draftdeck.making.facts.fact_text import digits, spelled
from draftdeck.making.facts.index import Index
from draftdeck.making.facts.pages import PageChecker
from draftdeck.making.facts.resolution import resolve
from draftdeck.making.facts.tables import Query
from draftdeck.making.facts.whole import whole_excerpts
from draftdeck.making.sources import read_document
from tests.support.places import DATA, EXAMPLES

NAMES = [
    first + last
    for first in ("Ash", "Bel", "Cor", "Dun", "Elm", "Fen", "Gil", "Hol", "Ivy", "Kin")
    for last in ("ford", "ton", "wick", "by", "mouth")
]
MEASURES = ["Uptime", "Renewal", "Margin", "Occupancy"]


def index_of(text, name="source.md"):
    return Index([read_document(text.encode(), name)])


def gate_of(text, name="source.md"):
    return Dossier(whole_excerpts(index_of(text, name))).gate


def passes(checker, line):
    """As `check` has it, where a figure may also be worked out, and one that code cannot judge is not refused."""
    return all(match.is_open for one in checker.checked(Page(2, line)) for match in one.refused)


@pytest.fixture(scope="module")
def percentages():
    chance = random.Random(22)
    cells = {(name, measure): round(chance.uniform(10, 99), 1) for name in NAMES for measure in MEASURES}
    rows = [",".join([name, *(str(cells[name, measure]) for measure in MEASURES)]) for name in NAMES]
    header = ",".join(["Site", *(f"{measure} (%)" for measure in MEASURES)])
    return cells, PageChecker(gate_of("\n".join([header, *rows]), "sites.csv"))


@pytest.mark.parametrize("decimals", [0, 1])
@pytest.mark.parametrize(
    "line",
    ["It stands at {}%", "{measure} is {}%", "{name} is at {}%", "{measure} at {name} is {}%", "{name} rose {}%"],
)
def test_few_invented_percentages_pass_against_a_table_of_200(percentages, line, decimals):
    (cells, checker), chance, passed = percentages, random.Random(line), 0
    for _ in range(150):
        name, measure, value = chance.choice(NAMES), chance.choice(MEASURES), round(chance.uniform(10, 99), decimals)
        named = [cells[name, one] for one in ([measure] if "measure" in line else MEASURES)] if "name" in line else []
        if all(abs(value - true) > 0.5 * 10**-decimals for true in named):
            passed += passes(checker, line.format(f"{value:.{decimals}f}", name=name, measure=measure))

    assert passed < 0.02 * 150


@pytest.mark.parametrize("decimals", [0, 1])
def test_every_true_percentage_passes_with_its_labels(percentages, decimals):
    cells, checker = percentages
    lines = [f"{measure} at {name} is {value:.{decimals}f}%" for (name, measure), value in cells.items()]

    assert [line for line in lines if checker.gate.read(line)[0].fault] == []


@pytest.mark.parametrize("name", ["support-review-en.md", "factory-report-ja.md"])
def test_few_random_figures_pass_against_a_memo_and_its_own_all_do(name):
    index, chance = index_of((EXAMPLES / name).read_text(encoding="utf-8")), random.Random(name)
    gate = Dossier(whole_excerpts(index)).gate
    forms = ["{}%", "{}", "${}M", "{}万円", "{}名", "{} hours", "${}"]
    typed = [chance.choice(forms).format(chance.randrange(10, chance.choice([100, 1000]))) for _ in range(1000)]
    own = [excerpt.text for excerpt in index.excerpts.values() if excerpt.id.startswith("P")]

    assert sum(not gate.read(figure)[0].fault for figure in typed) < 20
    assert [match.fault for text in own for match in gate.read(text) if match.fault] == []


LINES = [json.loads(line) for line in (DATA / "gate_lines.jsonl").read_text(encoding="utf-8").splitlines()]


@pytest.mark.parametrize("case", LINES, ids=[case["true"][0][:30] for case in LINES])
def test_totals_counts_and_sayings_pass_as_a_writer_meets_the_gate_and_their_false_twins_do_not(case):
    gate = gate_of(case["source"])

    def is_refused(line):
        return any(
            one.fault or (one.fact and gate.objection(one.fact, line, one.start, one.end)) for one in gate.read(line)
        )

    assert [line for line in case["true"] if is_refused(line)] == []
    assert [line for line in case["false"] if not is_refused(line)] == []


@pytest.mark.parametrize(
    ("line", "passes"),
    [
        ("10月の売上は日用品が伸び、前月より57増えた", True),
        ("日用品も伸び、売上全体では57増えた", True),
        ("日用品が伸び、前月より57増えた", False),
        ("日用品は好調で、売上は前月より57増えた", False),
        ("日用品の売上は好調で、前月より57増えた", False),
        ("Soap grew and sales rose by 57", True),
        ("Soap grew, with sales up by 57", False),
        ("Soap grew and its sales rose by 57", False),
        ("Soap grew and rose by 57", False),
    ],
)
def test_a_total_that_is_referred_to_goes_without_saying_in_a_clause_with_its_own_subject(line, passes):
    header, rows = ("|Kind|Sales before|Sales now|", ("Soap", "Jam", "Total"))
    if not line.isascii():
        header, rows = "|分類|前の売上|今の売上|", ("日用品", "瓶詰", "合計")
    gate = gate_of(f"{header}\n|-|-|-|\n|{rows[0]}|700|737|\n|{rows[1]}|400|420|\n|{rows[2]}|1100|1157|")
    change = calculate("change", [gate.amounts.grids[0].fact(2, column) for column in (2, 1)])

    assert (not gate.objection(change, line, line.index("57"), line.index("57") + 2)) == passes


@pytest.mark.parametrize(
    ("label", "passes"), [("Monthly savings", True), ("月間削減見込み", True), ("Added cost", False), ("増減", False)]
)
def test_a_label_may_say_that_a_figure_is_a_fall(label, passes):
    dossier = Dossier(whole_excerpts(index_of("It costs $621. It would cost $411.")))
    fall = calculate("change", dossier.gate.amounts.in_prose[::-1])

    assert (not dossier.with_facts([fall]).gate.read("$210", labels=[label])[0].fault) == passes


SALES = """Costs fell 12% to $40 million. We ship 340 boxes a month.

| Region | 2024 ($M) | 2025 ($M) | Margin (%) |
|---|---|---|---|
| North | 48 | 55 | 31.5 |
| South | 36 | -3 | 28.0 |
"""


def test_a_fact_has_the_sign_unit_period_and_labels_of_its_place():
    passage, table = (excerpt.stated for excerpt in index_of(SALES).excerpts.values())
    loss = table.grid.fact(1, 2)

    assert [(fact.signed, fact.figure.unit) for fact in passage.amounts] == [(-12, "%"), (40e6, "$"), (340, "")]
    assert (loss.figure.value, loss.figure.unit, loss.period.year, loss.labels[0]) == (-3e6, "$", 2025, "South")
    assert (spelled(loss), spelled(loss, "ja"), digits(loss, decimals=2)) == ("−$3M", "−3百万ドル", "−3")


@pytest.mark.parametrize(
    ("name", "cells", "result"),
    [
        ("change", [(0, 2), (0, 1)], "+$7M"),
        ("change", [(1, 3), (0, 3)], "−3.5 points"),
        ("growth", [(0, 2), (0, 1)], "+14.6%"),
        ("share", [(1, 1), (0, 1)], "75%"),
        ("sum", [(0, 2), (1, 2)], "$52M"),
        ("product", [(0, 2), (0, 3)], "$17.3M"),
        ("ratio", [(0, 1), (1, 1)], "1.3×"),
        ("growth", [(1, 2), (1, 1)], None),
        ("sum", [(0, 2), (0, 3)], None),
        ("product", [(0, 1), (0, 2)], None),
        ("points", [(0, 2), (0, 1)], None),
    ],
)
def test_a_calculation_knows_its_unit_and_direction(name, cells, result):
    facts = [index_of(SALES).excerpts["T1"].stated.grid.fact(*cell) for cell in cells]
    if result:
        assert spelled(calculate(name, facts)) == result
    else:
        with pytest.raises(CalculationError, match="has no meaning"):
            calculate(name, facts)


def test_only_the_calendar_has_constants():
    boxes = index_of(SALES).excerpts["P1"].stated.amounts[2]

    assert spelled(calculate("product", [boxes, constant(12)])) == "4,080"
    with pytest.raises(CalculationError):
        constant(7777)


def test_an_address_holds_no_value_and_resolves_by_labels_in_next_months_file():
    passage, table = (excerpt.stated for excerpt in index_of(SALES).excerpts.values())
    facts = [
        passage.amounts[1],
        calculate("growth", [table.grid.fact(0, 2), table.grid.fact(0, 1)]),
        table.grid.fact(1, 3),
    ]
    stored = json.dumps([address_json(fact.address) for fact in facts[1:]])
    later = index_of(
        "A new opening. Costs fell 7% to $37.2 million.\n\n"
        "| Region | Margin (%) | 2025 ($K) | 2024 ($K) |\n|---|---|---|---|\n"
        "| West | 20 | 9,000 | 8,000 |\n| north | 30 | 60,000 | 48,000 |",
        "next.md",
    )
    found = [resolve(read_address(json.loads(json.dumps(address_json(fact.address)))), later) for fact in facts]

    assert not any(figure in stored for figure in ("48", "55", "14", "28"))
    assert "Costs" not in json.dumps(address_json(facts[0].address))
    assert [fact and spelled(fact) for fact in found] == ["$37.2M", "+25%", None]


@pytest.mark.parametrize(
    "damaged", [None, "T1", {"kind": "cell"}, {"kind": "calculated", "name": "sum", "operands": 3}]
)
def test_a_damaged_address_is_none(damaged):
    assert read_address(damaged) is None


def test_an_address_that_two_rows_fit_resolves_to_nothing():
    address = index_of(SALES).excerpts["T1"].stated.grid.fact(0, 1).address

    assert resolve(address, index_of(SALES + "| North | 50 | 51 | 30 |")) is None


def test_a_querys_cell_is_found_again_by_its_keys_a_month_later():
    def orders(months):
        rows = [
            f"2026-{month:02}-{day:02},{area},{month * (day + len(area))}"
            for month in months
            for day in (1, 15, 28)
            for area in ("East", "North")
        ]
        return index_of("\n".join(["Date,Area,Sales", *rows]), "orders.csv").presuming()

    query = Query("T1", groups=("Area",), measure="Sales", period="latest")
    grid = orders(range(1, 4)).run(query, "Q1").stated.grid
    fact = grid.fact([row[0] for row in grid.table.rows].index("East"), 1)
    later = resolve(read_address(json.loads(json.dumps(address_json(fact.address)))), orders(range(1, 5)))

    assert [(one.figure.value, one.period[:2], one.labels[0]) for one in (fact, later)] == [
        (3 * 56, (2026, 3), "East"),
        (4 * 56, (2026, 4), "East"),
    ]
    assert fact.name == "East, Area, Sales"
