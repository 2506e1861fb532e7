"""Claims follow the figures: a false one is rewritten and reviewed, or else marked on its slide."""

import json
import re

import pytest

from draftdeck.pipeline import Model, ModelError, Reply, Upload, refresh_deck
from tests.refresh.test_reports import CASES, upload
from tests.refresh.test_safety import JULY, JUNE, SALES, chart, deck_with
from tests.support.monthly import contents, workbook

LEADER = "North sold the most, at $43,781."


def model(rewrites=None, failed=(), choice="none", requests=None, **options):
    """Rewrites the lines that start with a key of `rewrites`."""

    def ask(request):
        asked = request.messages[-1].content
        if requests is not None:
            requests.append(request)
        if request.purpose == "links":
            return Reply(json.dumps(dict.fromkeys(request.schema["properties"], choice)))
        lines = re.findall(r"^(\d+)\. (.*)", asked.partition("Lines:")[2], re.MULTILINE)
        own = [
            {"line": at, "text": new}
            for at, line in lines
            for old, new in (rewrites or {}).items()
            if line.startswith(old)
        ]
        return Reply(json.dumps({"rewrites": own, "failed": list(failed)}))

    return Model(ask, **{"context_tokens": 131_072, **options})


def line_after(line, **options):
    return contents(refresh_deck(deck_with(line, change=chart), JULY, JUNE, **options).pptx)[1][2]


@pytest.mark.parametrize(
    ("line", "new"),
    [
        (LEADER, "[Check] North sold the most, at $39,018."),
        ("North sales rose 6.1% on the month before.", "[Check] North sales rose -10.9% on the month before."),
        ("South sales fell.", "[Check] South sales fell."),
        ("Sales have grown for two months in a row.", "[Check] Sales have grown for two months in a row."),
        ("West sales rose 18.8% on the month before.", "West sales rose 5.8% on the month before."),
        ("West sold the least.", "West sold the least."),
        ("West sales rose.", "West sales rose."),
        ("Staff morale is higher.", "Staff morale is higher."),
    ],
)
def test_with_no_model_only_what_may_now_be_false_is_marked(line, new):
    assert line_after(line) == new


def test_a_rewritten_sentence_takes_the_links_of_its_new_figures():
    mender = model({"North sold": "South sold the most, at $44,675."})
    result = refresh_deck(deck_with(LEADER, change=chart), JULY, JUNE, mender)
    assert contents(result.pptx)[1][2] == "South sold the most, at $44,675."
    assert [one.kind for one in result.report.changes][-1] == "claim"
    assert not result.report.left

    rows = [[month, *pair] for month, own in SALES.items() for pair in own.items()]
    rows += [["2026-08", "North", 40_100], ["2026-08", "South", 47_003], ["2026-08", "West", 9_870]]
    august = [workbook("sales.xlsx", Sales=[["Month", "Region", "Sales ($)"], *rows])]

    assert (
        contents(refresh_deck(Upload("deck.pptx", result.pptx), august).pptx)[1][2]
        == "South sold the most, at $47,003."
    )


def fails(_):
    raise ModelError("The engine is down.")


@pytest.mark.parametrize(
    "mender",
    [
        model({"North sold": "South sold the most, at $45,000."}),
        model({"North sold": "West sold the most."}, failed=["1"]),
        model(),
        model({"North sold": "South sold the most."}, context_tokens=4096),
        Model(fails, 131_072),
    ],
    ids=["invents a figure", "fails its review", "sees no fault", "is too small", "is down"],
)
def test_a_false_claim_that_the_model_does_not_soundly_mend_is_marked(mender):
    assert line_after(LEADER, model=mender) == "[Check] North sold the most, at $39,018."


def test_a_mark_stays_until_a_model_mends_its_sentence():
    marked = Upload("deck.pptx", refresh_deck(deck_with(LEADER, change=chart), JULY, JUNE).pptx)

    again = refresh_deck(marked, JULY)
    mended = refresh_deck(marked, JULY, model=model({"North sold": "South sold the most, at $44,675."}))

    assert again.pptx == marked.data
    assert [one.reason for one in again.report.left] == ["an earlier refresh marked it"]
    assert contents(mended.pptx)[1][2] == "South sold the most, at $44,675."


@pytest.mark.parametrize(("choice", "new"), [("1", "The coast took $16.2K."), ("none", "The coast took $15.3K.")])
def test_the_model_settles_a_figure_that_only_its_meaning_can_link(choice, new):
    requests = []

    result = refresh_deck(deck_with("The coast took $15.3K."), JULY, JUNE, model(choice=choice, requests=requests))

    assert contents(result.pptx)[1][2] == new
    assert "⟦$15.3K⟧.\n  1: Sales, Sales, West, 2026-06" in requests[0].messages[-1].content


def test_the_model_is_told_of_a_budget_only_beside_the_measure_that_it_is_for():
    deck, new, old = (upload(CASES / "outdoor-orders-en" / name) for name in ("deck.pptx", "new.xlsx", "old.xlsx"))
    requests = []

    refresh_deck(deck, [new], [old], model(choice="1", requests=requests))

    facts = [line for one in requests for line in one.messages[-1].content.splitlines() if "Sales budget" in line]
    assert any("Net amount" in line for line in facts)
    assert not any("Qty" in line for line in facts)
