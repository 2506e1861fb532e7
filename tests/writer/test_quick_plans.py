"""The quick writer with a plan: its own, edited, or last month's."""

import re

import pytest

from draftdeck.deck import plain
from draftdeck.pipeline import Brief, Upload, make_deck, plan_deck
from tests.support.places import EXAMPLES
from tests.support.scripted import scripted_model

REPORT = """# Depot report, {month}

## {month} sales

| Region | Sales |
|---|--:|
| North | {north} |
| South | 37 |
| West | 22 |

## Staff

- Drivers: {drivers} on the road
- Packers: hiring is slow
- Clerks: no change in the office

## Risks

- Weather: staff may be late in {weather}
- Fuel: the price is rising
- Roads: the bridge is shut
"""
KEPT = 'Slide 3: your title "We are short-handed" was kept. Check that it holds for these files.'
OCTOBER = REPORT.format(month="October", north=55, drivers=240, weather="fog")
NOVEMBER = REPORT.format(month="November", north=61, drivers=255, weather="snow")


def brief(text, **options):
    return Brief([Upload("report.md", text.encode())], **options)


def forms(outcome):
    return [getattr(slide.blocks[0], "kind", slide.blocks[0].type) for slide in outcome.deck.slides]


@pytest.fixture(scope="module")
def plan():
    text = plan_deck(brief(OCTOBER), scripted_model()).markdown.replace("Visual: column", "Visual: table")
    return text.replace("## Staff", "## We are short-handed\n- Visual: points").replace(
        "## Risks", "## Risks\n- Visual: steps"
    )


@pytest.mark.parametrize(
    ("source", "slides", "language"),
    [
        (Upload("memo.md", (EXAMPLES / "support-review-en.md").read_bytes()), 8, ""),
        (Upload("報告.md", (EXAMPLES / "factory-report-ja.md").read_bytes()), 7, ""),
        (Upload("report.md", OCTOBER.encode()), None, "ja"),
        (Upload("a.csv", "\n".join(["Site,Owner", *(f"Site {n},Owner {n}" for n in range(70))]).encode()), None, ""),
    ],
    ids=["en", "ja", "translated", "pages"],
)
def test_a_saved_plan_gives_the_same_calls_and_deck_as_none(source, slides, language):
    direct, followed = [], []
    wanted = Brief([source], slides=slides, language=language)
    saved = plan_deck(wanted, scripted_model()).markdown

    first = make_deck(wanted, scripted_model(requests=direct, parallel=1))
    second = make_deck(Brief([source], plan=saved), scripted_model(requests=followed, parallel=1))

    assert [one.messages for one in followed] == [one.messages for one in direct]
    assert (second.markdown, second.warnings) == (first.markdown, first.warnings)


def test_last_months_plan_gives_the_same_sections_and_forms_from_new_files(plan):
    old, new = (make_deck(brief(text, plan=plan), scripted_model()) for text in (OCTOBER, NOVEMBER))
    sales, staff, risks = (slide.model_dump_json() for slide in new.deck.slides)

    assert forms(new) == forms(old) == ["table", "bullets", "steps"]
    assert (new.deck.title, new.warnings, old.deck.slides[1].title) == (
        "Depot report, November",
        (KEPT,),
        "We are short-handed",
    )
    assert ["61" in sales, "255" in staff, "snow" in staff, "snow" in risks] == [True, True, False, True]
    assert not re.search(r"October|\b240\b|fog", new.markdown)
    assert new.deck.slides[1].title == "We are short-handed"


@pytest.mark.parametrize("names_sections", [True, False], ids=["with sections", "headings alone"])
def test_a_renewed_plan_has_a_heading_in_every_row(names_sections):
    old = plan_deck(brief(OCTOBER), scripted_model()).markdown
    old = old if names_sections else re.sub("- Section: .*\n", "", old)

    renewed = plan_deck(brief(NOVEMBER, plan=old), scripted_model())

    assert (renewed.markdown, renewed.warnings) == (plan_deck(brief(NOVEMBER), scripted_model()).markdown, ())
    assert re.findall("^## (.*)", renewed.markdown, re.MULTILINE) == ["November sales", "Staff", "Risks"]


def test_a_section_that_is_gone_gets_no_other_passages_and_a_new_one_is_named():
    old = plan_deck(brief(OCTOBER), scripted_model()).markdown

    outcome = make_deck(brief(NOVEMBER.replace("## Staff", "## Vans"), plan=old), scripted_model())

    assert "hold nothing" in plain(outcome.deck.slides[1].blocks[0].text)
    assert ["under Vans" in outcome.warnings[0], 'no evidence for "Staff"' in outcome.warnings[1]] == [True, True]


def test_a_table_that_shrank_needs_fewer_pages_and_keeps_every_row():
    def sites(count):
        return Upload("a.csv", "\n".join(["Site,Owner", *(f"Site {n},Owner {n}" for n in range(count))]).encode())

    old = plan_deck(Brief([sites(50)]), scripted_model()).markdown
    slides = make_deck(Brief([sites(25)], plan=old), scripted_model()).deck.slides

    assert 1 < len(slides) < old.count("\n## ")
    assert [row[0] for slide in slides for row in slide.blocks[0].rows] == [f"Site {n}" for n in range(25)]


def test_a_charts_kind_is_followed_and_a_form_that_cannot_be_had_is_named(plan):
    edited = plan.replace("Visual: table", "Visual: pie").replace("Visual: steps", "Visual: gantt")

    outcome = make_deck(brief(NOVEMBER, plan=edited), scripted_model())

    assert forms(outcome)[0] == "pie"
    assert outcome.warnings == (KEPT, 'Slide 4: the quick writer could not show it as "gantt", as the plan asks.')


def test_the_plan_of_a_topic_gives_the_same_deck_with_no_second_outline():
    requests, wanted = [], Brief(topic="Moving office", slides=3)
    model = scripted_model(lambda _, answer: answer | {"slides": headlines} if "slides" in answer else None, requests)
    headlines = [{"headline": "The lease is ending", "visual": "cards"}, {"headline": "We move", "visual": "bullets"}]

    outcome = make_deck(Brief(plan=plan_deck(wanted, model).markdown), model)

    assert [request.purpose for request in requests] == ["storyline", "slide", "slide"]
    assert outcome.markdown == make_deck(wanted, model).markdown
