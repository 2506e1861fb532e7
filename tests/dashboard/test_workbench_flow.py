"""Chromium follows one deck from its sources to next month's, across a `serve` that is killed and started again."""

import io
import re

import pytest
from playwright.sync_api import expect
from pptx import Presentation

from draftdeck.serving.jobs import Job, Status
from tests.support.browsing import press, wait_for_dashboard
from tests.support.places import needs_program
from tests.support.planned import MEMO
from tests.support.serving import serving, stored, wait_until
from tests.support.workbench import CapableEngine, act, download, expect_slides, follow, titles, upload

COVER, REVENUE, REGIONS = "Half-year review", "Revenue grew 25% but missed its budget", "The North earns the most"
REQUEST = "Please agree a rise of 5%"


@pytest.fixture
def engine():
    with CapableEngine() as engine:
        yield engine


@needs_program("soffice")
def test_from_sources_to_a_revised_deck_across_a_restart(engine, visit):
    with serving("--url", engine.url, dashboard=True) as first:
        url = wait_for_dashboard(first.dashboard_url)
        page = visit(url, "/#make")
        give_the_sources(page)
        edit_the_plan(page)
        with engine.holding() as calls:
            act(page, "Make the deck")
            wait_until(lambda: calls)
            page.reload()
            expect(page.locator("#deck-status")).to_contain_text("It goes on if you close this page.")
            address = page.url
            page.goto("about:blank")
            first.process.kill()
            wait_until(calls[0].left.is_set)
    wait_for_dashboard(url, is_up=False)

    with serving("--url", engine.url, "--dashboard-port", url.rpartition(":")[2], dashboard=True):
        # No page is open, so nothing but the restart can have taken the work up.
        [job] = wait_until(lambda: stored(Job, kind="deck", status=Status.DONE))
        assert (job.slides, job.fallback_slides) == (4, 0)
        page.goto(address)
        look_at_the_slides(page)
        revise_and_go_back(page)
        use_the_plan_next_month(page)


def give_the_sources(page):
    page.get_by_label("Audience").press_sequentially("The board", delay=150)
    upload(page, "Add documents", {MEMO.name: MEMO.data})
    follow(page, "What was read")
    expect(page.locator("#transcript tbody tr").first).to_have_text(re.compile(r"North\s*55"))

    page.get_by_role("link", name="日本語").click()
    follow(page, "元の文書へ戻る")
    expect(page.get_by_label("誰に見せますか")).to_have_value("The board")
    page.set_viewport_size({"width": 390, "height": 800})
    assert page.locator("#workbench").evaluate("element => element.scrollWidth <= element.clientWidth")
    page.set_viewport_size({"width": 1366, "height": 768})
    page.get_by_role("link", name="English").click()


def edit_the_plan(page):
    act(page, "Plan the deck")
    expect(page.get_by_label("Message of slide 2")).to_have_value(REVENUE)
    page.get_by_label("The deck's title").fill(COVER)
    page.get_by_label("Message of slide 4").fill(REQUEST)
    page.get_by_label("Form of slide 3").select_option(label="Bar chart")
    act(page, "Add a slide")
    act(page, "Move slide 5 up")
    expect(page.get_by_label("Message of slide 5")).to_have_value(REQUEST)
    act(page, "Remove slide 4")


def look_at_the_slides(page):
    expect_slides(page, [COVER, REVENUE, REGIONS, REQUEST])
    expect(page.locator("#slides img")).to_have_count(4)
    page.locator("#slides img").nth(1).click()
    expect(page.locator("#chosen img")).to_have_js_property("naturalWidth", 1280)
    expect(page.locator("#slide-panel")).to_contain_text("25% = ($100 million - $80 million) / $80 million")
    expect(page.locator("#slide-panel blockquote")).to_contain_text(["Revenue rose from $80 million"])
    page.keyboard.press("ArrowDown")
    expect(page.locator("#slide-panel tr").nth(1)).to_have_text(re.compile(r"North\s*55"))
    slide = Presentation(io.BytesIO(download(page)[1])).slides[2]
    assert [shape.chart.chart_type.name for shape in slide.shapes if shape.has_chart] == ["BAR_CLUSTERED"]


def revise_and_go_back(page):
    instruction = page.get_by_label("Instruction", exact=True)
    instruction.fill("Add next year's forecast")
    act(page, "Revise the whole deck")
    expect(page.locator("#deck-status")).to_have_text("The deck is unchanged: The deck has no forecast.")
    expect(instruction).to_have_value("Add next year's forecast")

    instruction.fill("Remove slide 2")
    act(page, "Revise the whole deck")
    expect(page.locator("#changes")).to_contain_text(f'Removed slide 2, "{REVENUE}".')
    assert titles(download(page)[1]) == [COVER, REGIONS, REQUEST]
    press(page, "More")
    page.get_by_role("link", name="Versions").click()
    expect(page.locator("#versions p")).to_have_text(["Revised: Remove slide 2", "Written by the model"])
    assert titles(download(page, "Download version 1")[1]) == [COVER, REVENUE, REGIONS, REQUEST]
    act(page, "Restore version 1")
    expect_slides(page, [COVER, REVENUE, REGIONS, REQUEST])


def use_the_plan_next_month(page):
    press(page, "More")
    name, plan = download(page, "Download the plan, to use again")
    assert name == f"{COVER}.plan.md"
    follow(page, "Your decks")
    upload(page, "Add documents", {"next.md": MEMO.data.replace(b"240", b"250")})
    page.get_by_text("More options").click()
    upload(page, "Use an earlier plan", {name: plan})
    act(page, "Fit the plan to these documents")
    expect(page.get_by_label("Message of slide 4")).to_have_value(REQUEST)
    expect(page.get_by_label("Form of slide 3")).to_have_value("bar")
