import pytest

from draftdeck.deck import parse_deck
from draftdeck.errors import DraftDeckError
from draftdeck.pipeline import Brief, Design, ModelError, Reply, make_deck, plan_deck, revise_deck
from tests.support.places import DATA
from tests.support.reopening import charts, notes, slide_texts
from tests.support.scripted import scripted_model

DECK = (DATA / "decks" / "migration-en.md").read_text(encoding="utf-8")
SMALL = """# Review

## Tickets

| Month | Tickets |
|---|--:|
| July | 14,900 |
| August | 15,800 |

## Next   steps
* Hire **two** agents
* Review the help pages
"""


@pytest.mark.parametrize(("topic", "language"), [("Moving office", "en-US"), ("オフィスの移転", "ja-JP")])
def test_a_topic_gives_a_deck_in_its_language_with_a_warning(topic, language):
    outcome = make_deck(Brief(topic=topic, slides=5), scripted_model())

    assert (outcome.slides, outcome.model_slides, outcome.deck.lang) == (5, 4, language)
    assert not any(notes(outcome.pptx))
    assert all(notes(make_deck(Brief(topic=topic, slides=5), scripted_model(), Design(notes="script")).pptx)[1:])
    assert "no source" in outcome.warnings[0]


def test_each_call_says_what_it_is_for():
    requests = []
    make_deck(Brief(topic="Moving", slides=2), scripted_model(requests=requests))
    revise_deck(SMALL, 3, "Two things to do", scripted_model(requests=requests))

    assert [request.purpose for request in requests] == ["storyline", "slide", "revision"]


def test_the_visual_that_the_outline_chooses_is_drawn():
    def choose(_, answer):
        if "slides" in answer:
            return answer | {"slides": [slide | {"visual": "steps"} for slide in answer["slides"]]}
        return answer | {"bullets": ["Pack: box the files", "Move: one weekend", "Settle: test the network"]}

    [diagram] = make_deck(Brief(topic="Moving", slides=2), scripted_model(choose)).deck.slides[0].blocks

    assert (diagram.kind, [entry.label for entry in diagram.entries]) == ("steps", ["Pack", "Move", "Settle"])


@pytest.mark.parametrize(
    ("points", "kind", "labels"),
    [
        (["Week 1: pack", "Week 2: move", "Later: settle"], "timeline", ["Week 1", "Week 2", "Later"]),
        (["Rent: lower", "Light: more", "Trains: nearer"], "cards", ["Rent", "Light", "Trains"]),
        (
            ["Gain: lower rent", "Gain: more light", "Gain: near trains"],
            "cards",
            ["Lower rent", "More light", "Near trains"],
        ),
    ],
)
def test_a_timeline_needs_times_and_labels_must_differ(points, kind, labels):
    def choose(_, answer):
        if "slides" in answer:
            return answer | {"slides": [slide | {"visual": "timeline"} for slide in answer["slides"]]}
        return answer | {"bullets": points}

    [diagram] = make_deck(Brief(topic="Moving", slides=2), scripted_model(choose)).deck.slides[0].blocks

    assert (diagram.kind, [entry.label for entry in diagram.entries]) == (kind, labels)


def test_a_failed_slide_of_a_topic_keeps_its_headline_and_warns():
    def fail(request, _):
        if "headline: People" in request.messages[-1].content:
            raise ModelError("The engine crashed.")

    outcome = make_deck(Brief(topic="Moving", slides=4), scripted_model(fail))

    assert (outcome.slides, outcome.model_slides, outcome.fallback_slides) == (4, 2, 1)
    assert outcome.warnings[1] == "Slide 3: needs your attention: The engine crashed."


def test_no_outline_is_an_error():
    with pytest.raises(DraftDeckError, match="no outline: it was too long"):
        make_deck(Brief(topic="Moving"), scripted_model(lambda *_: Reply("{", cut_off=True)))


def test_a_plan_has_a_cover_and_a_prompt_for_each_other_slide():
    plan = plan_deck(Brief(topic="Moving office", slides=4), scripted_model())

    assert parse_deck(plan.cover).deck.title == "Moving office"
    assert ["## Risks need a review" in prompt for prompt in plan.slides] == [False, False, True]


def test_a_revision_changes_only_its_slide_and_keeps_the_others_as_typed():
    outcome = revise_deck(
        SMALL, 2, "Tickets keep rising", scripted_model(lambda _, answer: answer | {"visual": "line"})
    )

    assert slide_texts(outcome.pptx)[1].startswith("Tickets keep rising")
    assert charts(outcome.pptx) == [{"Tickets": [14900, 15800]}]
    assert outcome.markdown.endswith(SMALL[SMALL.index("## Next") :])


def test_a_new_title_leaves_the_body_and_its_formatting():
    assert "Hire **two** agents" in revise_deck(SMALL, 3, "Two things to do", scripted_model()).markdown


def test_a_revision_does_not_repeat_its_title_as_a_point():
    model = scripted_model(lambda _, answer: answer | {"bullets": [answer["headline"], *answer["bullets"]]})

    assert revise_deck(SMALL, 3, "Two things to do", model).markdown.count("Two things to do") == 1


def test_the_number_is_the_one_in_powerpoint_though_a_table_ran_over_slides():
    before = parse_deck(DECK).deck
    last = revise_deck(DECK, 1, "A new cover", scripted_model()).slides

    after = revise_deck(DECK, last, "Extend the licence", scripted_model()).deck

    assert last > len(before.slides) + 1
    assert (after.slides[:-1], after.slides[-1].title) == (before.slides[:-1], "Extend the licence")


def test_a_revision_may_use_the_instructions_figures_but_invent_none():
    model = scripted_model(lambda _, answer: answer | {"bullets": ["Hire 12 agents"]})

    assert "Hire 12 agents" in revise_deck(SMALL, 3, "Make it 12 agents", model).markdown
    with pytest.raises(DraftDeckError, match=r'unchanged.*"12" is not in the source'):
        revise_deck(SMALL, 3, "Make it shorter", model)


def test_a_slide_that_does_not_exist_is_refused():
    with pytest.raises(DraftDeckError, match="no slide 4: the deck has 3"):
        revise_deck(SMALL, 4, "Shorter", scripted_model())
