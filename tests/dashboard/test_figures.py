"""What the tabs say of recorded jobs, in Chromium on a `draftdeck serve` that is attached to an engine."""

import re
import shutil
import socket
import sqlite3
import time
from contextlib import closing

import pytest
from playwright.sync_api import expect

from draftdeck.measuring.results.saved import results_folder
from draftdeck.messages.withholding import engine_error
from draftdeck.network.protocol import new_job_id
from draftdeck.serving.jobs import CallEnded, CallStarted, Job, Reported, Status, Store, StoredRun
from draftdeck.serving.service import stored_key
from tests.support.browsing import choose, figure, open_tab, press, wait_for_dashboard
from tests.support.history import History, measured, save_bench, save_profiles, save_tuning
from tests.support.places import DATA
from tests.support.replay import MODEL, ReplayEngine, Say, capture
from tests.support.serving import serving, stored, wait_until
from tests.support.stepping import ENGLISH, stepped_reply

CUT_OR_OVERPRINTED = """() => {
  const texts = [];
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  for (let node; (node = walker.nextNode()); ) {
    const holder = node.parentElement;
    const isSeen = holder.checkVisibility({ opacityProperty: true });
    if (!node.data.trim() || !isSeen || !holder.closest(".dd, [role=tab]")) continue;
    const range = document.createRange();
    range.selectNode(node);
    const frame = holder.closest(".scroll, .card, .clip")?.getBoundingClientRect();
    for (const { left, right, top, bottom } of range.getClientRects()) {
      const isCut = left < 0 || right > innerWidth || right > frame?.right + 1;
      texts.push({ text: node.data.trim(), isCut, left, right, top: top + 4, bottom: bottom - 4 });
    }
  }
  const meet = (a, b) => a.left + 1 < b.right && b.left + 1 < a.right && a.top < b.bottom && b.top < a.bottom;
  return texts.filter((a) => a.isCut || texts.some((b) => b !== a && meet(a, b))).map((a) => a.text);
}"""


def answer(seen):
    return capture("vllm-0.32/err_model.json") if "refuse" in seen.prompt else Say(tokens=100)


@pytest.fixture(scope="module")
def gateway(tmp_path_factory):
    flags = ("--method", "dspark", "--depth", "3", "--host", "0.0.0.0")
    options = {"home": tmp_path_factory.mktemp("home"), "env": {"DRAFTDECK_JOB_IDLE_SECONDS": "2"}, "dashboard": True}
    with ReplayEngine(answer) as engine, serving("--url", engine.url, *flags, **options) as served:
        wait_for_dashboard(served.dashboard_url)
        yield served


@pytest.fixture
def store(gateway, monkeypatch):
    """The gateway's store, with no jobs and no results."""
    monkeypatch.setenv("DRAFTDECK_HOME", str(gateway.home))
    shutil.rmtree(gateway.home / "results", ignore_errors=True)
    with Store() as opened:
        for job in stored(Job):
            opened.delete(job.id)
        yield opened


@pytest.fixture
def restart(store):
    """Returns the history, in a new run that differs from the attached engine only as it is told to."""
    [attached] = wait_until(lambda: stored(StoredRun, attached=True))
    same = attached.model_dump(include={"version", "model", "parallel", "options"})
    history = History(store, time.time() - 86400)
    return lambda method="dspark", depth=3, **columns: history.run(method, depth, **same | columns)


@pytest.fixture
def show(gateway, store, visit):
    login = {"username": "", "password": stored_key("dashboard")}
    return lambda at="": visit(gateway.dashboard_url, at, http_credentials=login)


def refuse(gateway, job):
    return engine_error(gateway.chat(job, messages=[{"role": "user", "content": "refuse"}]).json()["error"]["message"])


def call(seconds, language, accepted, **columns):
    times = {"seconds": seconds, "queue_seconds": 0, "prompt_seconds": 1, "decode_seconds": seconds - 1}
    drafts = {"drafted_tokens": 300, "accepted_tokens": 3 * accepted, "draft_steps": 100}
    return times | drafts | {"language": language, "completion_tokens": 200, "decoded_tokens": 199} | columns


def planned_deck(history, name, language, accepted):
    waited = call(9, language, accepted, gateway_queue_seconds=4, decode_seconds=4)
    slides = [call(5, language, accepted), waited]
    stages = (("storyline", [call(8, language, accepted - 15)]), ("slide", slides))
    history.stages(name, *stages, ("review", [call(2, language, accepted + 15)]), report={"writer": "planned"})


def test_drafting_that_decodes_faster_but_slows_the_decks_is_called_slower(restart, show):
    restart("none").decks(2.6, 2.6, 2.6, decode_seconds=2)
    restart().decks(3, 3, 3, decode_seconds=1.5)
    verdict = (
        "Drafting is slower than plain decoding. "
        "Decks of like size took 3.0 s against 2.6 s (0.87× the speed, 3 pairs). "
        "Restart the engine with “no drafting”. Go to Engine"
    )

    page = show()

    expect(page.locator("#overview .advice .notice").first).to_have_text(verdict)
    expect(figure(page, "overview", "speed").locator(".bar b")).to_contain_text(["333.3", "250.0"])
    open_tab(page, "Compare")
    expect(page.locator("#compare .advice")).to_have_text(verdict)
    expect(page.locator("#compare tr.ahead td").first).to_contain_text("no drafting Fastest")
    page.set_viewport_size({"width": 390, "height": 500})
    press(page, "Go to Engine")
    expect(page.get_by_role("button", name="Restart engine")).to_be_in_viewport()


def test_times_that_are_far_apart_but_prove_nothing_are_not_called_a_tie(restart, show):
    restart("none").decks(38, 88)
    restart().decks(20, 70)

    page = show("#compare")

    expect(page.locator("#compare .advice")).to_contain_text(
        "“dspark, depth 3” may be faster than “no drafting”. Decks of like size took 45.0 s against 63.0 s"
    )
    expect(page.locator("#compare .mark")).to_have_text(["Not certain", "Not certain"])


def test_a_faster_profile_is_named_with_the_command_that_serves_it(restart, show):
    restart().decks(10)
    save_profiles({MODEL: 75, "nemotron-nvfp4": 30})

    advice = show().locator("#overview .advice .notice").last

    expect(advice).to_contain_text("nemotron-nvfp4 is faster than yours. In bench it made the same decks 2.50× as fast")
    expect(advice.locator("code")).to_have_text("draftdeck serve --profile nemotron-nvfp4")


def test_after_a_change_of_depth_the_faster_is_named_and_marked(restart, show):
    restart(depth=5).decks(12, 12.2, 11.8)
    restart().decks(10, 10.1, 9.9)

    page = show()

    expect(page.locator("#overview .notice.good")).to_contain_text(
        "“dspark, depth 3” is faster than “dspark, depth 5”."
    )
    open_tab(page, "Compare")
    expect(page.locator("#compare .mark")).to_have_text(["Fastest", "Slower"])
    expect(page.locator("#compare tr.ahead")).to_contain_text("dspark, depth 3 In use")


def test_an_attached_engine_that_comes_back_with_another_method_gets_a_second_row_and_a_verdict(visit):
    replies = iter([(0.6, "a")] * 3 + [(0.2, "b")] * 3)

    def answer(_):
        seconds, configuration = next(replies)
        time.sleep(seconds)
        return stepped_reply(ENGLISH, 1, 3, configuration=configuration)

    with ReplayEngine(answer) as engine, serving("--url", engine.url, dashboard=True) as served:
        page = visit(wait_for_dashboard(served.dashboard_url), "#compare")
        expect(page.locator("#compare")).to_contain_text("Nothing to compare yet")
        for number in range(6):
            served.chat(f"deck {number}").raise_for_status()
            served.report(f"deck {number}", slides=5)
        page.reload()

        names = [f"drafting at depth 3 · configuration {letter * 8}" for letter in "ba"]
        expect(figure(page, "compare", "settings").locator("td:first-child > b")).to_have_text(names)
        expect(page.locator("#compare td:first-child .badge")).to_have_text(["In use", "Fastest", "Slower"])
        expect(page.locator("#compare .advice")).to_contain_text("configuration bbbbbbbb” is faster than")
        page.close()


def test_after_a_tuning_its_trials_stand_apart_and_none_is_asked_for(restart, show):
    restart().decks(10, 10, streams=4)
    trials = [measured("none", None, 30), *(measured("dspark", 3, 50 - each, parallel=each) for each in (4, 8))]
    for trial in trials:
        restart(**trial["setting"]).decks(99, name=new_job_id("tune-writer"))
    save_tuning(*trials, model=MODEL)

    page = show("#compare")

    own = figure(page, "compare", "settings").locator("tbody tr")
    expect(own).to_contain_text([re.compile(r"2 decks.*\s10\.0\s", re.DOTALL)])
    expect(own).to_have_count(1)
    names = ["no drafting Recommended", "dspark, depth 3 · 4 slides at once", "dspark, depth 3 · 8 slides at once"]
    expect(figure(page, "compare", "trials").locator("tbody td:first-child")).to_have_text(names)
    open_tab(page, "Overview")
    expect(page.locator("#overview .advice")).to_contain_text(
        "In bench or tune, the same decks took 42.0 s against 30.0"
    )
    expect(page.locator("#overview .advice")).not_to_contain_text("tuning")

    save_tuning(*trials, model=MODEL, replayed=["weekly"])
    expect(page.locator("#overview .advice")).to_contain_text("Replays of your jobs took 42.0 s")
    open_tab(page, "Tune")
    expect(page.locator("#tuning thead")).to_contain_text("Seconds per replay")


def test_when_every_job_has_failed_the_overview_shows_the_failure(gateway, show):
    cause = refuse(gateway, "first try")

    page = show()

    expect(figure(page, "overview", "failure")).to_contain_text(cause)
    expect(page.locator("#overview h2")).to_have_text("The latest job failed")
    page.get_by_role("link", name="first try").click()
    expect(page.locator("#jobs .name")).to_have_text("first try")


def test_a_good_call_and_then_a_refused_one_is_shown_and_found_as_a_failure(gateway, restart, show):
    restart().job("fine")
    gateway.chat("half done").raise_for_status()
    cause = refuse(gateway, "half done")
    wait_until(lambda: stored(Job, status=Status.FAILED))

    page = show()

    expect(figure(page, "overview", "failure")).to_contain_text(cause)
    open_tab(page, "Jobs")
    expect(page.locator("#jobs tbody .badge")).to_have_text(["Failed", "Done"])
    choose(page, "Status", "Failed")
    expect(page.locator("#jobs tbody td:first-child")).to_have_text(["half done"])


def test_a_key_that_is_used_again_adds_no_idle_time_and_a_revision_is_no_deck(restart, show):
    history = restart().decks(2, name="weekly")
    history.now += 22 * 60
    history.decks(2, name="weekly").decks(0.5, name="weekly", report={"kind": "revision"})

    page = show()

    expect(figure(page, "overview", "seconds_per_deck")).to_contain_text("2.0 s mean of 2 decks")
    figure(page, "overview", "live").get_by_text("weekly").click()
    expect(figure(page, "jobs", "work")).to_contain_text("2 decks · 1 revision")
    expect(page.locator("#jobs .idle").first).to_have_text("Idle for 22 min, which is not counted")
    expect(page.locator("#jobs .ticks small").last).to_have_text("5 s")


def test_acceptance_is_shown_by_language_and_purpose_and_a_timeline_names_its_stages(restart, show):
    history = restart()
    planned_deck(history, "report", "en-US", 70)
    planned_deck(history, "報告", "ja-JP", 36)

    page = show()

    languages, purposes = (figure(page, "overview", name) for name in ("languages", "purposes"))
    expect(languages.locator(".bar").filter(has_text="Japanese").locator("b")).to_have_text("36%")
    expect(languages.locator(".bar").filter(has_text="English").locator("b")).to_have_text("70%")
    expect(purposes.locator(".bar").filter(has_text="Storyline").locator("b")).to_have_text("38%")
    figure(page, "overview", "live").get_by_text("報告").click()
    expect(figure(page, "jobs", "work")).to_contain_text("New deck · planned writer · Japanese")
    stages = ["Storyline 1 call · 8.0 s", "Slide writing 2 calls · 9.0 s", "Review 1 call · 2.0 s"]
    expect(page.locator("#jobs .stage")).to_have_text(stages)
    expect(page.locator("#jobs .timeline .gateway_queue")).to_have_attribute("title", "Gateway queue: 4.0 s")


def test_a_warning_is_found_in_either_width(restart, show):
    restart().job("warned", report={"warnings": ["Slide 97 lost its chart."]}).job("quiet")

    page = show("#jobs")

    names = page.locator("#jobs tbody td:first-child")
    for words, found in (("lost chart", ["warned"]), ("ｑｕｉｅｔ", ["quiet"]), ("９７", ["warned"])):
        page.get_by_placeholder("Search names").fill(words)
        expect(names).to_have_text(found)


def test_an_attached_engine_cannot_be_tuned_and_dify_gets_both_addresses(gateway, show):
    page = show("#engine")

    port = gateway.http.base_url.port
    addresses = [f"http://{host}:{port}/v1" for host in ("host.docker.internal", socket.gethostname())]
    expect(page.locator("#dify code")).to_contain_text(addresses)
    assert all(address in gateway.output for address in addresses)
    expect(page.get_by_role("button", name="Restart engine")).to_be_disabled()
    open_tab(page, "Tune")
    expect(page.locator("#tuning-progress")).to_contain_text("which --url does not allow")
    expect(page.get_by_role("button", name="Start tuning")).to_be_disabled()


@pytest.mark.parametrize("language", ["en", "ja"])
def test_on_a_phone_no_text_is_cut_or_overprinted(restart, show, language):
    planned_deck(restart("none"), "plain", "ja-JP", 36)
    planned_deck(restart(), "report", "ja-JP", 36)
    save_bench(MODEL, a=measured("none", None, 80) | {"flags": ["n_batch=512"]}, d=measured("dspark", 3, 30))
    save_tuning(measured("dspark", 3, 30, parallel=8), measured("none", None, 40), model=MODEL)
    shutil.copytree(DATA.parent / "tuning" / "format-3", results_folder(), dirs_exist_ok=True)

    page = show(f"/{language}/")
    page.set_viewport_size({"width": 390, "height": 844})

    expect(page.locator("#status b")).to_be_visible()
    for address, drawn in (
        ("overview", "#overview .chart"),
        ("jobs", "#jobs tbody"),
        ("jobs/report", "#jobs .timeline"),
        ("compare", "#compare [data-figure=profiles] tbody"),
        ("tune", "#tuning tbody"),
        ("engine", "#dify code"),
    ):
        page.evaluate("address => location.hash = address", address)
        expect(page.locator(drawn).first).to_be_visible()
        assert page.evaluate(CUT_OR_OVERPRINTED) == []
    expect(page.get_by_role("tab")).to_have_count(6)


def test_a_damaged_store_is_reported_with_its_cure(home, visit):
    with Store() as store:
        History(store).run().job("deck")
    with closing(sqlite3.connect(home / "draftdeck.db")) as database:
        [[start]] = database.execute(
            "SELECT (rootpage - 1) * page_size FROM sqlite_master, pragma_page_size WHERE name = 'call'"
        )
    with (home / "draftdeck.db").open("r+b") as file:
        file.seek(start)
        file.write(b"\xff" * 64)

    with ReplayEngine() as engine, serving("--url", engine.url, dashboard=True) as served:
        page = visit(wait_for_dashboard(served.dashboard_url), "#jobs/deck")

        cure = re.compile("is damaged: .* move the store away .* or put a backup in its place")
        expect(page.locator("#status .notice")).to_have_text(cure)
        expect(page.locator("#jobs")).to_have_text(cure)
        page.close()


def test_the_break_even_is_unknown_and_then_stands_beside_what_was_achieved(restart, show):
    drafting = {
        "tokens": 600,
        "speed": 30,
        "steps": 400,
        "accepted": (150, 40, 10),
        "language": "ja-JP",
        "report": False,
    }
    restart().job("first", **drafting)

    page = show()

    cells = figure(page, "overview", "break-even").locator("tbody td")
    expect(cells).to_have_text(["Japanese · 1 at once", "1.50", "unknown", "50.0", "unknown"])
    expect(figure(page, "overview", "acceptance").locator(".big")).to_have_text("17%")
    expect(figure(page, "overview", "tokens_per_second").locator(".big")).to_have_text("30.0")
    restart("none").job(speed=40)
    expect(cells).to_have_text(["Japanese · 1 at once Loses", "1.50", "2.00", "50.0", "25.0"])
    expect(page.locator("#overview .advice")).to_contain_text("A step gives 1.50 tokens, and pays from 2.00.")


def test_what_is_opened_is_in_view_and_filters_outlive_a_reload(restart, show, store):
    page = show()
    page.set_viewport_size({"width": 390, "height": 600})
    press(page, "What to paste into Dify")
    expect(page.locator("#engine .facts")).to_be_visible()
    expect(page.locator("#dify code").first).to_be_in_viewport()

    history = restart()
    for number in range(14):
        planned_deck(history, f"deck {number}", "ja-JP", 36)
    history.job("long", report={"status": "failed", "error": "The prompt is too long."})
    for tab, drawn in (("Overview", "#overview .chart"), ("Jobs", "#jobs tbody"), ("Overview", "#overview .chart")) * 2:
        open_tab(page, tab)
        expect(page.locator(drawn).first).to_be_visible()
        expect(page.get_by_role("tab", name=tab)).to_be_in_viewport()
    open_tab(page, "Jobs")
    page.get_by_role("button", name="deck 0").click()
    expect(page.locator("#jobs .name")).to_be_in_viewport()

    page.evaluate("location.hash = 'jobs/gone'")
    expect(page.locator("#jobs .missing")).to_contain_text("There is no job gone.")
    page.get_by_placeholder("Search names").fill("o")
    choose(page, "Status", "Failed")
    names = page.locator("#jobs tbody td:first-child")
    expect(names).to_have_text(["long"])
    page.reload()
    expect(page.get_by_placeholder("Search names")).to_have_value("o")
    expect(page.get_by_label("Status", exact=True)).to_have_value("Failed")
    expect(names).to_have_text(["long"])


def test_a_job_that_was_interrupted_held_or_refused_after_its_plan_says_so(restart, show, store):
    history = restart()
    at, waited = history.now, {"gateway_queue_seconds": 5.5, "gateway_held_seconds": 5.5, "completion_tokens": 50}
    store.write(
        [
            CallStarted("held", at, "a", history.run_id),
            CallEnded("held", at + 7.5, "a", Status.DONE, waited, job_held_seconds=5.5),
            Reported("held", at + 8, slides=8),
            CallStarted("planned", at + 10, "b", history.run_id),
            CallEnded("planned", at + 11, "b", Status.FAILED, {"error": "Refused."}),
            Reported("planned", at + 12, kind="plan"),
            CallStarted("killed", at + 20, "c", history.run_id),
        ]
    )
    wait_until(lambda: stored(Job, status=Status.INTERRUPTED))

    page = show()

    expect(figure(page, "overview", "failure")).to_contain_text(["DraftDeck was stopped", "Refused."])
    expect(figure(page, "overview", "seconds_per_deck").locator(".big")).to_have_text("2.5 s")
    expect(figure(page, "overview", "time")).to_contain_text("Jobs were held for 5.5 s")
    page.get_by_role("link", name="killed").click()
    expect(page.locator("#jobs .notice.bad")).to_contain_text("before this job ended")
