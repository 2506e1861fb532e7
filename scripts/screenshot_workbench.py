"""Takes the manual's picture of the workbench, with the deck of the recorded run. Needs Chromium and LibreOffice."""

import os
import shutil
import tempfile
from importlib import import_module
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from draftdeck.pipeline import Control
from draftdeck.workbench.records import DeckTask, Form, KeptDeck
from draftdeck.workbench.store import DeckStore
from draftdeck.workbench.tasks import TaskWork
from draftdeck.workbench.uploads import add_file

_PICTURE = Path(__file__).parents[1] / "docs" / "images" / "workbench.png"
_SLIDE = 4
_DRAWING_MILLISECONDS = 300_000


def recorded_deck() -> str:
    """Returns its address."""
    recorded = import_module("tests.support.recorded")
    form = Form(**{name: str(value) for name, value in recorded.ASKED.items()})
    folder = DeckStore().create("browser", KeptDeck(form=form))
    for source in recorded.SOURCES:
        add_file(folder, "source", source.name, source.data)
    result = TaskWork(folder, folder.read(), DeckTask(kind="deck"), Control()).run(recorded.recorded_model())
    with folder.changing() as deck:
        result.keep(deck)
    return folder.address


def main() -> None:
    browsing, replay, serving = (import_module(f"tests.support.{name}") for name in ("browsing", "replay", "serving"))
    with tempfile.TemporaryDirectory() as home, replay.ReplayEngine() as engine, sync_playwright() as playwright:
        os.environ["DRAFTDECK_HOME"] = home
        address = recorded_deck()
        with serving.serving("--url", engine.url, dashboard=True) as gateway:
            url = browsing.wait_for_dashboard(gateway.dashboard_url)
            flags = ["--disable-background-networking", "--no-proxy-server"]
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
            page = browser.new_page(viewport={"width": 1440, "height": 860})
            page.goto(f"{url}/en/#make/{address}/slides/{_SLIDE}")
            expect(page.locator("#chosen img")).to_be_visible(timeout=_DRAWING_MILLISECONDS)
            page.wait_for_function("[...document.querySelectorAll('#chosen img')].every(one => one.complete)")
            # The page's header would name the stand-in engine.
            page.locator("#workbench").screenshot(path=_PICTURE)


if __name__ == "__main__":
    main()
