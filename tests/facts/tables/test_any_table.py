"""No table, description or query, however senseless, fails in any way but with a reason."""

import random
from contextlib import suppress

import pytest

from draftdeck.making.facts.index import Index
from draftdeck.making.facts.tables import Description, Query, QueryError, Role, query_prompt
from draftdeck.making.facts.tables.description import LABELS, MEASURES, ROW_ROLES
from draftdeck.making.facts.tables.meaning import Inquiry
from draftdeck.making.facts.tables.query import COMPARISONS, WAYS
from draftdeck.making.facts.tables.report import report
from draftdeck.making.sources import Document, Place, SourceTable

HEADERS = [
    "",
    "Sales",
    "予算",
    "Month",
    "年度",
    "Year",
    "Day",
    "ID",
    "Rate (%)",
    "Total",
    "4月",
    "5月 予算",
    "Q1",
    "2031",
]
HEADERS += ["Unit", "Site", "Sales (千円)", "前期", "当期", "Week 1", "Week 2", "5月", "column", "value", "count"]
KINDS = [
    ["0", "1", "2", "3", "-5", "1,200", "0.5"],
    ["0", "", "1e300", "999999999999999999999", "1e-30", "#REF!", "12%", "$5", "3.5億円"],
    ["A", "a", "B", "Total", "合計", "Average", "全社", "", "-", "〃", "A total"],
    ["予算", "実績", "差異", "Last year"],
    ["2031-01-05", "2031-02-28", "2032-02-29", "1900-01-01", "2099-12-31", ""],
    ["4月", "5月", "1月", "12月", "上期", "4月上旬", "2/29"],
    ["2030", "2031", "FY26", "第1期", "2026年3月期", "前期"],
    ["Week 1", "Week 53", "2031-W01", "Q1", "2031 Q2", "4-6月", "Day 3"],
]
PERIODS = ["", "", "latest", "previous", "year to date", "last 3", "last 0", "latest year-1", "4月", "2031", "Q1 to Q2"]


def any_table(chance):
    kinds = [chance.choice([*KINDS, KINDS[0], KINDS[0]]) for _ in range(chance.randint(1, 6))]
    pools = [chance.sample(kind, chance.randint(1, len(kind))) for kind in kinds]
    rows = [tuple(map(chance.choice, pools)) for _ in range(chance.choice([0, 1, 3, 14, 30]))]
    return SourceTable(
        Place("t.csv"),
        tuple(chance.choices(HEADERS, k=len(kinds))),
        tuple(rows),
        chance.choice(["", "2031年度 単位：千円"]),
    )


def try_seed(seed):
    chance = random.Random(seed)
    index = Index([Document("t.csv", "", tuple(any_table(chance) for _ in range(chance.randint(1, 2))))])
    names = [name for table in index.tables for name in table.description.columns] or [""]
    kinds = ["period", "ignore", *LABELS, *MEASURES, *["amount"] * 12]
    for table in list(index.tables):
        columns = {
            name: Role(chance.choice(kinds), chance.choice(names))
            for name in table.description.columns
            if chance.random() < 0.5
        }
        columns = {
            name: role if role.kind in ("key", "repeated", "budget") else Role(role.kind)
            for name, role in columns.items()
        }
        rows = {chance.choice(KINDS[2] + KINDS[3]): chance.choice(ROW_ROLES)}
        index.describe({table.id: Description(columns=columns, rows=rows, year_start=chance.randrange(13))})
    index = index.presuming() if chance.random() < 0.5 else index
    Inquiry(list(index.tables), index.documents).question()
    texts = [
        report(index.tables, "ja"),
        query_prompt(index.tables),
        *index.warnings,
        *(one.text for one in index.excerpts.values()),
    ]
    for _ in range(8):
        query = Query(
            "T1",
            tuple(
                f"{chance.choice(names)} {chance.choice('=<')} {chance.choice(chance.choice(KINDS))}"
                for _ in range(chance.randrange(2))
            ),
            tuple(chance.choices([*names, "period", "month", "year", "week"], k=chance.randrange(3))),
            chance.choice(["", *names]),
            chance.choice([*WAYS, "sum", "sum"]),
            chance.choice(PERIODS),
            tuple(chance.sample(COMPARISONS, chance.randrange(2))),
            chance.choice(["", "", "", *names]),
            top=chance.randrange(3),
        )
        with suppress(QueryError):
            excerpt = index.run(index.tables.relative(query), "Q1")
            texts.append(index.rerun(excerpt.query).text)
    return texts


@pytest.mark.parametrize("start", [0, 100])
def test_any_table_is_reported_on_and_any_query_is_answered_or_refused(start):
    assert all(try_seed(seed)[0].startswith("# T1") for seed in range(start, start + 100))
