"""However a table is dressed up with totals, ordered and laid out, it sums as its tidy original does."""

import random
from collections import Counter
from itertools import groupby

import pytest

from draftdeck.making.facts.index import Index
from draftdeck.making.facts.tables import Description, QueryError, Role
from draftdeck.making.sources import Document, Place, SourceTable
from tests.support.tables import first_column

REGIONS = ["Aster", "Birch", "Cedar", "Dune", "Elm", "Fern"]
MONTHS = ["2031-01", "2031-02", "2031-03", "2031-04"]
SUBTOTALS = [("{} total", ""), ("{}", "Subtotal"), ("{}", "-"), ("{} 集計", ""), ("{}", "{} area")]
WHOLES = [("Total", ""), ("合計", "-"), ("All regions", ""), ("Kingdom", "")]


def original(chance, sizes):
    """Each shop's sales by month."""
    regions = REGIONS[: chance.randint(2, 6)]
    shops = [(region, f"{region[0]}{name} shop") for region in regions for name in "aeiou"[: chance.randint(2, 5)]]
    months = MONTHS[: chance.choice([1, 3, 4])]
    return {shop: {month: chance.randint(*sizes) for month in months} for shop in shops}


def with_totals(chance, sales):
    def total(lines):
        return dict(sum((Counter(own) for _, own in lines), Counter()))

    subtotal, is_above, lines = chance.choice([None, *SUBTOTALS]), chance.random() < 0.5, []
    for region, own in groupby(sales.items(), lambda line: line[0][0]):
        shops = list(own)
        chance.shuffle(shops)
        added = [(tuple(one.format(region) for one in subtotal), total(shops))] if subtotal else []
        lines += [*added, *shops] if is_above else [*shops, *added]
    if whole := chance.choice([None, *WHOLES]):
        lines.insert(chance.choice([0, len(lines)]), (whole, total(list(sales.items()))))
    return lines, subtotal in SUBTOTALS[:4] and whole != WHOLES[3]


def dressed(chance, sales):
    lines, is_marked = with_totals(chance, sales)
    months, layout = list(lines[0][1]), chance.choice(["across", "by month", "by shop", "shuffled"])
    if layout == "across" or len(months) == 1:
        has_total = len(months) > 1 and chance.random() < 0.5
        header = ["Region", "Shop", *(months if len(months) > 1 else ["Sales"]), *(["Total"] if has_total else [])]
        rows = [[*labels, *own.values(), *([sum(own.values())] if has_total else [])] for labels, own in lines]
        if chance.random() < 0.4 and all(row[1] for row in rows):
            rows = [[row[0] if not at or row[0] != rows[at - 1][0] else "", *row[1:]] for at, row in enumerate(rows)]
        return header, rows
    rows = [[month, *labels, own[month]] for labels, own in lines for month in months]
    if layout == "by month":
        rows.sort(key=lambda row: row[0])
    elif layout == "shuffled" and is_marked:
        chance.shuffle(rows)
    return ["Month", "Region", "Shop", "Sales"], rows


def sums(seed, sizes):
    """Returns what we give and what is true, by region."""
    chance = random.Random(seed)
    sales = original(chance, sizes)
    header, rows = dressed(chance, sales)
    table = SourceTable(Place("shops.xlsx"), tuple(header), tuple(tuple(map(str, row)) for row in rows))
    index = Index([Document("shops.xlsx", "", (table,))])
    name = "Sales" if "Sales" in header else "value"
    index.describe({"T1": Description(columns={name: Role("amount")})})
    true = Counter()
    for (region, _), own in sales.items():
        true.update(dict.fromkeys([region, "Total"], sum(own.values())))
    try:
        return first_column(index, measure=name, groups=["Region"]), dict(true)
    except QueryError:
        return {}, dict(true)


@pytest.mark.parametrize("seeds", [range(start, start + 100) for start in (0, 100, 200)], ids=str)
def test_a_table_with_random_totals_orders_and_layouts_sums_as_its_original(seeds):
    for seed in seeds:
        given, true = sums(seed, (1_000, 99_999))
        assert given == true, seed


def test_where_small_figures_make_totals_hard_to_tell_a_sum_is_right_or_withheld():
    given_in_all = 0
    for seed in range(200):
        given, true = sums(seed, (5, 99))
        assert all(figure in (None, true.get(label)) for label, figure in given.items()), seed
        given_in_all += given == true
    assert given_in_all > 170
