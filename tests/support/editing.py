"""Decks to edit on the workbench, and the steps that edit them."""

import io
import re

from PIL import Image
from playwright.sync_api import expect

from tests.support.workbench import act, follow

SITES = ["Sites", "North", "South", "East", "West", "Hill", "Harbour"]
DECK = "# Sites\n\n" + "".join(f"## {site}\n- The {site} depot is open\n\n" for site in SITES[1:])
WRITTEN = [
    "Depot review",
    "Revenue grew 25% but missed its budget",
    "The North earns the most",
    "We ask the board to agree a rise of 5%",
]


def editor(page):
    return page.get_by_label("Markdown", exact=True)


def paste(page, text):
    follow(page, "Start from Markdown")
    editor(page).fill(text)
    act(page, "Update the slides")


def edit(page, old, new):
    follow(page, "Edit the text")
    expect(editor(page)).to_have_value(re.compile(re.escape(old)))
    editor(page).fill(editor(page).input_value().replace(old, new))


def revise(page, slide, instruction):
    page.locator(f"#slide-{slide}").click()
    page.get_by_label("Instruction", exact=True).fill(instruction)
    act(page, f"Revise slide {slide}")


def picture(colour):
    Image.new("RGB", (60, 40), colour).save(saved := io.BytesIO(), "PNG")
    return saved.getvalue()
