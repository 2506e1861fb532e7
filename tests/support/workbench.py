"""An engine that answers as a capable model would, and the steps that a visitor takes on the workbench."""

import io
import re
import threading
from contextlib import contextmanager

from playwright.sync_api import expect
from pptx import Presentation

from draftdeck.pipeline import Message, Request
from tests.support.browsing import downloaded, press
from tests.support.planned import STORYLINE, asked, numbered_lines, planned_model
from tests.support.replay import ReplayEngine, Say


class CapableEngine(ReplayEngine):
    """Writes the deck of `tests.support.planned`, and finds every claim true whose figures are in the sources.

    It knows three instructions: `Call it TITLE` for one slide, `Remove slide N`, and any other, which it refuses.
    """

    def __init__(self):
        super().__init__(self._answer, context=131_072)
        self._model, self._hold = planned_model(change=_changed_reply), None

    @contextmanager
    def holding(self):
        """No call is answered until the block ends. Yields the calls that have come since it began."""
        self._hold, self.requests = threading.Event(), []
        try:
            yield self.requests
        finally:
            self._hold.set()

    def _answer(self, seen):
        schema = seen.schema
        messages = tuple(Message(**message) for message in seen.body["messages"])
        # The gateway keeps a call's purpose to itself.
        request = Request(messages, schema, 1000, purpose="check")
        return Say(self._model.ask(request).text, hold=self._hold)


def _changed_reply(request, _):
    fields, material = request.schema["properties"] if request.schema else {}, asked(request.messages)
    if not fields:
        title = re.search(r"For this slide: Call it (.*)", material)[1]
        return f"## {title}\n" + re.search(r"The old slide:\n## .*\n((?s:.*?))\n\nThe instruction", material)[1]
    if "refusal" in fields:
        return _changes(material)
    if "claims" in fields:
        approval = {"evidence": "", "reason": "", "formulas": [], "verdict": "ok"}
        return {"claims": [approval] * len(numbered_lines(request))}
    if "pairs" in fields:
        return {"pairs": []}
    if "\nThe plan: " in material:
        count = fields["slides"]["minItems"]
        return STORYLINE | {"slides": [*STORYLINE["slides"], *[STORYLINE["slides"][-1]] * count][:count]}
    return None


def _changes(material):
    instruction, numbers = material.rpartition("Instruction: ")[2], re.findall(r"^\[Slide (\d+)\]", material, re.M)
    if removed := re.fullmatch(r"Remove slide (\d+)", instruction):
        return {"remove": removed[1], "slides": [{"from": one, "change": ""} for one in numbers if one != removed[1]]}
    if instruction.startswith("Call it "):
        only = re.search(r"It is about slide (\d+)", material)[1]
        return {"slides": [{"from": one, "change": instruction * (one == only)} for one in numbers]}
    return {"refusal": "The deck has no forecast.", "slides": []}


def upload(page, label, files):
    """`files` maps names to contents."""
    payloads = [{"name": name, "mimeType": "application/octet-stream", "buffer": data} for name, data in files.items()]
    page.get_by_label(label, exact=True).set_input_files(payloads)
    wait_until_idle(page)


def wait_until_idle(page):
    expect(page.locator("#workbench .is-acting")).to_have_count(0)


def act(page, name):
    press(page, name)
    wait_until_idle(page)


def follow(page, name):
    page.locator("#workbench").get_by_role("link", name=name, exact=True).first.click()


def download(page, name="Download"):
    return downloaded(page, lambda: press(page, name))


def titles(pptx):
    return [slide.shapes.title.text for slide in Presentation(io.BytesIO(pptx)).slides]


def expect_slides(page, wanted):
    """Waits until the strip shows slides with these titles."""
    strip = page.locator("#slides a")
    expect(strip).to_have_count(len(wanted))
    for index, title in enumerate(wanted):
        expect(strip.nth(index)).to_have_attribute("aria-label", re.compile(rf"\d[:：] ?{re.escape(title)}$"))
