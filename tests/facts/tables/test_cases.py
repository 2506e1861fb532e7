"""One small table for each kind of wrong sum. The descriptions are a larger model's recorded replies."""

import json
from functools import cache

import pytest

from draftdeck.making.facts.index import Index
from draftdeck.making.sources import read_document
from draftdeck.making.writer.descriptions import describe_tables
from draftdeck.pipeline import Control, Model, Reply, Upload, sum_tables
from tests.support.command import draftdeck
from tests.support.places import DATA
from tests.support.tables import ask, first_column

FOLDER = DATA / "sums"
CASES = json.loads((FOLDER / "cases.json").read_text(encoding="utf-8"))
REPLIES = json.loads((FOLDER / "replies.json").read_text(encoding="utf-8"))


def path_of(start):
    return next(FOLDER.glob(f"{start}*"))


def recorded(name):
    return Model(lambda _: Reply(json.dumps(REPLIES[name])), 131_072)


def careless():
    """Takes every column for an amount, and every label for a category."""

    def answer(request):
        fields = request.schema["properties"]
        return Reply(json.dumps({name: "amount" if "enum" in shape else [] for name, shape in fields.items()}))

    return Model(answer, 131_072)


def report(name, model):
    found = sum_tables([Upload(name, (FOLDER / name).read_bytes())], model)
    return "\n".join([found.markdown, *found.warnings])


@cache
def index(start):
    path = path_of(start)
    found = Index([read_document(path.read_bytes(), path.name)])
    assert describe_tables(found, recorded(path.name), Control(), every=True) == []
    return found


@pytest.mark.parametrize("name", CASES)
def test_the_report_has_the_right_sums_and_none_that_is_wrong(name):
    text = report(name, recorded(name))

    assert [figure for figure in CASES[name]["present"] if figure not in text] == []
    assert [figure for figure in CASES[name]["absent"] if figure in text] == []


@pytest.mark.parametrize("model", [None, careless()], ids=["no model", "a careless one"])
@pytest.mark.parametrize("name", CASES)
def test_no_sum_that_the_figures_contradict_is_given(name, model):
    text = report(name, model)

    assert [figure for figure in CASES[name]["absent"] if figure in text] == []


@pytest.mark.parametrize(
    ("case", "query", "label", "figure"),
    [
        ("01", {"measure": "世帯数", "groups": ["県"]}, "青波県", 26_401),
        ("02", {"measure": "来場者数", "groups": ["month"]}, "Total", 77_460),
        ("03", {"measure": "売上", "groups": ["支店"]}, "福岡", 36_881),
        ("04", {"measure": "残高"}, "Total", 1_483_000),
        ("05", {"measure": "実績", "period": "下期"}, "Total", 5_378),
        ("06", {"measure": "売上", "groups": ["部門"]}, "東京", 18_472),
        ("07", {"measure": "売上", "period": "latest", "groups": ["month"]}, "2026-03", 1_225),
        ("08", {"measure": "Takings", "groups": ["month"]}, "2026-06 (only 2026-06-01 to 2026-06-10)", 10_000),
        ("09", {"measure": "Amount", "groups": ["GL Account"]}, "61000", 3_747),
        ("10", {"measure": "人口"}, "Total", 289_078),
        ("13", {"measure": "予算額"}, "Total", 109_163),
        ("30", {"measure": "Members", "filters": ["Branch = Branch AE"]}, "Total", 5_035),
        ("33", {"measure": "Sales", "groups": ["Product"]}, "Rope", 19_065),
        ("34", {"measure": "Cost", "groups": ["month"]}, "2026-07", None),
    ],
)
def test_each_kind_has_its_right_value(case, query, label, figure):
    assert first_column(index(case), **query)[label] == figure


def test_a_month_is_compared_with_the_budget_of_that_month():
    [march] = ask(index("12"), measure="実績", period="latest", against=["budget"]).values()

    assert list(march.values())[:3] == [817, 837, -20]


def test_a_ratio_to_last_year_is_neither_summed_nor_subtracted():
    results = [one.result for one in index("11").excerpts.values() if one.result]

    assert results
    assert not any("前年比" in column.label for result in results for column in result.columns)


def test_a_count_does_not_take_the_money_unit_of_the_caption():
    assert {"売上 (千円)", "件数"} <= set(index("14").excerpts["T1a"].part.header)


def test_an_error_cell_is_named_with_its_column():
    assert ['"Cost"' in warning and "#REF!" in warning for warning in index("34").warnings] == [True]


def test_without_a_model_only_what_the_file_itself_adds_is_summed():
    months, codes = report("02-whole-in-each-period.csv", None), report("09-code-or-date-summed.csv", None)

    assert "| 2026-04 | 20,097 |" in months
    assert "77,460" not in months
    assert "SUM(" not in codes
    assert "levels, rates or codes: Cost Center, GL Account, Amount" in codes


def test_the_story_of_a_workbook_is_found_across_its_sheets():
    texts = [one.text for one in index("出荷").findings]

    assert "瓶詰食品 / 南潟センター alone: from 0.56% in 2026-07 to 4.41% in 2026-10" in texts[0]
    assert "2026-04 to 2026-10: 144,381,860円 against 149,200,000円" in texts[1]
    assert "stands at 4,763" in texts[2]
    assert not any("32,163" in one.text for one in index("出荷").excerpts.values())


def test_the_command_prints_the_report_and_names_the_rows_that_it_leaves_out():
    done = draftdeck("sums", path_of("01"), "--no-model")

    assert (done.returncode, "| Total | 93,603 |" in done.stdout) == (0, True)
    assert "青波県, 白峰県, 緑野県, 朝霧県" in " ".join(done.stderr.split())
