"""Chromium and plain HTTP on `draftdeck serve` with a scripted engine."""

import csv
import io
import json
import re
import threading
from datetime import datetime
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from zoneinfo import ZoneInfo

import httpx
import pytest
from playwright.sync_api import expect

from draftdeck.limits import MAX_FILE_BYTES
from draftdeck.measuring.results.saved import save
from draftdeck.measuring.tuning import TuneResult
from draftdeck.serving.jobs import Job
from draftdeck.workbench.records import KeptDeck
from draftdeck.workbench.store import DeckStore
from tests.support.browsing import choose, downloaded, figure, open_tab, press, wait_for_dashboard
from tests.support.history import measured, provenance
from tests.support.replay import MODEL, ReplayEngine, Say
from tests.support.serving import serving, stored

MARKUP = """<img src=x onerror="document.title='run'"></td>${document.title='run'}{{7*7}}`&amp;%41"""
# A record cuts a message at its first quotation mark.
MESSAGE = MARKUP.replace('"', "")


def answer(seen):
    if "Never ending" in seen.prompt:
        return Say(hold=threading.Event())
    return Say(tokens=100)


@pytest.fixture(scope="module")
def gateway(tmp_path_factory):
    folder = tmp_path_factory.mktemp("home")
    with ReplayEngine(answer) as engine, serving("--url", engine.url, home=folder, dashboard=True) as served:
        for job in (*(f"deck-{number:02}" for number in range(20)), MARKUP):
            served.chat(job).raise_for_status()
            served.report(
                job, slides=5, warnings=[MESSAGE], status="failed" if job == MARKUP else "done", error=MESSAGE
            )
        wait_for_dashboard(served.dashboard_url)
        yield served


@pytest.fixture(autouse=True)
def home(gateway, monkeypatch):
    monkeypatch.setenv("DRAFTDECK_HOME", str(gateway.home))
    return gateway.home


@pytest.fixture
def http(gateway):
    with httpx.Client(base_url=gateway.dashboard_url, trust_env=False, timeout=120) as client:
        yield client


def test_jobs_are_paged_searched_filtered_and_exported_and_markup_stays_text(gateway, visit):
    page = visit(gateway.dashboard_url)
    open_tab(page, "Jobs")
    names = page.locator("#jobs tbody td:first-child")
    page.get_by_placeholder("Search names").fill("DECK-")
    expect(page.locator("#jobs")).to_contain_text("20 jobs")
    press(page, "Older")
    expect(names).to_have_text([f"deck-{number:02}" for number in range(4, -1, -1)])
    page.get_by_placeholder("Search names").fill("deck-1")
    expect(names).to_have_count(10)
    _, data = downloaded(page, page.get_by_role("link", name="Export CSV").click)
    assert [row["job"] for row in csv.DictReader(io.StringIO(data.decode("utf-8-sig")))] == names.all_inner_texts()

    page.get_by_placeholder("Search names").fill("<img")
    choose(page, "Status", "Failed")
    expect(names).to_have_text([MARKUP])
    names.first.click()
    expect(page.locator("#jobs .name")).to_have_text(MARKUP)
    expect(page.locator("#jobs .notice")).to_have_text([MESSAGE, MESSAGE])
    assert (page.locator("#jobs img").count(), page.title()) == (0, "DraftDeck")


def test_a_tab_and_a_job_have_addresses_that_outlive_back_a_reload_and_the_language_button(gateway, visit):
    page = visit(gateway.dashboard_url)
    open_tab(page, "Jobs")
    page.locator("#jobs tbody tr").filter(has_text="<img").click()
    expect(page.locator("#jobs .name")).to_have_text(MARKUP)
    open_tab(page, "Engine")
    expect(page).to_have_url(re.compile("/en/#engine$"))

    page.go_back()
    expect(page.locator("#jobs .name")).to_be_visible()
    page.reload()
    expect(page.locator("#jobs .name")).to_have_text(MARKUP)
    page.get_by_role("link", name="日本語").click()
    press(page, "← 一覧へ")
    expect(page).to_have_url(re.compile("/ja/#jobs$"))
    expect(page.locator("#jobs tbody tr").first).to_be_visible()


def test_a_japanese_browser_gets_every_tab_in_japanese_and_in_its_own_time(gateway, visit):
    curve = [
        {"method": "ngram", "depth": depth, "measured_seconds": 40 - depth, "recommended": depth} for depth in (0, 1)
    ]
    trials = [measured("none", None, 40), measured("ngram", 1, 39)]
    result = {
        "trials": trials,
        "curve": curve,
        "winner": trials[1]["setting"],
        "speedup": 40 / 39,
        "status": "complete",
    }
    save(TuneResult(provenance=provenance(MODEL), fingerprint="", start={}, **result))
    [job] = stored(Job, id=MARKUP)

    page = visit(gateway.dashboard_url, locale="ja-JP", timezone_id="Asia/Tokyo", color_scheme="dark")

    expect(figure(page, "overview", "acceptance").locator(".big")).to_have_text("67%")
    expect(figure(page, "overview", "speed").locator(".bar b").nth(1)).to_have_text("10.0")
    expect(figure(page, "overview", "speed").locator(".bar b").last).to_have_text("不明")
    for tab, panel, text in (
        ("ジョブ", "jobs", f"{datetime.fromtimestamp(job.started_at, ZoneInfo('Asia/Tokyo')):%Y-%m-%d %H:%M:%S}"),
        ("比較", "compare", "サンプル数"),
        ("チューニング", "tuning .recommended", re.compile(r"39\.0 秒\s*推奨")),
        ("資料を作成", "workbench", "構成案を作る"),
        ("エンジン", "engine", "再起動とログの表示はできません"),
    ):
        open_tab(page, tab)
        expect(page.locator(f"#{panel}")).to_contain_text(text)
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    expect(page.get_by_role("button", name="再起動する")).to_be_disabled()

    assert page.evaluate("document.body.classList.contains('dark')")
    press(page, "ライト／ダーク")
    page.get_by_role("link", name="English").click()
    expect(page.locator("#overview")).to_contain_text("Seconds per deck")
    assert not page.evaluate("document.body.classList.contains('dark')")


def test_a_running_job_is_opened_from_the_overview(gateway, visit):
    page = visit(gateway.dashboard_url)
    with gateway.stream("Never-ending", messages=[{"role": "user", "content": "Never ending"}]):
        figure(page, "overview", "live").get_by_text("Never-ending").click()
        expect(page.locator("#jobs .name")).to_contain_text("Never-ending")


def test_a_page_of_another_origin_cannot_press_a_button(gateway, browser, http, tmp_path):
    config = http.get("/en/config").json()
    button = next(each["id"] for each in config["components"] if each["props"].get("value") == "Restart engine")
    index = next(each["id"] for each in config["dependencies"] if [button, "click"] in each["targets"])
    call = {"fn_index": index, "data": ["none", None], "session_hash": "abc"}
    (tmp_path / "index.html").write_text("Another site")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as other:
        threading.Thread(target=other.serve_forever, daemon=True).start()
        with browser.new_page() as page:
            page.goto(f"http://127.0.0.1:{other.server_port}/")
            with page.expect_response(re.compile("queue/join")) as reply:
                send = "([url, body]) => fetch(url, {method: 'POST', mode: 'no-cors', body: new Blob([body])})"
                page.evaluate(send, [f"{gateway.dashboard_url}/en/gradio_api/queue/join", json.dumps(call)])
            assert reply.value.status == 403
        other.shutdown()

    for origin, status in (("http://127.0.0.1:1", 403), ("null", 403), (gateway.dashboard_url, 200)):
        assert http.post("/en/gradio_api/queue/join", json=call, headers={"Origin": origin}).status_code == status
    assert "frame-ancestors 'none'" in http.get("/en/").headers["content-security-policy"]


def test_gradio_neither_takes_nor_gives_files(http, home):
    assert http.post("/en/gradio_api/upload", files={"files": ("memo.txt", b"hello")}).status_code == 404
    for name in ("draftdeck.db", "dashboard.key", "serve.json"):
        assert (home / name).exists()
        assert http.get(f"/en/gradio_api/file={home / name}").status_code == 404
        assert http.get(f"/en/static/{'%2e%2e/' * 12}{home / name}").status_code in (403, 404)
    # Gradio fetches whatever path or address a client names as the value of such a component.
    assert not {"file", "gallery", "image"} & {each["type"] for each in http.get("/en/config").json()["components"]}


def test_analytics_history_and_unused_routes_are_off(gateway, http):
    config = http.get("/en/config").json()
    assert (config["analytics_enabled"], config["run_history"]) == (False, False)
    routes = ("runs", "openapi.json", "call/predict", f"proxy={gateway.url}", f"file={gateway.url}", "vibe-code")
    for path in ("/docs", "/en/docs", "/en/monitoring", *(f"/en/gradio_api/{route}" for route in routes)):
        assert http.get(path).status_code == 404


def test_an_upload_over_the_limit_is_refused(http, tmp_path):
    address = DeckStore().create("browser", KeptDeck()).address
    named = {"role": "source", "name": "large.pdf", "language": "en"}
    with (tmp_path / "large.pdf").open("w+b") as large:
        large.truncate(MAX_FILE_BYTES + 1)
        assert http.post(f"/decks/{address}/files", params=named, content=large).status_code == 413


@pytest.mark.parametrize("header", [{"Host": "rebound.example"}, {"X-Forwarded-For": "192.0.2.1"}])
def test_on_loopback_another_name_or_a_proxy_needs_the_password(http, home, header):
    password = (home / "dashboard.key").read_text().strip()

    assert http.get("/jobs.csv", headers=header).status_code == 401
    assert http.get("/jobs.csv", headers=header, auth=("", password)).status_code == 200
