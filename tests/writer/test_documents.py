import random
import threading
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from draftdeck.deck import parse_deck, plain
from draftdeck.errors import CancelledError, DraftDeckError
from draftdeck.pipeline import Brief, Control, Design, ModelError, Reply, Upload, make_deck
from draftdeck.text.measures import estimate_tokens
from tests.support.places import EXAMPLES, SHARED, needs_shared
from tests.support.reopening import charts, slide_texts
from tests.support.scripted import scripted_model

MEMO = Upload("memo.md", (EXAMPLES / "support-review-en.md").read_bytes())
REPORT = Upload("報告.md", (EXAMPLES / "factory-report-ja.md").read_bytes())


def about(word, request):
    return word in request.messages[-1].content


def test_a_memo_becomes_a_deck_with_its_table_charted_by_reference():
    requests = []
    outcome = make_deck(Brief([MEMO], slides=8), scripted_model(requests=requests))

    assert (outcome.slides, outcome.model_slides, outcome.fallback_slides, outcome.warnings) == (8, 5, 0, ())
    assert charts(outcome.pptx)[0] == {
        "Tickets": [14900, 15800, 17500],
        "Solved on first contact": [9830, 10110, 10680],
    }
    assert not any(about("14,900", request) or about("31 October", request) for request in requests)
    assert "Approve the budget by 31 October" in slide_texts(outcome.pptx)[-1]
    assert "memo.md, The pilot" in outcome.deck.slides[3].evidence
    assert parse_deck(outcome.markdown).deck == outcome.deck


@pytest.mark.parametrize("source", [MEMO, REPORT], ids=["en", "ja"])
@pytest.mark.parametrize("slides", [2, 3, 5, 7, 8])
def test_the_slide_count_is_honoured_and_the_end_is_reached(source, slides):
    outcome = make_deck(Brief([source], slides=slides), scripted_model(context_tokens=32_000))

    assert len(slide_texts(outcome.pptx)) == slides
    assert ("31 October" if source is MEMO else "3月末") in outcome.deck.slides[-1].evidence


@needs_shared
def test_the_slide_count_holds_in_every_template():
    for template in (SHARED / "inputs" / "templates").glob("*.p[po]tx"):
        outcome = make_deck(Brief([REPORT], slides=6), scripted_model(), Design(template.read_bytes()))
        assert outcome.slides == 6, template.name


def test_a_source_too_thin_for_the_count_is_not_padded():
    outcome = make_deck(Brief([Upload("a.txt", b"The lease ends in May.")], slides=9), scripted_model())

    assert outcome.slides == 2
    assert "material for 2 slides, not 9" in outcome.warnings[0]


def written(word, points, requests=None):
    """The deck of a model that writes these points for the passage that has the word."""
    model = scripted_model(lambda asked, answer: answer | {"points": points} if about(word, asked) else None, requests)
    return make_deck(Brief([MEMO], slides=8), model)


SOUND = ["Closed 64% without an agent", "Satisfaction: 4.5", "Two problems, such as a rule given eleven times"]


@pytest.mark.parametrize("first", ["Closed 97% without an agent", "Closed them without an agent"])
def test_a_point_that_changes_or_drops_a_figure_gives_way_to_its_sentence_and_the_others_stay(first):
    requests = []

    outcome = written("Osaka", [first, *SOUND[1:]], requests)

    text = slide_texts(outcome.pptx)[4]
    assert sum(about("Osaka", request) for request in requests) == 1
    assert ("closed 64% of them" in text, SOUND[2] in text, first in outcome.markdown) == (True, True, False)
    assert (outcome.model_slides, outcome.fallback_slides) == (5, 0)
    assert outcome.warnings[0].startswith("Slide 5: has 1 of its points in the source's words")


def test_a_slide_of_mostly_refused_points_is_the_sources_own():
    outcome = written("Osaka", ["Closed 97% without an agent", "Satisfaction: 3.9", SOUND[2]])

    assert (outcome.model_slides, outcome.fallback_slides) == (4, 1)
    assert outcome.warnings[0].startswith("Slide 5: uses the source's own words")


def test_padding_is_dropped_and_costs_no_sound_point():
    outcome = written("Osaka", ["", *SOUND, SOUND[1], "Satisfaction with flexible schedules improved morale"])

    text = slide_texts(outcome.pptx)[4]
    assert (text.count("4.5"), "morale" in text, "on those tickets" in text) == (1, False, False)


def test_a_month_that_the_model_drops_comes_back_with_its_sentence():
    outcome = written("In November", ["November: connect billing", "December: train agents", "January: go live"])

    assert outcome.deck.slides[5].title == "Plan: from November to March"


def test_the_title_is_the_main_point_so_none_is_asked_for():
    requests = []

    outcome = written("Osaka", ["Satisfaction: 4.5", "64% closed without an agent"], requests)

    assert [list(request.schema["properties"]) for request in requests] == [["points"]] * 5
    assert [plain(outcome.deck.slides[at].title) for at in (3, 5)] == [
        "The pilot: 64% closed without an agent",
        "Plan: from November to March",
    ]


def test_a_title_spans_no_prices_when_one_of_them_stands_outside_the_comparison():
    points = ["Hiring 8 agents, $410,000 a year, 4 months", "Outsourcing: $260,000 a year"]

    [*_, slide, _, _] = written("Hiring eight", [*points, "Assistant: $180,000, then $95,000 a year"]).deck.slides

    assert (slide.title, len(slide.blocks[0].entries)) == ("Options", 2)


def test_a_bullet_that_becomes_the_title_is_not_said_twice():
    memo = b"# Move\n\n## Why\n\nThe roof leaks in winter. The rent rose 12% this year. The lift is often broken."

    [slide] = make_deck(Brief([Upload("a.md", memo)], slides=2), scripted_model()).deck.slides

    assert plain(slide.title) == "The rent rose 12% this year"
    assert [item.text for item in slide.blocks[0].items] == ["The roof leaks in winter", "The lift is often broken"]


def test_a_faulty_title_gives_way_to_the_heading_and_the_sound_points_are_kept():
    model = scripted_model(lambda _, answer: answer | {"title": "Repairs cost $75,000"})

    outcome = make_deck(Brief([SITES], slides=3), model)

    assert (outcome.model_slides, outcome.deck.slides[0].title) == (1, "Leeds")
    assert '"$75,000" is not in the source' in outcome.warnings[0]


def test_a_sentence_that_the_model_drops_is_added_in_its_place_with_a_warning():
    def shorten(request, answer):
        return answer | {"points": answer["points"][:3]} if about("In November", request) else answer

    outcome = make_deck(Brief([MEMO], slides=8), scripted_model(shorten))

    assert "falls below 4.0" in slide_texts(outcome.pptx)[6]
    assert [warning[:42] for warning in outcome.warnings] == ['Slide 7: The model left out "We will stop ']


def test_accepted_points_are_neither_swapped_for_the_source_nor_dropped():
    points = ["64% of tickets closed without an agent", "Two verification issues, outdated refund rule 11 times"]

    def thin(request, answer):
        return answer | {"points": points} if about("Osaka", request) else answer

    text = slide_texts(make_deck(Brief([MEMO], slides=8), scripted_model(thin)).pptx)[4]

    assert (points[1] in text, text.count("outdated refund rule"), "64%" in text) == (True, 1, True)


def test_a_paragraph_or_a_short_list_is_not_cut_to_make_up_the_count():
    memo = "# Move\n\n## Why\n\nThe lease ends. The rent is high. The roof leaks.\n\n## How\n\nDo this:\n\n- Pack\n- Go"

    outcome = make_deck(Brief([Upload("a.md", memo.encode())], slides=6), scripted_model())

    assert "material for 3 slides, not 6" in outcome.warnings[0]


def test_text_without_paragraph_breaks_still_fills_its_slides():
    text = " ".join(f"Depot {number} shipped {number * 31} crates of fruit last season." for number in range(1, 99))

    assert make_deck(Brief([Upload("a.txt", text.encode())], slides=6), scripted_model()).slides == 6


def test_a_request_after_the_opening_gets_a_title_of_its_own():
    memo = "# Move\n\nThe office has served us well over the years, but it is now too small for the whole team.\n\n"
    memo += "We ask the board to approve $90,000 for the move by the end of this quarter.\n\n## Why\n\nThe lease ends."
    model = scripted_model(lambda _, answer: answer | {"title": "Approve $90,000 for the move"})

    deck = make_deck(Brief([Upload("a.md", memo.encode())], slides=4), model).deck

    assert [plain(slide.title) for slide in deck.slides] == ["Overview", "Approve $90,000 for the move", "Why"]


SITES = Upload(
    "sites.md",
    b"# Energy\n\n## Sites\n\n### Leeds\n\nPower use rose sharply over the summer months. The chillers are old. "
    b"Repairs are frequent.\n\n### Bristol\n\nPower use fell after a trial of new lights.",
)


@pytest.mark.parametrize(("slides", "seen"), [(2, ["Leeds: Power use rose", "Bristol: Power"]), (3, ["Leeds: Power"])])
def test_the_model_sees_subheadings(slides, seen):
    requests = []
    make_deck(Brief([SITES], slides=slides), scripted_model(requests=requests))

    assert [words for words in seen if about(words, requests[0])] == seen
    assert requests[0].purpose == "slide"


def test_the_sources_own_sentences_keep_their_subheadings_and_the_slide_names_its_file():
    [slide] = make_deck(Brief([SITES], slides=2), scripted_model(lambda *_: Reply("?"))).deck.slides

    assert plain(slide.blocks[0].items[-1].text) == "Bristol: Power use fell after a trial of new lights"
    assert plain(slide.source) == "Source: sites"


@pytest.mark.parametrize(("point", "warned"), [("Assistant: $180,000/year", 0), ("Yearly assistant cost: $180,000", 1)])
def test_a_first_years_cost_never_becomes_a_yearly_one(point, warned):
    def misread(request, answer):
        return answer | {"points": [point]} if about("Hiring eight", request) else answer

    outcome = make_deck(Brief([MEMO], slides=8), scripted_model(misread))

    assert "$180,000 in the first year" in slide_texts(outcome.pptx)[5]
    assert sum('does not say "$180,000" each year' in warning for warning in outcome.warnings) == warned


def test_a_title_names_the_subheading_that_it_is_about():
    model = scripted_model(lambda _, answer: answer | {"title": "Power use rose sharply"})

    assert make_deck(Brief([SITES], slides=3), model).deck.slides[0].title == "Leeds: Power use rose sharply"


def test_raised_digits_and_fractions_stay_as_typed():
    text = "The hall handles 10⁶ parcels.\n\nRevenue was $40M in the year.\n\nThe trial lasted 1½ years."

    [slide] = make_deck(Brief([Upload("a.txt", text.encode())]), scripted_model()).deck.slides

    assert [plain(tile.label) for tile in slide.blocks[0].entries] == ["10⁶", "$40M", "1½ years"]


def test_a_span_of_prices_is_named_by_the_heading_that_covers_them_all():
    def label(request, answer):
        return answer | {"title": "Hiring and outsourcing"} if about("Hiring eight", request) else answer

    deck = make_deck(Brief([MEMO], slides=8), scripted_model(label)).deck

    assert deck.slides[4].title == "Options: from $180,000 to $410,000"


@pytest.mark.parametrize(
    ("last", "title"),
    [("We recommend renting them.", "We recommend renting them"), ("The floor is rough.", "Risks: A young vendor")],
)
def test_a_bare_label_is_led_by_its_heading_but_a_short_recommendation_stands(last, title):
    memo = f"# Robots\n\n## Risks\n\nThe vendor is young. The union wants a guarantee. The ramp is steep. {last}"
    model = scripted_model(lambda _, answer: answer | {"title": "A young vendor"})

    assert make_deck(Brief([Upload("a.md", memo.encode())], slides=2), model).deck.slides[0].title == title


def test_a_recommendation_that_is_the_title_is_not_a_point_too():
    texts = slide_texts(make_deck(Brief([REPORT], slides=7), scripted_model()).pptx)

    assert texts[5].count("推奨") == 1


def test_without_the_model_a_report_still_gets_its_recommendation_and_its_visuals():
    deck = make_deck(Brief([REPORT], slides=7), scripted_model(lambda *_: Reply("?"))).deck

    assert "B案を推奨する" in deck.slides[4].title
    assert [slide.blocks[0].kind for slide in deck.slides[3:]] == ["doughnut", "compare", "timeline"]


def test_one_failed_call_does_not_lose_the_other_slides():
    def fail(request, _):
        if about("Osaka", request):
            raise ModelError("The engine crashed.")

    outcome = make_deck(Brief([MEMO], slides=8), scripted_model(fail))

    assert (outcome.slides, outcome.model_slides, outcome.fallback_slides) == (8, 4, 1)
    assert "The engine crashed" in outcome.warnings[0]


def test_a_model_that_never_answers_is_an_error():
    def fail(*_):
        raise ModelError("The key was refused.")

    with pytest.raises(DraftDeckError, match="key was refused"):
        make_deck(Brief([MEMO]), scripted_model(fail))


def test_slides_are_written_at_once():
    together = threading.Barrier(5, timeout=30)

    def meet(*_):
        together.wait()

    assert make_deck(Brief([MEMO], slides=8), scripted_model(meet, parallel=5)).model_slides == 5


def test_at_the_deadline_the_deck_is_finished_without_the_call_that_hangs():
    release = threading.Event()

    def hang(request, _):
        if about("Osaka", request):
            release.wait()

    outcome = make_deck(Brief([MEMO], slides=8), scripted_model(hang), control=Control(deadline=time.monotonic() + 2))
    release.set()

    assert outcome.slides == 8
    assert any(warning.startswith("Slide 5") and "time ran out" in warning for warning in outcome.warnings)


def test_cancelling_raises():
    control = Control()
    with pytest.raises(CancelledError):
        make_deck(Brief([MEMO]), scripted_model(lambda *_: control.cancel.set()), control=control)


def test_another_language_reaches_every_text_slide_and_the_cover():
    requests = []
    outcome = make_deck(Brief([MEMO], slides=8, language="日本語"), scripted_model(requests=requests))

    assert outcome.deck.lang == "ja-JP"
    assert outcome.deck.title == "費用を見直す"
    assert any(about("31 October", request) for request in requests)
    # The scripted model answers the slides in English, which must not pass for a translation.
    assert outcome.model_slides == 0
    assert "wrong language" in outcome.warnings[0]


def test_a_letterhead_numbering_and_a_footnote_find_their_places():
    text = (
        "# 報告\n\n営業部\n\n社外秘\n\n## 1. 方針\n来期も拠点を増やす。\n\n## 2.1 実績\n"
        "|拠点|売上|備考|\n|-|-|-|\n|東|120|好調|\n|西|90||\n|合計|210||\n\n※ 西は見込み。"
    )

    deck = make_deck(Brief([Upload("報告.md", text.encode())]), scripted_model()).deck

    assert deck.subtitle == "営業部 / 社外秘"
    assert [slide.title for slide in deck.slides] == ["方針", "売上は東が120で最大"]
    assert [block.type for block in deck.slides[1].blocks] == ["chart", "bullets"]
    assert "東 / 120 / 好調\n西 / 90 / \n合計 / 210" in deck.slides[1].evidence


def test_a_filings_numbered_brackets_are_no_part_of_a_title():
    deck = make_deck(
        Brief([Upload("a.md", "# 報告\n\n## 6【研究開発活動】\n研究を続ける。".encode())]), scripted_model()
    ).deck

    assert deck.slides[0].title == "研究開発活動"


def test_a_long_table_runs_over_slides_or_is_excerpted_with_a_warning():
    rows = "".join(f"Site {number},{number * 7},Owner {number}\n" for number in range(40))
    source = Upload("sites.csv", f"Site,Sales,Owner\n{rows}".encode())

    whole = make_deck(Brief([source]), scripted_model())
    short = make_deck(Brief([source], slides=2), scripted_model())

    assert all(f"Owner {number}\n" in "\n".join(slide_texts(whole.pptx)) + "\n" for number in range(40))
    assert (whole.warnings, short.slides) == ((), 2)
    assert "of 40 rows" in short.warnings[0]


@pytest.mark.parametrize("headings", [True, False])
@pytest.mark.slow
def test_a_hundred_pages_give_twelve_slides_with_the_facts_of_beginning_middle_and_end(headings):
    facts = {
        3: "The Nagoya warehouse flood destroyed stock worth $7.3 million.",
        52: "Turbine supplier Vestermark withdrew after 14 failed inspections.",
        99: "The board must renew the harbour concession before it lapses on 9 February.",
    }
    pick = random.Random(1).choice
    teams, acts = ["sales", "finance", "service", "planning"], ["reviewed", "discussed", "updated", "checked"]
    things = ["weekly schedule", "open orders", "staffing plan", "usual reports", "meeting notes"]
    pages = []
    for page in range(1, 101):
        lines = [
            f"The {pick(teams)} team {pick(acts)} the {pick(things)} and {pick(acts)} {pick(range(2, 60))} items."
            for _ in range(36)
        ]
        lines[20] = facts.get(page, lines[20])
        pages.append((f"## Chapter {page}\n\n" if headings else "") + " ".join(lines))
    requests, source = [], Upload("annual.md", "\n\n".join(pages).encode())

    outcome = make_deck(Brief([source], slides=12), scripted_model(requests=requests, context_tokens=2048))

    shown = slide_texts(outcome.pptx)
    assert len(shown) == 12
    assert [fact for fact in facts.values() if fact.rstrip(".") not in "\n".join(shown)] == []
    assert all(estimate_tokens(str(one.messages)) + one.max_tokens < 2048 for one in requests)


@settings(max_examples=25)
@given(st.text(min_size=1, max_size=300), st.integers(2, 6))
def test_any_text_gives_a_deck_within_the_count(text, slides):
    source = Upload("any.md", f"Opening words.\n\n{text}".encode())
    try:
        outcome = make_deck(Brief([source], slides=slides), scripted_model())
    except DraftDeckError as error:
        assert "any.md" in str(error)  # noqa: PT017
    else:
        assert 2 <= len(slide_texts(outcome.pptx)) <= slides


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "source document or a topic"),
        ({"topic": "x", "slides": 1}, "2 to 200"),
        ({"topic": "x", "language": "?"}, "not a language"),
    ],
)
def test_a_brief_that_cannot_be_met_is_refused(options, message):
    with pytest.raises(DraftDeckError, match=message):
        Brief(**options)
