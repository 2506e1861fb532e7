import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

PATIENCE_MS = 120_000
expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        flags = ["--disable-background-networking", "--no-proxy-server"]
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)


def is_expected(reply):
    is_refused_upload = reply.status == 422 and "/files?" in reply.url
    return reply.status < 400 or is_refused_upload


@pytest.fixture
def visit(browser):
    """Opens a dashboard. The test fails if a page asks another host for anything, or if its scripts or server err."""
    pages, faults = [], []

    def open_page(url, at="", **options):
        page = browser.new_page(viewport={"width": 1366, "height": 768}, reduced_motion="reduce", **options)
        pages.append(page)
        page.set_default_timeout(PATIENCE_MS)
        page.on("request", lambda asked: asked.url.startswith((url, "data:", "blob:")) or faults.append(asked.url))
        page.on("response", lambda reply: is_expected(reply) or faults.append(f"{reply.status} {reply.url}"))
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.goto(url + at)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert not faults
