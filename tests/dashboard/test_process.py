"""The dashboard by itself: beyond loopback, with no engine, no jobs and no LibreOffice."""

import os
import socket
import subprocess
import sys

import httpx
from playwright.sync_api import expect

from draftdeck.serving.service import stored_key
from tests.support.browsing import open_tab, press, wait_for_dashboard
from tests.support.workbench import act, follow


def test_beyond_loopback_it_needs_a_login_and_works_without_an_engine(home, visit):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "draftdeck_dashboard", "--host", "0.0.0.0", "--port", str(port)]
    with subprocess.Popen(command, env=os.environ | {"PATH": ""}) as process:
        try:
            url = wait_for_dashboard(f"http://127.0.0.1:{port}")
            for login in (None, ("admin", ""), ("admin", "wrong"), ("admin", stored_key("gateway"))):
                for path in ("/", "/ja/", "/en/config", "/jobs.csv", f"/decks/{'0' * 32}/plan"):
                    assert httpx.get(url + path, auth=login, trust_env=False, verify=False).status_code == 401

            page = visit(url, http_credentials={"username": "anyone", "password": stored_key("dashboard")})
            expect(page.locator("#status")).to_contain_text("No engine")
            press(page, "Make a deck")
            page.get_by_label("Topic").fill("Sales")
            press(page, "Make the deck")
            expect(page.locator("#refusal")).to_contain_text("Start one with: draftdeck serve")
            follow(page, "Start from Markdown")
            page.get_by_label("Markdown", exact=True).fill("## Sales rose\n- By a tenth")
            act(page, "Update the slides")
            expect(page.locator("#previews")).to_contain_text("Install LibreOffice")
            act(page, "Check against the sources")
            expect(page.locator("#verdicts")).to_contain_text("Nothing was checked")
            for tab, text in (("Jobs", "No jobs yet"), ("Compare", "Nothing to compare yet"), ("Engine", "No engine")):
                open_tab(page, tab)
                expect(page.locator(f"#{tab.lower()}")).to_contain_text(text)
        finally:
            process.terminate()

    expect(page.get_by_text("The dashboard has stopped")).to_be_visible()
    assert list((home / "decks").rglob("*.pptx"))
    assert not list((home / "dashboard").iterdir())
