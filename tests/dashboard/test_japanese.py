"""The library's own warnings, errors and progress on the Japanese page, in Chromium."""

import json
import re

import pytest
from playwright.sync_api import expect

from draftdeck.messages import Notice, on_slide
from draftdeck.serving.jobs import Job
from tests.support.browsing import choose, downloaded, open_tab, press, wait_for_dashboard
from tests.support.japanese import assert_japanese
from tests.support.replay import capture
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
    page.get_by_placeholder("ジョブ名").fill("負の値 warned")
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
    expect(page.locator("#tuning-progress .badge")).to_have_text("失敗")
    expect(page.locator("#tuning-progress .notice.bad")).to_contain_text("ドラフトなしでエンジンを起動できなかった")
    expect(page.locator("#tuning .notice.bad")).to_contain_text(engines_own)


def test_a_prompt_that_is_too_long_is_japanese_on_the_page_and_in_its_csv(gateway, visit):
    gateway.report(
        "long", status="failed", error=json.loads(capture("llama.cpp/err_ctx.json").body)["error"]["message"]
    )
    wait_until(lambda: stored(Job, id="long"))

    page = visit(gateway.dashboard_url, "/ja/#jobs/long")

    expect(page.locator("#jobs .notice.bad")).to_contain_text("2048 トークンに収まりません")
    press(page, "← 一覧へ")
    _, data = downloaded(page, page.locator("#jobs a[download]").click)
    assert "2048 トークンに収まりません" in data.decode()


def test_the_engines_form_is_filled_once_it_has_loaded(tmp_path, visit):
    flags = install(tmp_path)
    program, go = tmp_path / "vllm", tmp_path / "go"
    waiting = f'#!/bin/sh\nwhile [ ! -e "{go}" ]; do sleep 0.2; done\n'
    program.write_text(program.read_text().replace("#!/bin/sh\n", waiting))
    with serving(
        *flags, "--method", "ngram", "--depth", 2, home=tmp_path / "own", dashboard=True, ready=False
    ) as served:
        page = visit(wait_for_dashboard(served.dashboard_url), "/en/#engine")
        expect(page.locator("#engine .notice")).to_be_visible()
        go.touch()

        expect(page.get_by_label("Method", exact=True)).to_have_value("ngram")
        expect(page.get_by_label("Depth", exact=True)).to_have_value("2")
        choose(page, "Depth", "4")
        page.wait_for_timeout(4000)  # The panel refreshes every three seconds.
        expect(page.get_by_label("Depth", exact=True)).to_have_value("4")
        page.close()
