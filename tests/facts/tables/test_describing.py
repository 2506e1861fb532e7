import json

import pytest
import yaml

from draftdeck.errors import DraftDeckError
from draftdeck.making.facts.index import Index
from draftdeck.making.facts.tables import written
from draftdeck.making.sources import read_document
from draftdeck.making.writer.descriptions import describe_tables
from draftdeck.pipeline import Control, Model, ModelError, Reply, Upload, sum_tables
from tests.support.tables import ask, csv, described, first_column, index_of

ROWS = [
    (f"2031-{month:02}", site, word, figure + month)
    for month in range(1, 8)
    for site in "AB"
    for word, figure in (("Soll", 50), ("Ist", 40))
]
TABLE = csv("Month,Site,Art,Wert", ROWS)


def answering(*replies):
    requests, waiting = [], list(replies)

    def answer(request):
        requests.append(request)
        return Reply(json.dumps(waiting.pop(0)))

    return Model(answer, 131_072), requests


def test_rows_are_asked_about_only_once_their_column_is_said_to_hold_scenarios():
    index = index_of(TABLE)
    model, requests = answering({"d": "amount", "apart": [], "scenario": ["c"]}, {"e": "budget", "f": "actual"})

    assert describe_tables(index, model, Control()) == []
    assert [list(one.schema["properties"]) for one in requests] == [["d", "apart", "scenario"], ["e", "f"]]
    assert list(ask(index, measure="Wert", period="latest", against=["budget"])["Total"].values())[:3] == [94, 114, -20]


def test_a_stored_description_needs_no_call_and_serves_a_longer_file():
    old = index_of(csv("Month,Site,Art,Wert", ROWS[:-4]))
    describe_tables(old, answering({"d": "amount", "scenario": ["c"]}, {"e": "budget", "f": "actual"})[0], Control())
    new, (model, requests) = index_of("Notes,By\nNone,Ann\n", TABLE), answering()

    assert new.describe(described(yaml.safe_dump(written(old.descriptions)))) == {"T1": "T2"}
    assert (describe_tables(new, model, Control()), requests) == ([], [])
    assert first_column(new, measure="Wert", period="latest") == {"Total": 94}


@pytest.mark.parametrize(
    "text",
    [
        csv("Site,Sales", [*((f"S{at}s", 1000 + 7 * at) for at in range(20)), ("Total", 21_330)]),
        csv("Ticket,Status", [(1000 + at, "AB"[at % 2]) for at in range(70)]),
    ],
)
def test_no_call_is_made_where_code_is_sure(text):
    model, requests = answering()

    assert (describe_tables(index_of(text), model, Control()), requests) == ([], [])


def test_a_model_that_fails_costs_a_warning_and_the_sums_that_are_not_sure():
    def fail(_):
        raise ModelError("The engine is down.")

    found = sum_tables([Upload("t.csv", TABLE.encode())], Model(fail, 131_072))

    assert "SUM(" not in found.markdown
    assert ["engine is down" in warning for warning in found.warnings] == [True]


def test_a_small_model_is_not_asked():
    found = sum_tables([Upload("t.csv", TABLE.encode())], Model(answering()[0].ask, 4_096))

    assert ["too small" in warning for warning in found.warnings] == [True]


def test_figures_without_a_unit_may_take_the_one_currency_of_the_sources():
    files = {
        "memo.txt": "予算は600万円です。",
        "t.csv": csv("月,売上", [(f"2031-{at:02}", 500_000) for at in range(1, 13)]),
    }
    index = Index([read_document(text.encode(), name) for name, text in files.items()])

    describe_tables(index, answering({"b": "amount", "money": ["b"]})[0], Control())

    assert written(index.descriptions)["T1"]["columns"]["売上"] == "amount, in 円"
    assert index.excerpts["T1a"].result.cells["(total)", "売上"].quantity.unit == "¥"


def test_a_description_is_read_as_it_was_written():
    columns = {"A": "budget for Net sales", "B": "amount, no unit", "C": "repeated for each 目", "D": "level, in 千円"}
    tables = {"T2": {"name": "Sheet", "columns": columns, "rows": {"全国": "total"}, "year starts": "April"}}

    assert written(described(yaml.safe_dump(tables))) == tables


@pytest.mark.parametrize("month", ["4", "4月", "apr", "April", "４"])
def test_the_start_of_the_year_is_read_however_it_is_typed(month):
    assert described(f"T1: {{year starts: {month}}}")["T1"].year_start == 4


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("T1: {columns: {Sales: summable}}", 'plan.md, table T1: "Sales: summable" is not understood. .*amount, level'),
        ("T1: {rows: {West: whole}}", '"whole" is not understood. Choose from total, part'),
        ("T1: {colums: {Sales: amount}}", '"colums" is not understood. Choose from name, columns'),
        ("T1: {year starts: 13}", "year starts: 13"),
        ("T1: {columns: [Sales]}", '"columns" needs indented lines'),
    ],
)
def test_a_description_that_cannot_be_followed_says_where_and_why(text, cause):
    with pytest.raises(DraftDeckError, match=cause):
        described(text)


def test_a_description_that_the_user_typed_into_a_plan_gives_sums_with_no_model():
    plan = "---\ntables:\n  T1:\n    columns: {Art: apart, Wert: amount}\n---\n## Results\n"

    found = sum_tables([Upload("t.csv", TABLE.encode())], plan=plan)

    assert "| Ist | 616 |" in found.markdown
