"""The figures of one slide are spelled together, and none says more or less than it should."""

from decimal import Decimal

import pytest

from draftdeck.making.facts.calculations import calculate
from draftdeck.making.facts.index import Index
from draftdeck.making.sources import read_document
from draftdeck.making.writer.planned.spelling import SlideStyle, is_restyled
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


def facts_of(prose, header="", *cells):
    rows = "".join(f"| {label} | {cell} |\n" for label, cell in zip("xyz", cells, strict=False))
    text = f"{prose}\n\n| Item | {header} |\n|---|---|\n{rows}" if cells else prose
    stated = [one.stated for one in Index([read_document(text.encode(), "source.md")]).own_excerpts.values()]
    return [
        fact
        for one in stated
        for fact in ([one.grid.fact(row, 1) for row in range(len(cells))] if one.grid else one.amounts)
    ]


@pytest.mark.parametrize(
    ("language", "has_prices", "prose", "spelled"),
    [
        ("ja", False, "時給2,300円、月621,000円", "2,300円|621,000円"),
        ("ja", False, "月68,000円、予算180万円", "6.8万円|180万円"),
        ("ja", False, "単価2,300円、予算180万円", "2,300円|180万円"),
        ("ja", False, "1.2兆円、3,400億円", "1.2兆円|3,400億円"),
        ("ja", False, "約2万円", "2万円"),
        ("ja", True, "5万円、68,000円", "5万円|6.8万円"),
        ("en", False, "It is $12K", "$12K"),
        ("ja", True, "売上3億円、月額128,192円", "3億円|128,192円"),
        ("en", True, "We save $2M, at $128,192 a year", "$2M|$128,192"),
        ("ja", False, "前年比-3%、△2.5ポイント", "▲3%|▲2.5ポイント"),
        ("ja", True, "幅80cm以上、通路は95センチ、毎時900m2、売場は1,800平米", "80cm|95cm|900㎡|1,800㎡"),
        ("ja", True, "幅80センチ以上、通路は95cm", "80センチ|95センチ"),
        ("en", False, "It is 80cm by 95 centimetres", "80 cm|95 cm"),
    ],
)
def test_the_figures_of_sentences_are_spelled_alike_and_neither_padded_nor_as_a_price_rounded(
    language, has_prices, prose, spelled
):
    facts = facts_of(prose)
    style = SlideStyle(language, facts, has_prices=has_prices)

    assert "|".join(style.text(fact, is_signed=True) for fact in facts if is_restyled(fact)) == spelled


@pytest.mark.parametrize(
    ("header", "given", "heading", "cells"),
    [
        ("売上（億円）", ["1.9", "0.24", "2"], "売上（億円）", ["1.9", "0.24", "2"]),
        ("売上（円）", ["561234", "85432", "8500"], "売上（円）", ["561,234", "85,432", "8,500"]),
        ("Sales ($)", ["19614", "13701"], "Sales ($K)", ["19.6", "13.7"]),
        ("Sales ($K)", ["12", "45", "80"], "Sales ($K)", ["12", "45", "80"]),
    ],
)
def test_a_column_has_one_scale_on_which_no_cell_is_padded(header, given, heading, cells):
    facts = facts_of("", header, *given)
    style = SlideStyle("en" if header.isascii() else "ja", facts)

    assert style.heading(header[:2] if not header.isascii() else "Sales", facts[0]) == heading
    assert [style.cell(fact, is_signed=False) for fact in facts] == cells


@pytest.mark.parametrize(("rate", "spelled"), [("32.4312", "32.4%"), ("0.6812", "0.7%"), ("1.25", "1.25%")])
@pytest.mark.parametrize(
    ("prose", "others"), [("", []), ("値上げは12%とする。", []), ("", ["30.0213"]), ("", ["4.4125", "152"])]
)
def test_a_rate_is_the_same_on_every_slide(rate, spelled, prose, others):
    facts = facts_of(prose, "率（%）", *others, rate)

    assert SlideStyle("ja", facts).text(facts[-1], is_signed=True) == spelled


def test_a_sentence_has_no_idle_decimal_unless_the_same_measure_needs_one():
    [share], margins = facts_of("", "構成比（%）", "64.9812"), facts_of("", "粗利率（%）", "30.0213", "32.4312")
    style = SlideStyle("ja", [share, *margins])

    assert [style.text(fact, is_signed=False) for fact in (share, *margins)] == ["65%", "30.0%", "32.4%"]


def test_our_growth_or_share_is_whole_from_ten_per_cent_but_a_column_has_one_precision():
    old, fallen, risen = facts_of("", "売上（万円）", "2832", "669", "3033")
    fall, rise, share = (
        calculate("growth", [fallen, old]),
        calculate("growth", [risen, old]),
        calculate("share", [fallen, old]),
    )
    style = SlideStyle("ja", [fall, rise, share])

    assert [style.text(fact, is_signed=True) for fact in (fall, rise, share)] == ["▲76%", "+7.1%", "24%"]
    assert [style.cell(fact, is_signed=False) for fact in (fall, rise, share)] == ["▲76.4%", "7.1%", "24%"]


@pytest.mark.parametrize(
    ("prose", "header", "given", "cells"),
    [
        ("上期は86万個だった。", "生産（千個）", ["132", "128", "165"], ["13.2", "12.8", "16.5"]),
        ("売上は5,643万円だった。", "単価（円）", ["128412", "110020", "101950"], ["12.8", "11.0", "10.2"]),
    ],
)
def test_a_column_keeps_three_digits_beside_a_rounder_figure(prose, header, given, cells):
    facts = facts_of(prose, header, *given)

    assert [SlideStyle("ja", facts).cell(fact, is_signed=False) for fact in facts[1:]] == cells


def test_two_rates_that_differ_are_not_spelled_alike():
    before, after, growth = (Figure(Decimal(value), "%") for value in ("29.7", "30.3", "52.4"))

    style = HouseStyle("ja", [before, after, growth])

    assert (style.text(before), style.text(after)) == ("29.7%", "30.3%")
