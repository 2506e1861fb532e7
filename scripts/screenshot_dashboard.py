"""Takes the README's screenshot from the jobs in a data folder. Needs `chromium` on the PATH.

While `draftdeck serve` runs on that folder, the picture also has the engine's state and its bandwidth ceiling.
"""

import argparse
import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

from playwright.sync_api import sync_playwright

TABS = ("overview", "make", "jobs", "compare", "tune", "engine")
_PANELS = {"tune": "tuning", "make": "workbench"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home", type=Path, help="a data folder that holds real jobs")
    parser.add_argument("-o", "--output", type=Path, default=Path(__file__).parents[1] / "docs/images/dashboard.png")
    parser.add_argument("--tab", choices=TABS, default="overview")
    parser.add_argument("--language", choices=("en", "ja"), default="en")
    parser.add_argument("--dark", action="store_true")
    parser.add_argument("--benchmarks", action="store_true", help="include the jobs of bench and tune in the overview")
    parser.add_argument("--job", help="open this job, in place of a tab")
    parser.add_argument("--width", type=int, default=1366, help="of the window, in pixels")
    arguments = parser.parse_args()
    if not (arguments.home / "draftdeck.db").exists():
        sys.exit(f"{arguments.home} holds no job store.")

    with dashboard(arguments.home) as url, sync_playwright() as playwright:
        flags = ["--disable-background-networking", "--no-proxy-server"]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        page = browser.new_page(
            viewport={"width": arguments.width, "height": 640},
            device_scale_factor=1.5,
            color_scheme="dark" if arguments.dark else "light",
        )
        page.set_default_timeout(120_000)
        page.goto(f"{url}/{arguments.language}/")
        page.locator("#status .badge:visible").first.wait_for()
        if arguments.benchmarks:
            page.get_by_role("checkbox").check()
        tab = "jobs" if arguments.job else arguments.tab
        page.evaluate("hash => location.hash = hash", f"jobs/{quote(arguments.job, safe='')}" if arguments.job else tab)
        page.locator(f"#{_PANELS.get(tab, tab)} .card").first.wait_for()
        page.mouse.move(0, 0)
        page.wait_for_timeout(4000)
        arguments.output.parent.mkdir(parents=True, exist_ok=True)
        page.screenshot(path=arguments.output, full_page=True)
    print(arguments.output)


@contextmanager
def dashboard(home: Path) -> Iterator[str]:
    """Runs a dashboard of its own on that folder, and yields its URL."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "draftdeck_dashboard", "--port", str(port)]
    with subprocess.Popen(command, env=os.environ | {"DRAFTDECK_HOME": str(home)}) as process:
        try:
            while not _listens(port):
                if process.poll() is not None:
                    sys.exit("The dashboard did not start.")
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}"
        finally:
            process.terminate()


def _listens(port: int) -> bool:
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


if __name__ == "__main__":
    main()
