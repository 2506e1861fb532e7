"""Chromium and plain HTTP on `draftdeck serve` with a scripted engine."""

import csv
import io
import json
import re
import threading
import zipfile
from datetime import datetime
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from zoneinfo import ZoneInfo

import httpx
import pytest
from PIL import Image
from playwright.sync_api import expect
from pptx import Presentation

from draftdeck.jobs import Job, Status
from draftdeck.limits import MAX_FILE_BYTES
from draftdeck.pipeline import Design, render_text
from draftdeck.results.saved import save
from draftdeck.tuning import TuneResult
from tests.support import scripted
from tests.support.browsing import choose, figure, open_tab, press, wait_for_dashboard
from tests.support.history import measured, provenance
from tests.support.places import EXAMPLES, needs_program
from tests.support.replay import MODEL, ReplayEngine, Say
from tests.support.serving import serving, stored, wait_until

MARKUP = """<img src=x onerror="document.title='run'"></td>${document.title='run'}{{7*7}}`&amp;%41"""


def answer(seen):
    if "Never ending" in seen.prompt:
        return Say(hold=threading.Event())
    if form := seen.body.get("response_format"):
        return scripted.answer(seen.body["messages"], form["json_schema"]["schema"])
    return Say(tokens=100)


@pytest.fixture(scope="module")
def gateway(tmp_path_factory):
    folder = tmp_path_factory.mktemp("home")
    with ReplayEngine(answer) as engine, serving("--url", engine.url, home=folder, dashboard=True) as served:
        for job in (*(f"deck-{number:02}" for number in range(20)), MARKUP):
            served.chat(job).raise_for_status()
            served.report(job, slides=5, warnings=[MARKUP], status="failed" if job == MARKUP else "done", error=MARKUP)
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


def downloaded(page, click):
    with page.expect_download() as download:
        click()
    return download.value.suggested_filename, download.value.path().read_bytes()


def download_deck(page):
    expect(page.get_by_role("button", name="Make the deck")).to_be_enabled()
    return downloaded(page, lambda: press(page, "Download"))


def titles(pptx):
    return [slide.shapes.title.text for slide in Presentation(io.BytesIO(pptx)).slides]


def upload(page, field, files):
    """`files` maps names to contents."""
    payloads = [{"name": name, "mimeType": "application/octet-stream", "buffer": data} for name, data in files.items()]
    page.locator(f"#{field} input[type=file]").set_input_files(payloads)
    expect(page.locator(f"#{field} .file-preview .file")).to_have_count(len(files))


def picture(colour):
    Image.new("RGB", (60, 40), colour).save(saved := io.BytesIO(), "PNG")
    return saved.getvalue()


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
    expect(page.locator("#jobs .notice")).to_have_text([MARKUP, MARKUP])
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
        ("資料を作成", "deck-status", "作成した資料がここに表示されます"),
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


@needs_program("soffice")
def test_a_deck_is_made_from_several_files_in_a_template_then_edited_and_revised(gateway, visit):
    page = visit(gateway.dashboard_url)
    open_tab(page, "Make a deck")
    table = "月,売上\r\n4月,120\r\n5月,135\r\n6月,150\r\n".encode("cp932")
    upload(page, "sources", {"review.md": (EXAMPLES / "support-review-en.md").read_bytes(), "売上.CSV": table})
    template = render_text("## Sample", Design(theme="dark", accent="#AB12CD")).pptx
    upload(page, "template", {"company.pptx": template})
    choose(page, "Slides", "6")
    press(page, "Make the deck")

    expect(page.locator("#slides img")).to_have_count(6)
    _, made = download_deck(page)
    [job] = [job for job in stored(Job) if job.id.startswith("review-")]
    assert (len(titles(made)), job.slides, job.status) == (6, 6, Status.DONE)
    assert b"AB12CD" in zipfile.ZipFile(io.BytesIO(made)).read("ppt/theme/theme1.xml")
    assert "売上.CSV" in page.get_by_label("Markdown", exact=True).input_value()

    page.get_by_label("Markdown", exact=True).fill("# 提案/書\n\n## One\n- Sales rose\n\n## Two\n- Costs fell\n")
    page.get_by_role("button", name="More design options").click()
    cover = Presentation(io.BytesIO(template)).slide_layouts[1].name
    choose(page, "Layout: Cover", f"2. {cover}")
    press(page, "Render this text")
    expect(page.locator("#slides img")).to_have_count(3)
    name, edited = download_deck(page)
    assert (name, titles(edited)) == ("提案書.pptx", ["提案/書", "One", "Two"])
    assert Presentation(io.BytesIO(edited)).slides[0].slide_layout.name == cover

    page.locator("#slides img").last.click()
    expect(page.get_by_label("Slide number")).to_have_value("3")
    page.get_by_label("Instruction").fill("Costs fell")
    press(page, "Revise the slide")
    expect(page.get_by_label("Markdown", exact=True)).to_have_value(re.compile("## Costs fell"))
    assert titles(download_deck(page)[1]) == ["提案/書", "One", "Costs fell"]


def test_bad_input_is_explained_a_job_can_be_cancelled_and_a_theme_takes_its_options(gateway, visit):
    page = visit(gateway.dashboard_url)
    open_tab(page, "Make a deck")
    status = page.locator("#deck-status")
    press(page, "Make the deck")
    expect(status).to_have_text("Give a source document or a topic.")

    page.get_by_label("Topic").fill("Never ending")
    press(page, "Make the deck")
    expect(status).to_contain_text("Outline")
    open_tab(page, "Overview")
    figure(page, "overview", "live").get_by_text("Never-ending").click()
    expect(page.locator("#jobs .name")).to_contain_text("Never-ending")
    open_tab(page, "Make a deck")
    press(page, "Cancel")
    expect(status).to_have_text("Cancelled")
    wait_until(lambda: [job for job in stored(Job, status=Status.CANCELLED) if job.id.startswith("Never-ending")])

    page.get_by_role("button", name="More design options").click()
    choose(page, "Theme", "Business")
    page.get_by_label("Accent").fill("#AB12CD")
    upload(page, "logo", {"logo.png": picture("red")})
    upload(page, "images", {"図.png": picture("blue")})
    page.get_by_label("Markdown", exact=True).fill("## Our plant\n![The plant](図.png)\n")
    press(page, "Render this text")
    expect(status).to_contain_text("1 slide")
    with zipfile.ZipFile(io.BytesIO(download_deck(page)[1])) as deck:
        assert b"AB12CD" in deck.read("ppt/theme/theme1.xml")
        assert {picture("red"), picture("blue")} <= {deck.read(name) for name in deck.namelist()}


def test_closing_the_page_cancels_its_job(gateway, visit):
    page = visit(gateway.dashboard_url)
    open_tab(page, "Make a deck")
    page.get_by_label("Topic").fill("Left: Never ending")
    press(page, "Make the deck")
    [job] = wait_until(lambda: [job for job in stored(Job) if job.id.startswith("Left")])

    page.close()

    wait_until(lambda: stored(Job, id=job.id, status=Status.CANCELLED))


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


def test_only_uploads_and_decks_can_be_fetched(http, home):
    [uploaded] = http.post("/en/gradio_api/upload", files={"files": ("memo.txt", b"hello")}).json()
    assert http.get(f"/en/gradio_api/file={uploaded}").content == b"hello"

    for name in ("draftdeck.db", "dashboard.key", "serve.json"):
        assert (home / name).exists()
        for path in (home / name, f"{uploaded}/%2e%2e/%2e%2e/%2e%2e/%2e%2e/{name}"):
            assert http.get(f"/en/gradio_api/file={path}").status_code == 404
        assert http.get(f"/en/static/{'%2e%2e/' * 12}{home / name}").status_code in (403, 404)


def test_an_upload_cannot_be_swapped_for_a_path_or_an_address(gateway, http, home):
    config = http.get("/en/config").json()
    field = next(each["id"] for each in config["components"] if each["props"].get("elem_id") == "template")
    index = next(each["id"] for each in config["dependencies"] if each["inputs"] == [field])
    for number, (path, refusal) in enumerate(((home / "dashboard.key", ""), (gateway.url, "not addresses"))):
        file = {"path": str(path), "meta": {"_type": "gradio.FileData"}}
        http.post("/en/gradio_api/queue/join", json={"fn_index": index, "data": [file], "session_hash": f"s{number}"})
        events = http.get("/en/gradio_api/queue/data", params={"session_hash": f"s{number}"}).text
        assert '"success":false' in events
        assert refusal in events
    assert not list((home / "dashboard").rglob("dashboard.key"))


def test_analytics_history_and_unused_routes_are_off(gateway, http):
    config = http.get("/en/config").json()
    assert (config["analytics_enabled"], config["run_history"]) == (False, False)
    routes = ("runs", "openapi.json", "call/predict", f"proxy={gateway.url}", f"file={gateway.url}", "vibe-code")
    for path in ("/docs", "/en/docs", "/en/monitoring", *(f"/en/gradio_api/{route}" for route in routes)):
        assert http.get(path).status_code == 404


def test_an_upload_over_the_limit_is_refused(http, tmp_path):
    with (tmp_path / "large.pdf").open("w+b") as large:
        large.truncate(MAX_FILE_BYTES + 1)
        assert http.post("/en/gradio_api/upload", files={"files": large}).status_code == 413


@pytest.mark.parametrize("header", [{"Host": "rebound.example"}, {"X-Forwarded-For": "192.0.2.1"}])
def test_on_loopback_another_name_or_a_proxy_needs_the_password(http, home, header):
    password = (home / "dashboard.key").read_text().strip()

    assert http.get("/jobs.csv", headers=header).status_code == 401
    assert http.get("/jobs.csv", headers=header, auth=("", password)).status_code == 200
