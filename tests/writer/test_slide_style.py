"""The figures of one slide are spelled together, and none says more or less than it should."""

from decimal import Decimal

from draftdeck.making.facts.index import Index
from draftdeck.making.sources import read_document
from draftdeck.making.writer.planned.spelling import SlideStyle
from draftdeck.text.spelling import Figure, HouseStyle


def test_a_figure_rounded_to_myriads_gets_no_decimal_from_its_neighbour():
    table = "区分,差（円）\n食品,305123\n化学,12345\n製紙,2261234\n"
    (excerpt,) = [
        one
        for one in Index([read_document(table.encode(), "差.csv")], lambda: None).excerpts.values()
        if not one.is_computed
    ]
    facts = [excerpt.stated.grid.fact(row, 1) for row in range(3)]

    style = SlideStyle("ja", facts)

    assert [style.cell(fact, is_signed=False) for fact in facts] == ["31", "1.2", "226"]


def test_two_rates_that_differ_are_not_spelled_alike():
    before, after, growth = (Figure(Decimal(value), "%") for value in ("29.7", "30.3", "52.4"))

    style = HouseStyle("ja", [before, after, growth])

    assert (style.text(before), style.text(after)) == ("29.7%", "30.3%")
