"""The planned writer on a small model, for which our code cites, chooses the charts and reviews."""

import json

from draftdeck.deck import Chart, parse_deck
from draftdeck.making.writer.quick.checks import Evidence
from draftdeck.network.grammar import compact_grammar
from draftdeck.pipeline import Brief, Model, Reply, Upload, make_deck
from tests.support.planned import slide_number

MEMO = Upload(
    "library.md",
    b"""# Library review

We ask the council for a van, which costs $40,000 a year.

## Loans
The branches lent 9,300 books in the spring. Evening opening drew more students.

| Month | Loans |
|---|---|
| March | 2,900 |
| April | 3,100 |
| May | 3,300 |

## Readers
Children make up 45% of readers, students 30% and pensioners 25%. Pensioners travel about 20 minutes.
""",
)
STORYLINE = {
    "title": "Library review",
    "subtitle": "For the council",
    "sections": {
        "Introduction": {"conclusion": "We ask the council for a van", "visual": "kpi"},
        "Loans": {"conclusion": "The branches lent 9,300 books in the spring", "visual": "column"},
        "Readers": {"conclusion": "Loyalty has never been stronger among happy patrons", "visual": "bar"},
    },
}
SLIDES = {
    2: {
        "tiles": [{"figure": "$40,000", "label": "A van, each year"}, {"figure": "$40,000", "label": "Cost a year"}],
        "text": [
            "The van costs $40,000 a year.",
            "This investment delivers lasting savings and happier communities.",
        ],
    },
    3: {"columns": ["a"], "text": ["The branches lent 3,300 books in the spring."]},
    4: {"text": ["Pensioners travel under 20 minutes", "Pensioners travel about 20 minutes"]},
}


def made():
    requests = []

    def ask(request):
        requests.append(request)
        return Reply(json.dumps(SLIDES.get(slide_number(request), STORYLINE)))

    model = Model(ask, 8192, writer="quick")
    return make_deck(Brief([MEMO], slides=4, writer="planned"), model), requests


def test_each_slide_finds_its_section_and_shows_the_chart_that_is_there():
    outcome, _ = made()

    slides = parse_deck(outcome.markdown, "deck").deck.slides
    charts = [block for slide in slides for block in slide.blocks if isinstance(block, Chart)]
    assert [(chart.kind, chart.rows) for chart in charts] == [
        ("column", [["March", "2,900"], ["April", "3,100"], ["May", "3,300"]]),
        ("bar", [["Children", "45%"], ["Students", "30%"], ["Pensioners", "25%"]]),
    ]
    assert outcome.fallback_slides == 0


def test_a_line_that_the_source_does_not_say_is_left_out_with_no_call_to_review_it():
    outcome, requests = made()

    assert "lasting savings" not in outcome.markdown
    assert "The van costs $40,000 a year." in outcome.markdown
    assert any("lasting savings" in warning for warning in outcome.warnings)
    assert not outcome.deck.slides[1].lead
    assert {request.purpose for request in requests} == {"storyline", "slide"}


def test_its_grammars_name_every_value_and_offer_no_optional_mark_or_empty_text():
    _, requests = made()

    for request in requests:
        schema = json.dumps(request.schema)
        assert compact_grammar(request.schema)
        assert not any(word in schema for word in ("prefixItems", '"target"', '"highlight"', '{"type": "string"}'))


def test_a_key_figure_can_only_be_one_that_its_section_states():
    summary = next(request for request in made()[1] if "tiles" in request.schema["properties"])

    assert summary.schema["properties"]["tiles"]["items"]["properties"]["figure"]["enum"] == ["$40,000"]


def test_a_figure_is_shown_once_and_a_refused_title_gives_way_to_the_sections_heading():
    summary, _, readers = made()[0].deck.slides

    assert len(summary.blocks[0].entries) == 1
    assert (readers.title, readers.lead) == ("Readers", "Pensioners travel about 20 minutes")


def test_a_span_of_time_is_not_given_to_what_has_another_in_the_source():
    evidence = Evidence(["The shelves take 4 months to build.", "The payback period is 3 years."], "", "en")

    assert list(evidence.faults("The payback period is 4 months"))
    assert not list(evidence.faults("The payback period is 3 years"))


def test_an_option_loses_only_the_detail_that_is_refused():
    memo = b"# Vans\n\n## Options\nLeasing costs $9,000 a year. Buying costs $30,000. Upkeep is $2,000 a year."
    options = [["Leasing", ["Costs $9,000 a year"]], ["Buying", ["Costs $30,000 a year", "Upkeep is $2,000 a year"]]]
    plan = {"title": "Vans", "subtitle": "", "sections": {"Options": ["Leasing costs $9,000 a year", "compare"]}}
    model = Model(
        lambda request: Reply(json.dumps({"items": options} if slide_number(request) else plan)), writer="quick"
    )
    outcome = make_deck(Brief([Upload("vans.md", memo)], slides=2, writer="planned"), model)

    assert [one.details for one in outcome.deck.slides[0].blocks[0].entries] == [
        ["Costs $9,000 a year"],
        ["Upkeep is $2,000 a year"],
    ]
    assert any("$30,000" in warning for warning in outcome.warnings)


def test_a_lone_sentence_shows_its_figure_and_a_refused_label_gives_way_to_its_words():
    memo = b"# Vans\n\n## Cost\nWe ask for a van, at $30,000 in the first year."
    plan = {"title": "Vans", "subtitle": "", "sections": {"Cost": ["We ask for a van", "points"]}}
    slide = {"tiles": [{"figure": "$30,000", "label": "Annual cost"}], "text": []}
    model = Model(lambda request: Reply(json.dumps(slide if slide_number(request) else plan)), writer="quick")
    outcome = make_deck(Brief([Upload("vans.md", memo)], slides=2, writer="planned"), model)

    [tile] = outcome.deck.slides[0].blocks[0].entries
    assert "in the first year" in tile.details[0]
    assert any("Annual cost" in warning for warning in outcome.warnings)
