"""Sums and refreshing on the workbench, in Chromium."""

import io

from playwright.sync_api import expect
from pptx import Presentation

from draftdeck.pipeline import render_text
from tests.support.workbench import act, download, expect_slides, follow, titles, upload

DECK = "# Sales\n\n## By region\n| Region | Sales |\n|---|---|\n| North | 1,250 |\n| South | 2,310 |\n| East | 4,870 |"


def sales(north):
    return f"Region,Sales\nNorth,{north}\nSouth,2310\nEast,4870\n".encode()


def test_last_months_deck_takes_new_figures_and_says_which(page):
    follow(page, "Refresh a deck")
    upload(page, "Choose a deck", {"sales.pptx": render_text(DECK).pptx})
    upload(page, "Add documents", {"new.csv": sales(1390)})
    upload(page, "Add earlier documents", {"old.csv": sales(1250)})

    act(page, "Refresh the figures")

    expect(page.locator("#refresh-summary")).to_contain_text("1 changed")
    page.locator("#slide-2").click()
    expect(page.locator("#refreshed")).to_contain_text("1,250 → 1,390")
    slide = Presentation(io.BytesIO(download(page)[1])).slides[1]
    (table,) = [shape.table for shape in slide.shapes if getattr(shape, "has_table", False)]
    assert [cell.text for cell in table.rows[1].cells] == ["North", "1,390"]


def test_the_sums_of_a_table_are_shown(page):
    rows = "".join(
        f"2026-{month:02},{region},{month * 7 + len(region)}\n" for month in range(1, 8) for region in ("North", "East")
    )
    upload(page, "Add documents", {"sales.csv": f"Month,Region,Sales\n{rows}Total,,455\n".encode()})

    act(page, "See how the tables are summed")

    expect(page.locator("#sums").get_by_role("row", name="North").first).to_be_visible()
    expect(page.locator("#sums")).to_contain_text("231")


def test_an_uploaded_file_is_revised_and_the_revision_undone(page):
    follow(page, "Refresh a deck")
    upload(page, "Choose a deck", {"sales.pptx": render_text(f"{DECK}\n\n## Next\n- Hire").pptx})
    follow(page, "Deck")

    page.get_by_label("Instruction").fill("Remove slide 2")
    act(page, "Revise the whole deck")

    expect_slides(page, ["Sales", "Next"])
    assert titles(download(page)[1]) == ["Sales", "Next"]
    act(page, "Undo")
    expect_slides(page, ["Sales", "By region", "Next"])
