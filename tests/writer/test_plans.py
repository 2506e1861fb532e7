import pytest

from draftdeck.deck import parse_deck
from draftdeck.errors import DraftDeckError
from draftdeck.making.writer.plan.markdown import read_plan
from draftdeck.pipeline import Brief, Upload, make_deck, plan_deck
from tests.support.places import DATA
from tests.support.planned import MEMO, SLIDES, asked, planned_model, slide_number
from tests.support.reopening import slide_texts
from tests.support.scripted import scripted_model

NEXT_MONTH = Upload(
    "memo.md", b"# Depot review\n\nRevenue fell from $100 million to $90 million.\n\nThe North earns $41 million."
)


@pytest.fixture(scope="module")
def plan():
    return plan_deck(Brief([MEMO], "Half-year results", 4, audience="The board"), planned_model())


def test_a_plan_is_markdown_with_a_prompt_for_each_slide(plan):
    assert "## Revenue grew 25% but missed its budget\n- Visual: kpi\n- Evidence: P1\n" in plan.markdown
    assert parse_deck(plan.cover).deck.title == "Depot review"
    assert "| 55" in plan.slides[1]
    assert "::: chart column" in plan.slides[1]
    assert (plan.writer, plan.warnings) == ("planned", ())


@pytest.mark.parametrize("saved", [None, *sorted((DATA / "plans").glob("format-[12].md"))])
def test_an_unchanged_plan_gives_the_deck_with_no_second_storyline(plan, saved):
    requests, text = [], saved.read_text(encoding="utf-8") if saved else plan.markdown
    outcome = make_deck(Brief([MEMO], plan="\ufeff" + text.replace("\n", "\r\n")), planned_model(requests=requests))

    fresh = make_deck(Brief([MEMO], "Half-year results", 4), planned_model())
    assert (slide_texts(outcome.pptx), outcome.warnings) == (slide_texts(fresh.pptx), ())
    assert {request.purpose for request in requests} - {"kind"} == {"slide", "review"}
    assert "The board" in requests[-1].messages[0].content + asked(requests[-1].messages)


def test_the_users_order_titles_visuals_and_wishes_are_followed(plan):
    head, summary, chart, _ = plan.markdown.split("\n## ")
    chart = (
        chart.replace("earns the most", "leads").replace("Visual: column", "ｖｉｓｕａｌ：Bar chart")
        + "Keep it plain.\n"
    )
    edited = "\n## ".join([head, chart, summary, "Drivers are short\n"])
    found = {"slides": [{"evidence": name, "visual": "points"} for name in ("T1", "P1", "P4")]}
    requests, slides = [], {2: SLIDES[3] | {"title": "The model's own title"}, 3: SLIDES[2]}
    outcome = make_deck(Brief([MEMO], plan=edited), planned_model(found, slides, requests=requests))

    titles = ["The North leads", "Revenue grew 25% but missed its budget", "Drivers are short"]
    assert ([slide.title for slide in outcome.deck.slides], outcome.warnings) == (titles, ())
    assert outcome.deck.slides[0].blocks[0].kind == "bar"
    assert "Keep it plain." in next(asked(one.messages) for one in requests if slide_number(one) == 2)


def test_a_figure_typed_into_a_plan_is_checked_like_any_other(plan):
    found = {"slides": [{"evidence": name} for name in ("P1", "T1", "P3")]}
    slides = SLIDES | {4: SLIDES[4] | {"title": "We ask for a rise of 5%"}}
    outcome = make_deck(
        Brief([MEMO], plan=plan.markdown.replace("rise of 5%", "rise of 6%")), planned_model(found, slides)
    )

    assert outcome.deck.slides[2].title == "We ask for a rise of 5%"
    assert ["rise of 6%" in warning for warning in outcome.warnings] == [True]


def test_next_months_files_give_the_same_slides_with_new_messages_and_name_what_is_gone(plan):
    titles = {"Revenue fell {growth($90M, $100M)}": "P1", "The North earns $41 million": "P1 P2", "The price rise": ""}
    renewed = {"title": "Depot review", "slides": [{"title": m, "evidence": e} for m, e in titles.items()]}
    slides = {
        2: {"tiles": [{"figure": "$90M", "label": "Revenue"}], "text": ["It was $100 million"]},
        3: {"header": ["Region", "Revenue ($M)"], "rows": [["North", "41"], ["All", "90"]]},
    }
    outcome = make_deck(Brief([NEXT_MONTH], plan=plan.markdown), planned_model(renewed, slides))

    assert [slide.title for slide in outcome.deck.slides] == [
        "Revenue fell 10%",
        "The North earns $41M",
        "The price rise",
    ]
    assert outcome.deck.slides[1].blocks[0].kind == "column"
    assert outcome.warnings == ('Slide 4: the sources hold no evidence for "The price rise". Fill it in or delete it.',)


def test_the_users_words_outlast_another_file_and_only_stale_figures_are_renewed(plan):
    reworded = plan.markdown.replace("The North earns the most", "Our North leads the way").replace(
        "grew 25%", "soared 25%"
    )
    titles = ["Revenue fell {growth($90M, $100M)}", "The North is ahead", ""]
    found = [{"title": title, "evidence": "P1 P2"} for title in titles]
    slides = {
        2: {"text": ["It was $100 million"]},
        3: {"header": ["Region", "Revenue ($M)"], "rows": [["North", "41"], ["All", "90"]]},
    }
    brief, model = Brief([NEXT_MONTH], plan=reworded), planned_model({"title": "Depot review", "slides": found}, slides)
    outcome = make_deck(brief, model)

    assert [slide.title for slide in outcome.deck.slides[:2]] == ["Revenue fell 10%", "Our North leads the way"]
    assert (
        'Slide 2: "Revenue soared 25% but missed its budget" was brought up to date with these files.'
        in outcome.warnings
    )
    assert [
        read_plan(plan_deck(brief, model).markdown).is_users(title)
        for title in ("Our North leads the way", "Depot review")
    ] == [True, False]


def test_the_quick_writer_keeps_the_users_words_for_new_files_and_says_so(plan):
    reworded = plan.markdown.replace("The North earns the most", "The North is our pride")
    outcome = make_deck(Brief([Upload("memo.md", MEMO.data.replace(b"240", b"250"))], plan=reworded), scripted_model())

    assert outcome.deck.slides[1].title == "The North is our pride"
    assert (
        'Slide 3: your title "The North is our pride" was kept. Check that it holds for these files.'
        in outcome.warnings
    )


def test_a_plan_keeps_its_tables_and_queries_and_a_corrected_description_changes_the_sums():
    rows = "".join(f"2030-{month:02}-28,{site},{10 * month}\n" for month in range(1, 8) for site in ("Hull", "York"))
    stock = Upload("stock.csv", f"Date,Site,Crates\n{rows}".encode())
    slides = [{"title": "Hull is like York", "visual": "column", "evidence": "Q1"}]
    storyline = {
        "title": "Crates",
        "queries": [{"table": "T1", "measure": "Crates", "groups": ["Site"]}],
        "slides": slides,
    }

    def first_column(request, _):
        return slide_number(request) and {"columns": request.schema["properties"]["columns"]["items"]["enum"][:1]}

    def charted(text):
        requests = []
        outcome = make_deck(Brief([stock], plan=text), planned_model(storyline, change=first_column, requests=requests))
        return outcome.deck.slides[0].blocks[0].rows[0][1], "tables" in {request.purpose for request in requests}

    saved = (DATA / "plans" / "format-2-with-tables.md").read_text(encoding="utf-8")
    fresh = plan_deck(Brief([stock], slides=2), planned_model(storyline)).markdown

    assert charted(saved) == charted(fresh) == ("280", False)
    assert charted(saved.replace("Crates: amount", "Crates: level")) == ("70", False)


def test_a_plan_of_format_1_still_runs_its_query():
    orders = Upload("orders.csv", ("Site,Sales ($)\n" + "North,10\nSouth,20\n" * 40).encode())
    query = "{table: T1, filters: [], groups: [Site], measure: Sales, way: sum}"
    head = f"---\nplan: 1\nqueries:\n  Q1: {query}\nstamp: 0123456789-edited\n---\n"
    text = f"{head}# Sales\n## South leads\n- Visual: points\n- Evidence: Q1\n"
    found = {"title": "Sales", "slides": [{"title": "", "evidence": "Q1"}]}
    outcome = make_deck(Brief([orders], plan=text), planned_model(found, {2: {"text": ["South sold $800"]}}))

    assert (slide_texts(outcome.pptx)[1].splitlines()[:2], outcome.warnings) == (["South leads", "South sold $800"], ())


def test_without_a_capable_model_no_old_conclusion_outlives_its_files(plan):
    outcome = make_deck(Brief([NEXT_MONTH], plan=plan.markdown), scripted_model())
    texts = " ".join(slide_texts(outcome.pptx))

    assert outcome.slides == 4
    assert ["$90 million" in texts, "grew" in texts, "5%" in texts] == [True, False, False]


def test_the_quick_writer_plans_by_headings_and_follows_an_edited_plan():
    plan = plan_deck(Brief([MEMO], slides=5), scripted_model())
    outcome = make_deck(Brief([MEMO], plan=plan.markdown.replace("## Staff", "## We lack drivers")), scripted_model())

    assert (plan.writer, outcome.writer, outcome.slides) == ("quick", "quick", 5)
    assert slide_texts(outcome.pptx)[-1].startswith("We lack drivers")
    assert "240" in slide_texts(outcome.pptx)[-1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Just words", "has no slides"),
        ("# T\n\n## A\n- Visual: donut", 'line 4: "donut" is not a visual'),
        ("---\ntopic: a: b\n---\n## A", "line 2"),
        ("---\ntitle: A deck\n---\n## A", '"title"'),
        ("---\nplan: 3\n---\n## A", "later DraftDeck"),
    ],
)
def test_a_plan_that_cannot_be_followed_says_where(text, message):
    with pytest.raises(DraftDeckError, match=message):
        Brief([MEMO], plan=text)


def test_a_plan_of_documents_needs_documents(plan):
    with pytest.raises(DraftDeckError, match="made from source files"):
        Brief(plan=plan.markdown)
