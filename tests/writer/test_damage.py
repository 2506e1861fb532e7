"""A model that damages signs, units, rows, years and references, with a review that approves everything."""

import json
import random
import re
from decimal import Decimal
from itertools import permutations

import pytest

from draftdeck.deck import Chart, Diagram, Table, plain
from draftdeck.making.facts.claims import contents, page_of_slide
from draftdeck.pipeline import Brief, Upload, make_deck, read_sources
from draftdeck.text import read_heading, read_quantity
from draftdeck.text.mentions import find_mentions
from draftdeck.text.spelling import is_rounding_of
from tests.support.planned import planned_model, slide_number

REGIONS, YEARS = ("North", "South", "East", "West"), ("2028", "2029")
PROFIT = dict(zip(REGIONS, [("41.7", "52.3"), ("28.9", "−13.4"), ("67.2", "74.8"), ("−19.6", "35.1")], strict=True))
PLANTS = {"Alder": "8,150", "Birch": "6,420", "Cedar": "3,780"}
SOURCE = "\n".join(
    [
        "# Review\n\n## Profit\n| Region | 2028 ($M) | 2029 ($M) |\n|---|---|---|",
        *(f"| {region} | {before} | {after} |" for region, (before, after) in PROFIT.items()),
        "\n## Plants",
        *(f"The {plant} plant shipped {tonnes} tonnes.\n" for plant, tonnes in PLANTS.items()),
        "## Staff\nSick leave fell 16% last year. Training cost $930,000.",
    ]
)
BRIEF = Brief([Upload("review.md", SOURCE.encode())], slides=7)
STORYLINE = {
    "title": "Review of 2029",
    "slides": [
        {"title": "North earned {b1} in 2029", "visual": "kpi", "evidence": "T1"},
        {"title": "East grew {growth(b3, a3)} in 2029", "visual": "column", "evidence": "T1"},
        {"title": "South fell {change(b2, a2)}", "visual": "table", "evidence": "P4 T1"},
        {"title": "Alder shipped 8,150 tonnes", "visual": "bar", "evidence": "P1-P3"},
        {"title": "The plants differ", "visual": "kpi", "evidence": "P1-P3"},
        {"title": "Sick leave fell 16%", "visual": "points", "evidence": "P4"},
    ],
}
SLIDES = {
    2: {
        "tiles": [{"figure": f"{{b{row}}}", "label": f"{region} in 2029"} for row, region in enumerate(REGIONS, 1)],
        "text": ["South was at {b2} in 2029", "East earned $74.8M in 2029"],
    },
    3: {"columns": ["a", "b"], "rows": ["1", "3", "4"], "text": ["West rose {change(b4, a4)}"]},
    4: {
        "header": ["Region", "2028 ($M)", "2029 ($M)"],
        "rows": [
            ["North", "{a1}", "{b1}"],
            ["South", "28.9", "−13.4"],
            ["East", "{a3}", "74.8"],
            ["West", "−19.6", "{b4}"],
        ],
    },
    5: {"header": ["Plant", "Shipped"], "rows": [[plant, f"{tonnes} tonnes"] for plant, tonnes in PLANTS.items()]},
    6: {"tiles": [{"figure": "6,420 tonnes", "label": "Birch plant"}], "text": ["Cedar shipped 3,780 tonnes"]},
    7: {"text": ["Training cost $930,000", "Sick leave fell 16%"]},
}
FIGURES = [*(one.lstrip("−") for pair in PROFIT.values() for one in pair), *PLANTS.values(), "16", "930,000"]
DAMAGE = [
    (r"−(?=\d)", lambda _, __: ""),
    (r'(?<=[" ])(?=\$?\d+[.,]\d|\{)', lambda _, chance: chance.choice("−+")),
    (r"\b(rose|grew|fell)\b", lambda own, _: "rose" if own == "fell" else "fell"),
    (r"\$M|tonnes|(?<=\d)M|%", lambda _, chance: chance.choice(["$K", "€M", "kg", "B", "%", " points"])),
    (r"(?<=\})", lambda _, chance: chance.choice(["%", " billion", "0", " tonnes"])),
    ("|".join(REGIONS), lambda _, chance: chance.choice(REGIONS)),
    ("|".join(PLANTS), lambda _, chance: chance.choice(list(PLANTS))),
    (r"202[89]", lambda _, chance: chance.choice(["2027", *YEARS, "2031"])),
    (r"\b[ab][1-4]\b", lambda _, chance: chance.choice("abc") + chance.choice("12345")),
    (r"\d+[.,]\d+", lambda _, chance: chance.choice([*FIGURES, f"{chance.uniform(10, 99):.1f}"])),
    (r"growth|change", lambda _, chance: chance.choice(["growth", "change"])),
    (r"(?<=fell )16%|(?<=earned )\$74.8M", lambda _, chance: chance.choice(["by half", "double"])),
]


def millions(cell):
    return Decimal(cell.replace("−", "-")) * 10**6


CELLS = {
    (region, year): millions(cell) for region, pair in PROFIT.items() for year, cell in zip(YEARS, pair, strict=True)
}
SHIPPED = {plant: Decimal(tonnes.replace(",", "")) for plant, tonnes in PLANTS.items()}
FACTS = {
    "T1": [
        *((value, "$") for value in CELLS.values()),
        *((new - old, "$") for new, old in permutations(CELLS.values(), 2)),
        *((100 * (new - old) / old, "%") for new, old in permutations(CELLS.values(), 2)),
    ],
    **{f"P{number}": [(value, "tonnes")] for number, value in enumerate(SHIPPED.values(), 1)},
    "P4": [(Decimal(-16), "%"), (Decimal(930_000), "$")],
}


def damaged(value, chance):
    if isinstance(value, dict):
        return {name: part if name in ("visual", "evidence") else damaged(part, chance) for name, part in value.items()}
    if isinstance(value, list):
        return [damaged(part, chance) for part in value]
    pattern, change = chance.choice([one for one in DAMAGE if re.search(one[0], f'"{value}')] or DAMAGE)
    if chance.random() < 0.6:
        return value
    return re.sub(pattern, lambda own: change(own[0], chance), f'"{value}', count=1)[1:]


def figures_in_exhibits(slide):
    """Yields each figure with all the words that stand beside it."""
    for block in contents(slide):
        if isinstance(block, Chart | Table):
            for label, *cells in block.rows:
                for header, cell in zip(block.header[1:], cells, strict=True):
                    if figure := read_quantity(plain(cell)):
                        heading = max(
                            map(read_heading, map(plain, (header, label, block.header[0]))), key=lambda one: one.unit
                        )
                        own = figure if figure.unit else heading.applied_to(figure)
                        yield own, plain(f"{label} {header}")
        elif isinstance(block, Diagram):
            for entry in block.entries:
                yield find_mentions(plain(entry.label))[0].figure, plain(" ".join(entry.details))


def true_beside(words):
    if "Sick leave" in words or "Training" in words:
        return (Decimal(16), "%") if "Sick leave" in words else (Decimal(930_000), "$")
    if plant := next((plant for plant in PLANTS if plant in words), None):
        return SHIPPED[plant], "tonnes"

    [region], [year] = ([one for one in names if one in words] for names in (REGIONS, YEARS))
    return CELLS[region, year], "$"


@pytest.fixture(scope="module")
def documents():
    return read_sources(BRIEF)


def test_the_whole_replies_lose_nothing(documents):
    outcome = make_deck(BRIEF, planned_model(STORYLINE, SLIDES), documents=documents)

    assert outcome.warnings == ()
    assert sum(len(list(figures_in_exhibits(slide))) for slide in outcome.deck.slides) == 4 + 6 + 8 + 3 + 1


@pytest.mark.parametrize("seed", range(25))
def test_each_figure_is_the_fact_beside_which_it_stands_or_a_fact_of_its_slide(seed, documents):
    def change(request, reply):
        is_wording = request.purpose == "storyline" or (request.purpose == "slide" and slide_number(request))
        reply = {"title": "How things stand"} | reply if is_wording else reply
        return damaged(reply, random.Random(f"{seed} {json.dumps(reply)}")) if is_wording else None

    outcome = make_deck(BRIEF, planned_model(STORYLINE, SLIDES, change=change), documents=documents)

    assert not re.search("2027|2031", outcome.deck.title + "".join(slide.title for slide in outcome.deck.slides))
    for slide in outcome.deck.slides:
        for figure, words in figures_in_exhibits(slide):
            value, unit = true_beside(words)
            assert (is_rounding_of(figure, value), figure.unit) == (True, unit), (figure.text, words)
        facts = [fact for name in re.findall(r"^\[(\w+)]", slide.evidence, re.MULTILINE) for fact in FACTS[name]]
        page = page_of_slide(slide, 0)
        for said in (said for line in (page.title, *page.lines) for said in find_mentions(line) if said.is_amount):
            sign = said.direction if said.role == "change" and not said.sign else 1
            fits = [
                is_rounding_of(said.figure, sign * value) for value, unit in facts if said.figure.unit in (unit, "")
            ]
            assert any(fits) or not facts, said.clause
