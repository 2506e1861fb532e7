import json
import re
import zipfile
from io import BytesIO

import pytest

from draftdeck.errors import DraftDeckError
from draftdeck.making.writer.each import storyline
from draftdeck.pipeline import Brief, Design, ModelError, Upload, make_decks, plan_deck, refresh_deck
from draftdeck.pipeline.each import file_names
from tests.support.branches import MARKS, STORYLINE, all_text, branch_model, memo, traces, workbook
from tests.support.command import draftdeck
from tests.support.planned import asked, planned_model, slide_number
from tests.support.replay import ReplayEngine
from tests.support.scripted import answer

SOURCES = [workbook(), memo()]
WITH_EVIDENCE = Design(notes="evidence")


def decks_of(model=None, compare=False, **brief):
    found = list(make_decks(Brief(SOURCES, **brief), "Branch", model or branch_model(), WITH_EVIDENCE, compare=compare))
    assert [(one.value, one.error) for one in found] == [(name, "") for name in MARKS]
    return {one.value: one.outcome for one in found}


def titles(outcome):
    return [slide.title for slide in outcome.deck.slides]


def assert_apart(decks):
    for branch, outcome in decks.items():
        text = all_text(outcome.pptx)
        assert f"{MARKS[branch]:,}" in text or str(MARKS[branch]) in text
        assert branch in outcome.deck.title
        assert traces("\n".join([text, outcome.markdown, *outcome.warnings]), branch) == set()


@pytest.fixture(scope="module")
def requests():
    return []


@pytest.fixture(scope="module")
def decks(requests):
    return decks_of(branch_model(requests))


def test_no_part_of_a_deck_has_a_trace_of_another_branch(decks):
    assert_apart(decks)
    assert traces(all_text(decks["Ashford"].pptx), "Conway") >= {"Quillon", "1,357"}
    pictures = [
        any("/media/" in name for name in zipfile.ZipFile(BytesIO(one.pptx)).namelist()) for one in decks.values()
    ]
    assert pictures == [False, True, False]


def test_no_writer_is_shown_two_branches(decks, requests):
    for request in (one for one in requests if one.purpose != "tables"):
        text = "\n".join(message.content for message in request.messages)
        assert any(not traces(text, branch) for branch in MARKS), request.purpose


def test_the_storyline_is_written_once_and_each_title_is_of_its_own_data(decks, requests):
    assert [one.purpose for one in requests].count("storyline") == 1
    assert sum(one.purpose == "slide" for one in requests) == len(STORYLINE["slides"]) + len(MARKS)
    assert [titles(one)[:2] for one in decks.values()] == [
        ["Ashford's sales rose to $1,357K", "Quillon is the largest customer"],
        ["Brixham's sales fell to $2,468K", "Vesper is the largest customer"],
        ["Conway's sales rose to $7,913K", "Zephyr is the largest customer"],
    ]


def test_a_branch_without_a_slides_data_does_not_get_it(decks):
    assert ["Stock is steady" in titles(one) for one in decks.values()] == [True, True, False]
    assert decks["Conway"].warnings == (
        "The sources have nothing of Conway for slide 4 of the storyline, so it was left out.",
    )


@pytest.mark.parametrize("failure", ["no change", "no answer"])
def test_a_claim_that_does_not_hold_is_never_carried_over(failure):
    def change(request, _):
        if request.purpose == "adapt" and failure == "no answer":
            raise ModelError("The engine is down.")
        return request.purpose == "adapt" and {"changes": []}

    decks = decks_of(branch_model(change=change))

    assert "sales rose" not in decks["Brixham"].markdown.lower()
    assert_apart(decks)


def test_a_typed_figure_becomes_the_branchs_own_and_the_cover_claims_nothing():
    def change(request, usual):
        if request.purpose == "storyline":
            return usual | {"title": "Quillon carries Ashford", "subtitle": "Sales are rising"}
        return slide_number(request) == 3 and usual | {"text": ["Quillon bought $1,357,168 in 2026-11"]}

    decks = decks_of(branch_model(change=change))

    assert "Zephyr bought $7,913K" in decks["Conway"].markdown
    assert (decks["Brixham"].deck.title, decks["Brixham"].deck.subtitle) == ("Brixham", "")
    assert_apart(decks)


def test_rows_that_were_picked_because_they_fell_are_those_that_fell_here():
    steps = {"Ashford": (900, 500, -300, -100), "Brixham": (-900, -700, 500, 100), "Conway": (900, 700, 500, 100)}
    rows = [
        f"{month},{branch},{item},{5000 + (step if month == '2026-11' else 0)}"
        for month in ("2026-08", "2026-09", "2026-10", "2026-11")
        for branch, own in steps.items()
        for item, step in zip(("Rope", "Twine", "Chain", "Wire"), own, strict=True)
    ]
    query = {"table": "T1", "measure": "Sales", "groups": ["Item"], "period": "latest", "against": ["previous"]}
    slides = [{"title": "Items to look into", "visual": "table", "evidence": "Q1"}]

    def change(request, _):
        if slide_number(request):
            falls = re.findall(r"^(\d+): (?:Chain|Wire)", asked(request.messages), re.MULTILINE)
            return {"columns": request.schema["properties"]["columns"]["items"]["enum"][:3], "rows": falls, "text": []}
        return None

    model = planned_model(STORYLINE | {"slides": slides, "queries": [query | {"order": "gap"}]}, change=change)
    source = Upload("sales.csv", "\n".join(["Month,Branch,Item,Sales", *rows]).encode())

    shown = [one.outcome.markdown.split("::: source")[0] for one in make_decks(Brief([source]), "Branch", model)]

    items = [set(re.findall(r"^\| (Rope|Twine|Chain|Wire)", one, re.MULTILINE)) for one in shown]
    assert items == [{"Chain", "Wire"}, {"Rope", "Twine"}, {"Rope", "Twine", "Chain", "Wire"}]


def test_small_talk_gets_no_slide():
    def change(request, _):
        return request.purpose == "selection" and {"unfit": request.schema["properties"]["unfit"]["items"]["enum"]}

    assert [len(titles(one)) for one in decks_of(branch_model(change=change)).values()] == [3, 3, 2]


def test_the_quick_writer_keeps_them_apart_too():
    assert_apart(decks_of(writer="quick", topic="Review. Conway made $7,913."))


@pytest.mark.parametrize("writer", ["planned", "quick"])
def test_a_plan_of_the_whole_company_gives_its_slides_and_none_of_its_figures(writer):
    slides = [
        {"title": "Conway has 7,913 square metres", "visual": "column", "evidence": "P3"},
        {"title": "We have 9,876 customers", "visual": "table", "evidence": "P2"},
    ]
    whole = planned_model({"title": "Brixham leads", "subtitle": "9,876 customers", "slides": slides})
    plan = plan_deck(Brief(SOURCES, writer=writer), whole).markdown

    def change(request, usual):
        if request.purpose == "storyline":
            assert not traces(asked(request.messages), "Ashford")
            return usual | {"slides": usual["slides"][:2]}
        return None

    decks = decks_of(branch_model(change=change), plan=plan, writer=writer)

    assert "7,913" in plan or writer == "quick"
    assert {one.writer for one in decks.values()} == {writer}
    assert_apart(decks)


def test_a_comparison_has_the_others_main_figure_and_nothing_finer():
    def change(request, usual):
        if request.purpose == "storyline":
            name = re.search(r"## Comparison\n\[(\w+)", asked(request.messages))[1]
            return usual | {"slides": [{"title": "Ashford among the branches", "visual": "bar", "evidence": name}]}
        return None

    outcome = decks_of(branch_model(change=change), compare=True)["Brixham"]

    assert titles(outcome)[0] == "Brixham among the branches"
    assert {one for one in traces(outcome.markdown, "Brixham") if one[0].isalpha()} == {"Ashford", "Conway"}
    assert "| Conway | 7.91 |" in outcome.markdown


def test_a_deck_refreshes_from_the_full_file_with_its_own_rows(decks):
    refreshed = refresh_deck(Upload("deck.pptx", decks["Brixham"].pptx), [workbook(months=6), memo()])

    text = all_text(refreshed.pptx)
    assert [bool(re.search(r"\bDec\b", one)) for one in (all_text(decks["Brixham"].pptx), text)] == [False, True]
    assert "2,468,110" in text
    assert traces(text, "Brixham") == set()


def test_one_decks_failure_loses_no_other(monkeypatch):
    def titled(title, owners, value, language):
        return title if value != "Brixham" else 1 / 0

    monkeypatch.setattr(storyline, "titled", titled)

    found = list(make_decks(Brief(SOURCES), "Branch", branch_model()))

    assert [bool(one.outcome) for one in found] == [True, False, True]
    assert found[1].error.startswith("Brixham has no deck")


@pytest.mark.parametrize(
    ("source", "column", "cause"),
    [
        (SOURCES[0], "Brunch", 'called "Brunch". Choose from Month, Branch code, Manager, Customer, Branch'),
        (SOURCES[1], "Branch", "no table with the column"),
        (Upload("a.csv", b"Name,Sales\n" + b"".join(b"Shop %d,5\n" % n for n in range(300))), "Name", "has 300 values"),
    ],
)
def test_a_bad_column_is_refused_before_any_call(source, column, cause):
    requests = []

    with pytest.raises(DraftDeckError, match=cause):
        make_decks(Brief([source], topic="Review"), column, branch_model(requests))

    assert requests == []


def test_files_get_safe_and_distinct_names():
    names = list(file_names("review", ["A/B", "a／b", "../up", "x" * 90 + "1", "x" * 90 + "2", "CON", "."]).values())

    assert len({name.casefold() for name in names}) == 7
    assert names[:2] == ["review - A／B.pptx", "review - a／b (2).pptx"]
    assert all(re.fullmatch(r'review -[^\\/:*?"<>|]*\.pptx', name) for name in names)


@pytest.mark.slow
def test_the_command_saves_each_deck_with_its_markdown(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "sales.xlsx").write_bytes(SOURCES[0].data)

    def reply(seen):
        return answer(seen.body["messages"], seen.body["response_format"]["json_schema"]["schema"])

    with ReplayEngine(reply) as engine:
        options = ("--writer", "quick", "--url", engine.url, "--json")
        made = draftdeck("make", "sales.xlsx", "--each", "Branch", "-o", "out/r.pptx", *options)

    job = json.loads(made.stdout)
    assert [one["output"] for one in job["each"]] == [f"out/r - {one}.pptx" for one in MARKS]
    assert job["slides"] == sum(one["slides"] for one in job["each"])
    for branch in MARKS:
        files = list((tmp_path / "out").glob(f"r - {branch}.*"))
        assert len(files) == 2
        assert not any(traces(all_text(file.read_bytes()), branch) for file in files)
