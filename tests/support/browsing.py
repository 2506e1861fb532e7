"""Runs the dashboard, and works its page."""

import httpx

from tests.support.serving import wait_until


def wait_for_dashboard(url, is_up=True):
    def answers():
        try:
            # Loading the certificates for each try would take most of the core on which the dashboard is starting.
            return httpx.get(f"{url}/health", trust_env=False, verify=False).is_success
        except httpx.TransportError:
            return False

    wait_until(lambda: answers() == is_up)
    return url


def open_tab(page, name):
    page.get_by_role("tab", name=name, exact=True).click()


def choose(page, label, option):
    page.get_by_label(label, exact=True).locator("visible=true").click()
    page.get_by_role("option", name=option, exact=True).click()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).locator("visible=true").click()


def figure(page, panel, name):
    return page.locator(f"#{panel} [data-figure={name}]")


def downloaded(page, click):
    with page.expect_download() as download:
        click()
    return download.value.suggested_filename, download.value.path().read_bytes()
