import json
import re
import threading
import time
from string import ascii_uppercase

import pytest

from draftdeck.deck import Chart, Flow, Gantt, Table, Tree
from draftdeck.making.facts.claims import contents
from draftdeck.pipeline import Brief, Control, ModelError, Reply, Upload, make_deck
from tests.support.planned import MEMO, SLIDES, STORYLINE, asked, numbered_lines, planned_model, slide_number
from tests.support.reopening import charts, slide_texts

BRIEF = Brief([MEMO], slides=4, audience="The board")


def made(model=None, brief=BRIEF, control=None, **options):
    return make_deck(brief, model or planned_model(**options), control=control)


def with_slide(number, **fields):
    return SLIDES | {number: SLIDES[number] | fields}


def with_planned(position, **fields):
    slides = [slide | fields if index == position else slide for index, slide in enumerate(STORYLINE["slides"])]
    return STORYLINE | {"slides": slides}


def test_a_deck_has_the_storyline_our_arithmetic_and_its_sources():
    requests = []
    outcome = made(requests=requests)
    summary = outcome.deck.slides[0]

    assert (outcome.writer, outcome.slides, outcome.model_slides, outcome.warnings) == ("planned", 4, 3, ())
    assert summary.title == "Revenue grew 25% but missed its budget"
    assert "−$25M" in slide_texts(outcome.pptx)[1]
    assert "Half-year memo" in slide_texts(outcome.pptx)[1]
    assert "−$25M = $100 million - $125 million" in summary.evidence
    assert "memo.md, Results" in summary.evidence
    assert list(charts(outcome.pptx)[0].values()) == [[55, 30, 15]]
    assert outcome.deck.slides[1].blocks[0].highlight == ["North"]
    assert sorted(request.purpose for request in requests) == ["kind", *["review"] * 3, *["slide"] * 3, "storyline"]
    assert "The board" in asked(requests[1].messages)


@pytest.mark.parametrize(
    ("options", "asked_for", "expected"),
    [
        ({"context_tokens": 32_768}, "auto", "planned"),
        ({"context_tokens": 32_767}, "auto", "quick"),
        ({"writer": "quick"}, "auto", "quick"),
        ({"context_tokens": 8192, "writer": "planned"}, "auto", "planned"),
        ({"writer": "quick"}, "planned", "planned"),
        ({}, "quick", "quick"),
    ],
)
def test_the_writer_goes_by_the_brief_then_the_profile_then_the_context(options, asked_for, expected):
    assert made(brief=Brief([MEMO], slides=4, writer=asked_for), **options).writer == expected


def test_a_slide_sees_only_its_evidence_and_what_overrules_it():
    requests = []
    made(requests=requests)
    prompt = next(asked(request.messages) for request in requests if slide_number(request) == 4)

    assert "[P2] (Where they differ, P3 overrules this.) We decided" in prompt
    assert prompt.endswith("if the board agrees.")
    assert "$125 million" not in prompt


def test_only_the_storyline_thinks_and_only_when_asked():
    requests = []
    made(brief=Brief([MEMO], slides=4, thinking=True), requests=requests)

    assert [request.purpose for request in requests if request.thinking] == ["storyline"]


def test_an_invented_figure_is_repaired_with_the_reason_shown():
    requests, slides = [], with_slide(4, text=["We propose 7% from April", "The board must agree"])
    outcome = made(slides=slides, repairs={4: ["We propose 5% from April"]}, requests=requests)

    [repair] = [asked(request.messages) for request in requests if request.purpose == "repair"]
    assert 'We propose 7% from April\n  Reason: "7%" is not in the source' in repair
    assert "5% from April" in slide_texts(outcome.pptx)[3]
    assert outcome.warnings == ()


@pytest.mark.parametrize("repair", ["We propose 9% from April", ""])
def test_what_fails_its_repair_is_left_out_and_named(repair):
    outcome = made(slides=with_slide(4, text=["We propose 7%", "The board must agree"]), repairs={4: [repair]})

    assert "propose" not in slide_texts(outcome.pptx)[3]
    assert len(outcome.warnings) == 1
    assert outcome.warnings[0].startswith('Slide 4: "We propose ')
    assert "was left out" in outcome.warnings[0]


def test_the_review_refuses_a_meaning_and_judges_the_repair_too():
    slides = with_slide(4, text=["Prices rise 8% in January", "The board must agree"])
    outcome = made(slides=slides, wrong=["8%"], repairs={4: ["We agreed 8% in January"]})

    assert "8%" not in slide_texts(outcome.pptx)[3]
    assert outcome.warnings == ('Slide 4: "We agreed 8% in January" was left out: the source says otherwise.',)


def test_the_review_sees_what_each_figure_is_a_figure_of():
    requests = []
    made(slides=with_slide(3, text=["The North earns {a1}, or {share(a1, sum(a1, a2, a3))}"]), requests=requests)

    lines = [line for request in requests if request.purpose == "review" for line in numbered_lines(request)]
    assert any("The North earns $55M <T1: North, Revenue ($M)>, or 55% <share(T1: North" in line for line in lines)


def test_a_refused_title_gives_way_to_the_first_sentence():
    outcome = made(wrong=["missed its budget"])

    assert outcome.deck.slides[0].title == "Growth alone did not meet the budget"
    assert len(outcome.warnings) == 2


def test_a_listed_value_from_another_row_is_refused_and_a_pie_with_a_hole_becomes_bars():
    rows = [["North", "55"], ["South", "{a2}"], ["West", "30"]]
    slides = SLIDES | {3: {"header": ["Region", "Revenue ($M)"], "rows": rows}}
    outcome = made(storyline=with_planned(1, visual="pie", evidence="P1 T1"), slides=slides)

    assert (outcome.deck.slides[1].blocks[0].kind, len(outcome.deck.slides[1].blocks[0].rows)) == ("bar", 2)
    assert outcome.warnings[0].startswith('Slide 3: "West | 30" was left out')


def test_only_the_summary_has_key_figures_and_only_the_last_slide_a_takeaway():
    tiles = [{"figure": "{a1}", "label": "North"}]
    slides = {number: SLIDES[number] | {"takeaway": "Agree the rise"} for number in (2, 4)} | {
        3: {"tiles": tiles, "text": ["It leads"]}
    }
    requests = []
    outcome = made(storyline=with_planned(1, visual="kpi"), slides=slides, requests=requests)

    assert [slide.takeaway for slide in outcome.deck.slides] == ["", "", "Agree the rise"]
    assert next(one for one in requests if slide_number(one) == 3).schema["properties"]["tiles"]["maxItems"] == 1


def test_no_invented_figure_reaches_the_cover_a_title_or_a_source_line():
    storyline = with_planned(2, title="Prices rise 7777%") | {"title": "Review 7777", "sources": ["Memo 7777"]}
    outcome = made(storyline=storyline)

    assert "7777" not in outcome.markdown
    assert outcome.deck.title == "Depot review"
    assert outcome.warnings[0].startswith('Slide 1: "Review 7777" was left out')


def test_a_slide_may_repeat_what_another_title_computes_only_with_its_evidence():
    slides = with_slide(4, takeaway="Revenue grew 25%")

    assert made(storyline=with_planned(2, evidence="P1 P2"), slides=slides).warnings == ()
    assert '"25%" is not in the source' in made(slides=slides).warnings[0]


@pytest.mark.parametrize(
    ("visual", "fields", "block"),
    [
        ("table", {"header": ["Region", "Revenue ($M)"], "rows": [["North", "55"]], "highlight": ["north"]}, Table),
        ("gantt", {"rows": [["Prepare", "January", "April"], ["Raise", "April", ""]]}, Gantt),
        (
            "flow",
            {"links": [["Proposal", "Board"], ["Board", "Rise", "agrees"], ["Board", "Proposal", "refuses"]]},
            Flow,
        ),
        ("tree", {"links": [["Depots", "North"], ["Depots", "South"], ["South", "Depots"]]}, Tree),
        (
            "combo",
            {
                "header": ["Region", "Revenue", "Share"],
                "rows": [["North", "{a1}", "{share(a1, $100 million)}"], ["West", "{a3}", "{share(a3, $100 million)}"]],
            },
            Chart,
        ),
        *(
            (
                kind,
                {
                    "axes": ["Size", "Growth"],
                    "items": [{"heading": one, "text": ["It sells"]} for one in ("North", "South", "West", "All")],
                },
                kind,
            )
            for kind in ("cards", "compare", "steps", "timeline", "matrix")
        ),
    ],
)
def test_the_model_may_choose_any_visual(visual, fields, block):
    outcome = made(storyline=with_planned(1, visual=visual, evidence="P1-P3 T1"), slides=SLIDES | {3: fields})
    [drawn] = contents(outcome.deck.slides[1])

    assert drawn.kind == block if isinstance(block, str) else isinstance(drawn, block)
    assert (outcome.slides, outcome.warnings) == (4, ())


def test_what_does_not_fit_goes_to_the_evidence_and_the_count_is_kept():
    verbs = ("meet", "read", "talk", "vote") * 4
    points = [f"{' '.join(f'the board must {verb} and agree' for verb in verbs)} {n}" for n in "abcdefgh"]
    outcome = made(slides=with_slide(4, text=points))

    assert outcome.slides == 4
    assert points[-1] in outcome.deck.slides[2].evidence
    assert "did not fit" in outcome.warnings[0]


def test_a_translation_is_asked_for_again_until_its_cells_are_whole():
    names = [["Region", "地域"], ["Revenue ($M)", "売上"], ["North", "北部"], ["South", "South"]]
    slides = with_slide(3, rows=["1", "2"], names=names)
    storyline, repairs = with_planned(1, title="北部が最大"), {3: [["South", "南部"]]}
    outcome = made(brief=Brief([MEMO], slides=4, language="ja"), storyline=storyline, slides=slides, repairs=repairs)

    assert outcome.deck.slides[1].blocks[0].header == ["地域", "売上（万ドル）"]
    assert outcome.deck.slides[1].blocks[0].rows == [["北部", "5,500"], ["南部", "3,000"]]


def test_a_topic_marks_the_figures_that_the_user_must_supply():
    storyline = {"title": "Moving", "subtitle": "", "slides": [{"title": "A move saves money", "visual": "points"}]}
    slides = {2: {"text": ["Rent falls by 30% a year", "In all, all 45 move", "It costs [to supply: the fit-out]"]}}
    outcome = made(brief=Brief(topic="Moving 45 staff", slides=2), storyline=storyline, slides=slides)
    text = slide_texts(outcome.pptx)[1]

    assert ["[to supply] a year" in text, "all 45 move" in text, "the fit-out" in text, "30" in text] == [1, 1, 1, 0]
    assert ["no source document" in warning for warning in outcome.warnings] == [True]


def test_a_source_beyond_the_context_is_read_in_full_part_by_part():
    filler = [f"The {word} team met, talked at length and went back to its work." for word in ("red", "blue") * 400]
    text = "\n\n".join([*filler, "The last depot lost 4,321 parcels."])
    storyline = {
        "title": "Losses",
        "slides": [{"title": "4,321 parcels were lost", "evidence": "P801", "visual": "points"}],
    }
    requests, slides = [], {2: {"text": ["It was the last depot"]}}
    brief = Brief([Upload("long.txt", text.encode())], slides=2, writer="planned")
    outcome = made(brief=brief, storyline=storyline, slides=slides, requests=requests, context_tokens=8192)

    digested = "".join(asked(request.messages) for request in requests if request.purpose == "digest")
    assert all(f"[P{number}]" in digested for number in range(1, 802))
    assert "[P801] The last depot" in next(asked(one.messages) for one in requests if one.purpose == "storyline")
    assert (outcome.deck.slides[0].title, outcome.warnings) == ("4,321 parcels were lost", ())


def test_wrong_ids_and_a_bad_query_cost_only_a_warning():
    orders = "Site,Sales\n" + "North,10\nSouth,20\n" * 40
    storyline = with_planned(0, evidence="P99 Q1") | {
        "queries": [{"table": "T2", "measure": "Sales", "filters": ["Profit > 1"]}]
    }
    outcome = made(brief=Brief([MEMO, Upload("orders.csv", orders.encode())], slides=4), storyline=storyline)

    assert (outcome.model_slides, outcome.deck.slides[0].title) == (3, "Revenue grew 25% but missed its budget")
    assert "has no column" in outcome.warnings[0]


def test_a_storyline_that_was_cut_off_is_kept_and_filled_from_what_it_left_out():
    def cut(request, reply):
        if request.purpose == "storyline":
            text = Reply(str(reply).replace("'", '"')).text
            return Reply(text[: text.index('{"title": "We ask') + 20], cut_off=True)
        return {"title": "Drivers are short", "text": ["We employ 240 people"]} if slide_number(request) == 3 else None

    outcome = made(change=cut, slides=SLIDES | {4: SLIDES[3]})

    assert [slide.title for slide in outcome.deck.slides][1:] == ["Drivers are short", "The North earns the most"]
    assert ["1 slides short" in warning for warning in outcome.warnings] == [True]


@pytest.mark.parametrize(
    "failure", ["Here is my plan, in prose.", Reply('{"title": "A', cut_off=True), ModelError("Down.")]
)
def test_a_failed_slide_falls_back_alone_and_a_failed_storyline_to_the_quick_writer(failure):
    def failing(is_meant):
        def change(request, _):
            if is_meant(request) and isinstance(failure, ModelError):
                raise failure
            return is_meant(request) and failure

        return change

    one = made(change=failing(lambda request: slide_number(request) == 4))
    whole = made(change=failing(lambda request: request.purpose == "storyline"))

    assert (one.writer, one.slides, one.model_slides, one.fallback_slides) == ("planned", 4, 2, 1)
    assert "fell back to the quick writer" in one.warnings[0]
    assert "8%" not in slide_texts(one.pptx)[3]
    assert (whole.writer, whole.slides) == ("quick", 4)
    assert "gave no storyline" in whole.warnings[0]


def test_a_storyline_is_written_as_rows_and_one_cut_off_inside_a_reference_keeps_its_whole_slides():
    rows = [[slide["title"], slide["visual"], slide["evidence"]] for slide in STORYLINE["slides"][::-1]]
    text = json.dumps(STORYLINE | {"slides": rows})
    cut = Reply(text[: text.index("} but missed") + 4], cut_off=True)
    slides = {2: SLIDES[4], 3: SLIDES[3]}
    outcome = made(brief=Brief([MEMO]), slides=slides, change=lambda request, _: request.purpose == "storyline" and cut)

    assert [slide.title for slide in outcome.deck.slides] == [row[0] for row in rows[:2]]


def test_a_failed_review_keeps_the_slide_and_says_so():
    outcome = made(change=lambda request, _: request.purpose == "review" and "Looks fine.")

    assert outcome.model_slides == 3
    assert ["not all of its meaning" in warning for warning in outcome.warnings] == [True] * 3


def test_at_the_deadline_each_slide_is_as_far_as_it_got():
    over, arrived = threading.Event(), threading.Semaphore(0)

    def hang(request, _):
        if request.purpose == "review" or slide_number(request) == 4:
            arrived.release()
            over.wait()

    def expire():
        for _ in range(3):
            arrived.acquire()
        object.__setattr__(control, "deadline", time.monotonic())

    control = Control(deadline=time.monotonic() + 600)
    threading.Thread(target=expire, daemon=True).start()
    outcome = made(control=control, change=hang)
    over.set()

    assert (outcome.slides, outcome.model_slides, outcome.fallback_slides) == (4, 2, 1)
    assert "$25M" in slide_texts(outcome.pptx)[1]
    assert sum("time ran out" in warning for warning in outcome.warnings) >= 3


def test_progress_keeps_its_four_stages():
    stages = []
    made(control=Control(on_progress=lambda progress: stages.append(progress.stage)))

    assert list(dict.fromkeys(stages)) == ["reading", "outline", "slides", "rendering"]


def test_a_model_that_never_replies_is_an_error():
    def down(*_):
        raise ModelError("The server is down.")

    with pytest.raises(ModelError, match="down"):
        made(change=down)


def test_lines_far_beyond_the_form_are_counted_in_a_warning():
    outcome = made(slides=with_slide(4, text=[f"We propose a rise in depot {name}" for name in ascii_uppercase]))

    shown = (outcome.deck.slides[-1].evidence + slide_texts(outcome.pptx)[-1]).count("a rise in depot")
    expected = f"Slide 4: the model wrote far more than a slide holds, so {26 - shown} lines were left out."
    assert expected in outcome.warnings


def test_evidence_that_one_call_cannot_hold_is_named():
    sections = "".join(
        f"## Depot {name}\n{f'Depot {name} loads its vans by hand. ' * 25}\n\n" for name in ascii_uppercase
    )
    evidence = " ".join(f"P{number}" for number in range(1, 27))
    storyline = STORYLINE | {"overruled": [], "slides": [{"title": "Vans are loaded by hand", "evidence": evidence}]}
    brief, requests = Brief([Upload("depots.md", sections.encode())], slides=2, writer="planned"), []
    outcome = made(brief=brief, storyline=storyline, requests=requests, context_tokens=14_000)

    [warning] = [warning for warning in outcome.warnings if "too long for one call" in warning]
    prompt = next(asked(request.messages) for request in requests if slide_number(request))
    assert {name for name in evidence.split() if f"[{name}]" not in prompt} == set(re.findall(r"P\d+", warning))
