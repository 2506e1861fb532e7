"""`check` passes the decks that we make, in either form, and still refuses a figure that is changed in them."""

import pytest

from draftdeck.deck import DataLink, Deck, Slide, to_markdown
from draftdeck.making.facts.addresses import address_json
from draftdeck.making.facts.index import Index
from draftdeck.making.sources import read_document
from draftdeck.pipeline import Brief, Upload, check_deck, make_deck, read_sources, render_text
from tests.support.planned import planned_model
from tests.support.recorded import BRIEF, recorded_model

REPORT = Upload(
    "report.md",
    b"""# Annual report

## Pumps
Sales were $84,051 thousand and operating profit was $3,626 thousand.

## Valves
Sales were $189,409 thousand and operating profit was $12,496 thousand.

## Cash
Cash fell by $22,920 thousand, and stood at $25,730 thousand.

## Operations
Operations brought in $18,952 thousand.

## Investment
Investment came to -$23,488 thousand, and financing to -$18,327 thousand.
""",
)
STORYLINE = {
    "title": "Annual report",
    "slides": [
        {"title": "Valves earn the higher margin", "visual": "column", "evidence": "P1-P2"},
        {"title": "Investment drained cash", "visual": "waterfall", "evidence": "P3-P5"},
    ],
}
SLIDES = {
    2: {
        "header": ["Segment", "Margin"],
        "rows": [
            ["Pumps", "{share($3,626 thousand, $84,051 thousand)}"],
            ["Valves", "{share($12,496 thousand, $189,409 thousand)}"],
        ],
        "text": [],
    },
    3: {
        "header": ["Item", "Balance"],
        "rows": [
            ["Opening", "{sum($25,730 thousand, $22,920 thousand)}"],
            ["Operations", "$18,952 thousand"],
            ["Investment", "-$23,488 thousand"],
            ["Financing", "-$18,327 thousand"],
            ["Closing", "$25,730 thousand"],
        ],
        "text": [],
    },
}


def refused(name, data, sources=(), documents=None):
    audit = check_deck(Upload(name, data), sources, documents=documents)
    assert audit.warnings == ()
    return [claim.text for claim in audit.claims if claim.verdict == "unsupported" or "could not" in claim.reason]


@pytest.fixture(scope="module")
def documents():
    return read_sources(BRIEF)


@pytest.fixture(scope="module")
def monthly(documents):
    return make_deck(BRIEF, recorded_model(), documents=documents)


@pytest.fixture(scope="module")
def annual():
    return make_deck(Brief([REPORT], slides=3), planned_model({"subtitle": "", "sources": []} | STORYLINE, SLIDES))


def test_the_recorded_deck_passes_in_both_forms(monthly, documents):
    assert refused("deck.pptx", monthly.pptx, documents=documents) == []
    assert refused("deck.md", monthly.markdown.encode(), documents=documents) == []


def test_its_links_vouch_for_no_changed_figure(monthly, documents):
    changed = monthly.markdown.replace("予算比▲857万円\n", "予算比+857万円\n").replace("▲2,163 |", "▲2,136 |")

    found = " ".join(refused("deck.pptx", render_text(changed).pptx, documents=documents))

    assert "+857万円" in found
    assert "2136" in found.replace(",", "")


def test_margins_from_alike_sentences_and_a_bridge_from_a_worked_out_balance_pass(annual):
    assert annual.warnings == ()
    assert all(text in annual.markdown for text in ("4.3%", "6.6%", "| Opening |", "| Other |"))
    assert refused("deck.pptx", annual.pptx, [REPORT]) == []
    assert refused("deck.md", annual.markdown.encode(), [REPORT]) == []


@pytest.mark.parametrize("name", ["deck.pptx", "deck.md"])
def test_a_margin_under_another_segments_name_is_refused(annual, name):
    swapped = (
        annual.markdown.replace("| Pumps |", "| @ |").replace("| Valves |", "| Pumps |").replace("| @ |", "| Valves |")
    )

    found = " ".join(refused(name, swapped.encode() if name == "deck.md" else render_text(swapped).pptx, [REPORT]))

    assert "4.3%" in found
    assert "6.6%" in found


@pytest.mark.parametrize(
    ("line", "holds"),
    [("7か月とも未達", True), ("All 7 months missed", True), ("6か月とも未達", False), ("納期は7か月", False)],
)
def test_all_the_months_are_those_of_one_table(line, holds):
    def table(name, months):
        rows = "".join(f"2026-{month:02},{500 + 13 * month}\n" for month in range(1, months + 1))
        return Upload(f"{name}.csv", f"Month,{name}\n{rows}".encode())

    found = refused("deck.md", f"## {line}\n".encode(), [table("Sales", 7), table("Budget", 12)])

    assert found == ([] if holds else [line])


def test_a_rounded_figure_among_many_of_its_size_is_found_by_its_link():
    notes = "".join(
        f"Depot {name} spent ${21_040 + 530 * at:,} thousand.\n\n" for at, name in enumerate("ABCDEFGHIJKLMNOPQRST")
    )
    source = Upload("report.md", f"# Report\n\nCash stood at $25,730 thousand.\n\n{notes}".encode())
    index = Index([read_document(source.data, source.name)], lambda: None)
    [cash] = [fact for one in index.excerpts.values() for fact in one.stated.amounts if "Cash" in fact.meaning]

    def rendered(*links):
        slide = Slide(title="Liquidity is $25.7M", links=list(links))
        return render_text(to_markdown(Deck(title="Review", slides=[slide]))).pptx

    assert refused("deck.pptx", rendered(), [source]) == ["Liquidity is $25.7M"]
    assert refused("deck.pptx", rendered(DataLink.to(address_json(cash.address), figure="$25.7M")), [source]) == []
