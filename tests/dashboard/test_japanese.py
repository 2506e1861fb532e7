"""The library's own warnings, errors and progress on the Japanese page, in Chromium."""

import re

import pytest
from playwright.sync_api import expect

from draftdeck.messages import Notice, on_slide
from draftdeck.serving.jobs import Job
from tests.support.browsing import open_tab, press, wait_for_dashboard
from tests.support.japanese import assert_japanese
from tests.support.serving import serving, stored, wait_until
from tests.support.workbench import act, follow, upload
from tests.tuning.fake_vllm import install

WARNING = on_slide(2, Notice("The {kind} is drawn as bars, because a slice cannot be negative.", kind=Notice("pie")))
IN_JAPANESE = "スライド 2：円グラフでは負の値を表せないため、横棒グラフにしました。"


@pytest.fixture(scope="module")
def gateway(tmp_path_factory):
    flags = (*install(tmp_path_factory.mktemp("engine"), none="crash"), "--method", "ngram")
    with serving(*flags, home=tmp_path_factory.mktemp("home"), dashboard=True, env={"PATH": ""}) as served:
        wait_for_dashboard(served.dashboard_url)
        yield served


@pytest.fixture(autouse=True)
def home(gateway, monkeypatch):
    monkeypatch.setenv("DRAFTDECK_HOME", str(gateway.home))


def test_the_workbench_refuses_and_warns_in_japanese(gateway, visit):
    page = visit(gateway.dashboard_url, "/ja/#make")

    upload(page, "文書を追加", {"Q3 report.docx": b"PK"})
    expect(page.locator("#workbench")).to_contain_text("Q3 report.docx は破損しているか")
    follow(page, "Markdown から作成")
    text = "# 損益\n\n## 南部は赤字\n::: chart pie\n| 地域 | 損益 |\n|---|---|\n| 北部 | 5 |\n| 南部 | -2 |\n:::\n"
    page.get_by_label("Markdown", exact=True).fill(text)
    act(page, "スライドに反映")
    page.locator("#slide-2").click()

    expect(page.locator("#workbench .notice.warn:visible")).to_contain_text("円グラフでは負の値を表せないため")


def test_a_job_is_stored_in_english_and_shown_and_found_in_japanese(gateway, visit):
    gateway.report("warned", slides=2, warnings=[WARNING])
    gateway.report("refused", status="failed", error="Give a source document or a topic.")
    wait_until(lambda: stored(Job, id="refused"))
    page = visit(gateway.dashboard_url, "/ja/")

    expect(page.locator("#overview .cause")).to_have_text("元の文書かテーマを指定してください。")
    open_tab(page, "ジョブ")
    page.get_by_placeholder("ジョブ名").fill("負の値")
    expect(page.locator("#jobs tbody tr")).to_have_text([re.compile("warned")])
    page.locator("#jobs").get_by_text("warned").click()

    expect(page.locator("#jobs .notice.warn")).to_have_text(IN_JAPANESE)
    expect(visit(gateway.dashboard_url, "/en/#jobs/warned").locator("#jobs .notice.warn")).to_have_text(WARNING)
    assert stored(Job, id="warned")[0].warnings == [WARNING]


def test_a_tuning_tells_its_progress_in_japanese(gateway, visit):
    page = visit(gateway.dashboard_url, "/ja/")
    open_tab(page, "チューニング")

    press(page, "開始")

    log = page.locator("#tuning-progress .log")
    expect(log).to_contain_text(re.compile(r"ngram・深さ \d+・同時 \d+ 枚、.+：[\d.]+ 秒"))
    expect(log).to_contain_text("計測を見送りました。エンジンを起動できませんでした。")
    engines_own = "ValueError: this drafter does not fit the model"
    assert_japanese(log.inner_text().replace(engines_own, "").splitlines(), "ngram", "suffix")
