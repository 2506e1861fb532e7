"""Finding jobs and exporting them."""

import csv
import io
from zoneinfo import ZoneInfo

import pytest

from draftdeck.measuring.insights import JobFilter, find_jobs, job_csv, jobs_csv
from draftdeck.serving.jobs import CallEnded, CallStarted, GatewayClosed, Reported, Status
from tests.support.history import NOON


def exported(store, wanted=None, zone=None):
    text = b"".join(jobs_csv(store, wanted or JobFilter(), zone)).decode("utf-8-sig")
    return list(csv.DictReader(io.StringIO(text, newline="")))


@pytest.mark.parametrize(
    ("wanted", "names"),
    [
        (JobFilter(search="売上"), ["売上 100%"]),
        (JobFilter(search="%"), ["売上 100%"]),
        (JobFilter(search="_"), ["Q3_plan"]),
        (JobFilter(search="q3　PLAN"), ["Q3_plan"]),
        (JobFilter(search="memory"), ["broken"]),
        (JobFilter(search="１００％"), ["売上 100%"]),
        (JobFilter(search="ｑｗｅｎ"), ["broken"]),
        (JobFilter(search="slide 97 グラフ"), ["Q3_plan"]),
        (JobFilter(search="qwen"), ["broken"]),
        (JobFilter(search="' OR 1=1 --\0"), []),
        (JobFilter(status=Status.FAILED), ["broken"]),
        (JobFilter(method="dspark"), ["Q3_plan", "売上 100%"]),
        (JobFilter(method="dspark", since=NOON + 70), ["Q3_plan"]),
    ],
)
def test_the_table_and_the_export_filter_alike(store, history, wanted, names):
    history.run().job("売上 100%").job("Q3_plan", report={"warnings": ["Slide ９７ lost its ｸﾞﾗﾌ."]})
    history.run("none", model="Qwen3").job("broken", report={"status": Status.FAILED, "error": "Out of memory"})

    assert [job["job"] for job in find_jobs(store, wanted).jobs] == names
    assert [row["job"] for row in exported(store, wanted)] == names


def test_a_failed_call_is_a_failure_until_a_report_says_otherwise(store):
    for name in ("unreported", "mended"):
        for call, status in enumerate((Status.FAILED, Status.DONE)):
            at, key = NOON + call, f"{name}-{call}"
            store.write([CallStarted(name, at, key), CallEnded(name, at + 0.5, key, status, {})])
    store.write([GatewayClosed("unreported", NOON + 2), Reported("mended", NOON + 2, slides=3)])

    assert [job["job"] for job in find_jobs(store, JobFilter(status=Status.FAILED)).jobs] == ["unreported"]


def test_pages_and_the_export_hold_each_job_once_even_if_all_began_together(store, monkeypatch):
    monkeypatch.setattr(job_csv, "_CSV_BATCH", 7)
    names = [f"job-{number:02}" for number in range(40)]
    store.write([Reported(name, NOON) for name in names])

    paged = [job["job"] for page in (1, 2, 3) for job in find_jobs(store, JobFilter(), page).jobs]

    assert paged == [row["job"] for row in exported(store)] == names[::-1]
    assert [find_jobs(store, JobFilter(), page).number for page in (-1, 99)] == [1, 3]


def test_the_export_opens_in_japanese_excel(store, history):
    history.run().job('提案書, "改"\n2', steps=10, accepted=(7, 6, 2))

    data = b"".join(jobs_csv(store, JobFilter()))
    [row] = exported(store, zone=ZoneInfo("Asia/Tokyo"))

    assert data.startswith(b"\xef\xbb\xbf")
    assert data.endswith(b"\r\n")
    assert row["job"] == '提案書, "改"\n2'
    assert row["started_at"] == "2026-04-01 21:01:01"
    assert (row["acceptance"], row["accepted_by_position"], row["queue_seconds"]) == ("0.5", "7 | 6 | 2", "")


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1+1", "@SUM(A1)", "＝1+1", "＠A", " =1", "\t=1", "\r=1", "\u200b=1"])
def test_no_cell_is_a_live_formula(store, history, text):
    history.run(model=text).job(text, report={"warnings": [text], "error": text})

    [row] = exported(store)

    assert {row[name] for name in ("job", "model", "warnings", "error")} == {f"'{text}"}
