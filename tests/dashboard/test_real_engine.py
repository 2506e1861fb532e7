"""Chromium on `draftdeck serve` with a real model: the figures shown, a restart and a tuning."""

import pytest
from playwright.sync_api import expect
from sqlmodel import select

from draftdeck.measuring.insights import Scope
from draftdeck.measuring.insights.summaries import by_setup
from draftdeck.measuring.tuning import latest_tuning
from draftdeck.serving.jobs import Call, Job, Store
from draftdeck.serving.service import find_session
from tests.support.browsing import choose, figure, open_tab, press, wait_for_dashboard
from tests.support.serving import serving, stored, wait_until

pytestmark = pytest.mark.engine

REPETITIVE = [{"role": "user", "content": "Repeat this line five times: sales rose in the north and in the south."}]


@pytest.fixture
def gateway():
    with serving("--profile", "smollm2-135m", "--method", "ngram", "--depth", "3", dashboard=True) as served:
        wait_for_dashboard(served.dashboard_url)
        yield served


def record_deck(gateway, job):
    for _ in range(2):
        gateway.chat(job, messages=REPETITIVE, max_tokens=40, temperature=0).raise_for_status()
    gateway.report(job, slides=3, seconds=0.01)


def test_a_day_with_the_dashboard(gateway, visit):
    page = visit(gateway.dashboard_url)
    expect(page.locator("#overview")).to_contain_text("No jobs yet")
    expect(page.locator("#status")).to_contain_text("ngram, depth 3")
    press(page, "What to paste into Dify")
    expect(page.get_by_label("Depth", exact=True)).to_have_value("3")
    open_tab(page, "Overview")

    record_deck(gateway, "first")
    record_deck(gateway, "second")
    check_figures_against_the_database(page)
    restart_lets_a_running_job_finish(page, gateway)
    record_deck(gateway, "plain")
    open_tab(page, "Compare")
    expect(page.locator("#compare tbody tr")).to_contain_text(["no drafting In use", "ngram, depth 3"])
    expect(page.locator("#compare tbody td:nth-child(2)")).to_contain_text(["1 deck", "3 decks"])
    open_tab(page, "Overview")
    expect(figure(page, "overview", "seconds_per_deck").locator(".change")).to_have_count(1)
    a_stopped_tuning_restores_the_engine(page)


def check_figures_against_the_database(page):
    with Store() as store, store.session() as session:
        jobs, calls = session.exec(select(Job).order_by(Job.started_at)).all(), session.exec(select(Call)).all()

    def total(rows, name):
        return sum(getattr(row, name) or 0 for row in rows)

    assert total(calls, "accepted_tokens") > 0
    expected = {
        "tokens_per_second": f"{total(calls, 'completion_tokens') / total(jobs, 'engine_seconds'):.1f}",
        "acceptance": f"{total(calls, 'accepted_tokens') / total(calls, 'drafted_tokens'):.0%}",
        "tokens_per_step": f"{1 + total(jobs, 'accepted_tokens') / total(jobs, 'draft_steps'):.2f}",
    }
    seconds = sum(job.last_event_at - job.started_at for job in jobs) / 2
    expected["seconds_per_deck"] = f"{seconds:.{1 if seconds >= 1 else 2}f} s"
    for name, text in expected.items():
        expect(figure(page, "overview", name).locator(".big")).to_have_text(text)
        expect(figure(page, "overview", name).locator("circle")).to_have_count(2)
    speed = figure(page, "overview", "speed")
    expect(speed.locator(".bar b").first).to_have_text(
        f"{total(calls, 'decoded_tokens') / total(calls, 'decode_seconds'):.1f}"
    )
    expect(speed).to_contain_text("There is no baseline yet. To measure one, run: draftdeck bench")

    open_tab(page, "Jobs")
    expect(page.locator("#jobs tbody td:nth-child(8)")).to_have_text([str(job.completion_tokens) for job in jobs[::-1]])
    press(page, "first")
    expect(page.locator("#jobs .timeline .decoding")).to_have_count(2)
    expect(page.locator("#jobs .timeline .render")).to_have_count(1)
    shares = [f"{count / jobs[0].draft_steps:.0%}" for count in jobs[0].accepted_by_position]
    expect(figure(page, "jobs", "positions").locator("b")).to_have_text(shares)


def restart_lets_a_running_job_finish(page, gateway):
    open_tab(page, "Engine")
    status = find_session().status()
    expect(page.locator("#engine code")).to_have_text(status.run.command)
    expect(page.locator("#engine .log")).not_to_be_empty()
    expect(page.locator("#dify")).to_contain_text(status.dify_url)
    expect(page.get_by_label("Method", exact=True).locator("visible=true")).to_have_value("ngram")
    choose(page, "Method", "none")
    gateway.chat("unfinished", max_tokens=2).raise_for_status()
    press(page, "Restart engine")
    expect(page.locator("#engine")).to_contain_text("The restart is waiting for 1 running job.")
    gateway.chat("unfinished", max_tokens=2).raise_for_status()
    assert gateway.report("unfinished", slides=2)["method"] == "ngram"
    expect(page.locator("#restart-progress")).to_have_text("Done")
    expect(page.locator("#status")).to_contain_text("no drafting")
    assert gateway.key not in page.content()


def a_stopped_tuning_restores_the_engine(page):
    open_tab(page, "Tune")
    expect(page.locator("#tuning")).to_contain_text("This model has not been tuned yet")
    press(page, "Start tuning")
    wait_until(lambda: any(job.id.startswith("tune-writer") for job in stored(Job)))
    press(page, "Stop")
    expect(page.locator("#tuning-progress .badge")).to_have_text("Cancelled")
    assert find_session().status().run.method == "none"
    assert not ((tuning := latest_tuning()) and tuning.winner)
    with Store() as store:
        assert sum(each.totals.jobs for each in by_setup(store, Scope(benchmarks=False))) == 4
