"""Proposals, training and scripts."""

import io
import zipfile

import pytest

from draftdeck.deck import plain
from draftdeck.errors import DraftDeckError
from draftdeck.making.facts.claims import contents
from draftdeck.pipeline import Brief, Design, Model, Upload, make_deck, plan_deck
from tests.support.planned import MEMO, SLIDES, STORYLINE, asked, numbered_lines, planned_model, slide_number
from tests.support.reopening import notes, slide_texts
from tests.support.scripted import scripted_model

OFFER = Upload(
    "haggling.md",
    b"""# Offer

## Terms
A van costs $1,450 a month. Their buyer is a pushover. Service is included.

- What a pushover would pay:
    - 1,333 at most

| Van | Price ($) | Our cost ($) |
|---|---|---|
| Small | 1,450 | 917 |
| Large | 2,100 | 1,333 |

## Internal use only
We can go down to $1,111.
""",
)
SECRETS = ("pushover", "917", "1,333", "1333", "1,111", "haggling")
PITCH = {
    "title": "Vans for you",
    "kind": "proposal",
    "slides": [{"title": "A van costs $1,450 a month", "visual": "table", "evidence": "T1 P1 P2"}],
}
GUIDE = Upload(
    "guide.md",
    b"# Paint\n\nA wall is 9 m long. One tin costs $18. We need 4 tins, and delivery is $15.\n\n"
    b"A fence needs 6 tins. What do they cost? The answer is $108.",
)


def screening(request, _):
    lines = enumerate(numbered_lines(request), 1) if "internal" in request.schema["properties"] else None
    return lines and {"internal": [str(number) for number, line in lines if "pushover" in line or "Our cost" in line]}


def whole_file(pptx):
    with zipfile.ZipFile(io.BytesIO(pptx)) as package:
        return "".join(
            package.read(name).decode(errors="ignore")
            for name in package.namelist()
            if "slide" in name and "Layout" not in name and "Master" not in name
        )


def lesson(visual, fields, title="It costs this much", brief=None, **storyline):
    plan = {"title": "Paint", "slides": [{"title": title, "visual": visual, "evidence": "P1 P2"}]} | storyline
    return make_deck(brief or Brief([GUIDE], slides=2, kind="training"), planned_model(plan, {2: fields}))


def terms(*figures):
    return [{"sign": sign, "figure": figure, "label": "Tins"} for sign, figure in figures]


@pytest.mark.parametrize("asked_for", [{"kind": "proposal"}, {"audience": "Our customer"}])
def test_no_writer_of_a_proposal_sees_what_is_internal(asked_for):
    requests, slides = [], {2: {"columns": ["a", "b"], "text": ["We can go down to $1,111"]}}
    model = planned_model(PITCH, slides, change=screening, requests=requests)
    outcome = make_deck(Brief([OFFER], slides=2, **asked_for), model, Design(notes=""))

    seen = "".join(asked(one.messages) for one in requests if one.purpose in ("storyline", "slide"))
    assert [secret for secret in SECRETS[:-1] if secret in seen] == []
    assert [secret for secret in SECRETS if secret in "".join(slide_texts(outcome.pptx))] == []
    assert [secret for secret in ("pushover", "Our cost", "haggling") if secret in whole_file(outcome.pptx)] == []
    assert outcome.deck.slides[0].blocks[0].rows == [["Small", "1,450"], ["Large", "2,100"]]
    assert "4 internal lines" in outcome.warnings[0]


def test_a_proposals_plan_lists_what_is_withheld_and_is_not_screened_again():
    plan = plan_deck(Brief([OFFER], slides=2, kind="proposal"), planned_model(PITCH, change=screening))
    requests = []
    outcome = make_deck(
        Brief([OFFER], plan=plan.markdown), planned_model(PITCH, {2: {"columns": ["a"]}}, requests=requests)
    )

    assert "- Their buyer is a pushover.\n" in plan.markdown
    assert {request.purpose for request in requests} == {"slide", "review"}
    assert "pushover" not in outcome.markdown + "".join(plan.slides)


def test_the_quick_writer_screens_a_proposal_too():
    def ask(request):
        return (planned_model(change=screening) if request.purpose == "screening" else scripted_model()).ask(request)

    outcome = make_deck(Brief([OFFER], kind="proposal"), Model(ask))

    assert outcome.writer == "quick"
    assert [secret for secret in SECRETS if secret in "".join(slide_texts(outcome.pptx))] == []


def test_no_proposal_is_made_if_the_model_cannot_screen_it():
    model = planned_model(PITCH, change=lambda request, _: request.purpose == "screening" and "All fine.")

    with pytest.raises(DraftDeckError, match="could not say what in the sources is internal"):
        make_deck(Brief([OFFER], kind="proposal"), model)


def test_an_unknown_kind_is_refused():
    with pytest.raises(DraftDeckError, match='not "pitch"'):
        Brief([OFFER], kind="pitch")


def test_a_worked_examples_results_are_ours():
    fields = {
        "terms": terms(("", "$18"), ("×", "4 tins"), ("=", "$99"), ("+", "$15"), ("=", "")),
        "text": ["You pay $87"],
    }
    outcome = lesson("calculation", fields)

    [drawn, _] = contents(outcome.deck.slides[0])
    assert [plain(entry.label) for entry in drawn.entries] == ["$18", "× 4 tins", "= $72", "+ $15", "= $87"]
    assert outcome.warnings == ()


@pytest.mark.parametrize(("sum_typed", "passes"), [("4 × $18 + $15 = $87", True), ("4 × $18 + $15 = $108", False)])
def test_a_sum_in_a_sentence_is_worked_again_even_if_its_result_is_in_the_source(sum_typed, passes):
    outcome = lesson("points", {"text": ["Add the delivery", f"So {sum_typed}"]})

    assert (sum_typed in slide_texts(outcome.pptx)[1], not outcome.warnings) == (passes, passes)


def test_a_quiz_keeps_its_answer_off_its_question_and_its_script():
    fields = {
        "text": ["A fence needs 6 tins at $18.", "Could it be $108?"],
        "options": ["$24", "$108", "$96"],
        "answer": "B",
        "script": "Have a think. It is $108.",
    }
    plan = {
        "title": "Paint",
        "opening": "Hello.",
        "slides": [{"title": "What does it cost?", "visual": "quiz", "evidence": "P1 P2"}],
    }
    outcome = make_deck(
        Brief([GUIDE], slides=2, kind="training"), planned_model(plan, {2: fields}), Design(notes="script")
    )

    assert slide_texts(outcome.pptx)[1].count("108") == 1
    assert [plain(entry.label) for entry in outcome.deck.slides[0].blocks[-1].entries] == fields["options"]
    assert notes(outcome.pptx) == ["Hello.", "Have a think."]
    assert sum("gives the answer away" in warning for warning in outcome.warnings) == 2


def test_a_quizs_right_option_may_stand_in_the_evidence_of_its_answer():
    guide = Upload(
        "guide.md", b"# Hotels\n\nA room costs $105. What can you claim?\n\n# Answer\n\nYou can claim $90.\n"
    )
    slides = [
        {"title": "What can you claim?", "visual": "quiz", "evidence": "P1"},
        {"title": "You can claim $90", "visual": "points", "evidence": "P2"},
    ]
    fields = {
        2: {"text": ["A room costs $105."], "options": ["$105", "$90"], "answer": "B"},
        3: {"text": ["It is capped"]},
    }
    outcome = make_deck(
        Brief([guide], slides=3, kind="training"), planned_model({"title": "", "slides": slides}, fields)
    )

    assert [plain(entry.label) for entry in outcome.deck.slides[0].blocks[-1].entries] == ["$105", "$90"]
    assert outcome.warnings == ()


def test_an_input_in_another_unit_does_not_give_a_quizs_answer_away():
    fields = {
        "text": ["A tin costs $6, and we spend $36."],
        "options": ["4 tins", "{ratio($36, $6)} tins"],
        "answer": "B",
    }
    outcome = lesson("quiz", fields, examples=["Suppose that a tin costs $6, and that we spend $36."])

    assert ("A tin costs $6" in slide_texts(outcome.pptx)[1], outcome.warnings) == (True, ())


def test_a_cost_over_a_difference_of_prices_is_a_count():
    fields = {
        "terms": terms(("", "$900"), ("÷", "{change($50, $20)}"), ("=", "")),
        "text": ["Sell {ratio($900, change($50, $20))} tins"],
    }
    outcome = lesson("calculation", fields, examples=["Suppose rent of $900, a price of $50 and a cost of $20."])

    [drawn, sentence] = contents(outcome.deck.slides[0])
    assert ([plain(entry.label) for entry in drawn.entries], sentence.text) == (
        ["$900", "÷ $30", "= 30"],
        "Sell 30 tins",
    )


def test_invented_figures_stand_only_as_a_marked_example():
    fields = {"terms": terms(("", "7 tins"), ("×", "$21"), ("=", "")), "text": []}
    marked = lesson("calculation", fields, examples=["Suppose that a shed needs 7 tins at $21."])
    unmarked = lesson("calculation", fields)

    assert "$147" in slide_texts(marked.pptx)[1]
    assert ("an example, and not real data" in slide_texts(marked.pptx)[1], marked.warnings) == (True, ())
    assert "147" not in slide_texts(unmarked.pptx)[1]


def test_a_script_is_written_when_the_topic_asks_at_a_length_that_fits_and_its_figures_are_gated():
    slides = {number: fields | {"script": "We go on. Costs were $77M."} for number, fields in SLIDES.items()}
    storyline, requests = STORYLINE | {"script": "yes", "minutes": "7", "opening": "Welcome."}, []
    outcome = make_deck(Brief([MEMO], "A talk, with a script", 4), planned_model(storyline, slides, requests=requests))

    assert notes(outcome.pptx) == ["Welcome.", *["We go on."] * 3]
    assert "in about 240 words" in next(asked(one.messages) for one in requests if slide_number(one))
    assert not any(notes(make_deck(Brief([MEMO], "A talk", 4), planned_model(slides=slides)).pptx))
