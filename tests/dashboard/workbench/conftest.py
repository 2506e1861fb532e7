"""One `draftdeck serve` for a module's tests. It has no LibreOffice, so slides stand as their titles."""

import pytest

from tests.support.browsing import wait_for_dashboard
from tests.support.serving import serving
from tests.support.workbench import CapableEngine


@pytest.fixture(scope="module")
def engine():
    with CapableEngine() as engine:
        yield engine


@pytest.fixture(scope="module")
def gateway(engine, tmp_path_factory):
    with serving("--url", engine.url, home=tmp_path_factory.mktemp("home"), dashboard=True, env={"PATH": ""}) as served:
        wait_for_dashboard(served.dashboard_url)
        yield served


@pytest.fixture(autouse=True)
def home(gateway, monkeypatch):
    monkeypatch.setenv("DRAFTDECK_HOME", str(gateway.home))
    return gateway.home


@pytest.fixture
def page(gateway, visit):
    page = visit(gateway.dashboard_url, "/#make")
    page.on("dialog", lambda question: question.accept())
    return page
