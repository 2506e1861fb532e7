"""Drives a real Dify through the installation and every workflow. Use one that you can spare: docs/architecture.md."""

import json
import os
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Barrier
from types import SimpleNamespace

import httpx
import pytest

from draftdeck.dify.apps import installed_apps
from draftdeck.dify.build import read_build
from draftdeck.dify.console import WORKSPACE, Console, DifyError
from draftdeck.pipeline import render_text
from tests.support import dify_decks as files
from tests.support.command import draftdeck
from tests.support.dify_decks import opened, titles
from tests.support.places import EXAMPLES
from tests.support.replay import ReplayEngine, Say
from tests.support.scripted import answer
from tests.support.serving import serving

pytestmark = [pytest.mark.opt_in, pytest.mark.timeout(1800)]
MEMO = "memo.md", (EXAMPLES / "support-review-en.md").read_bytes()


def scripted(seen):
    if seen.schema:
        return answer(seen.body["messages"], seen.schema)
    if "\n## People" in seen.prompt:
        return Say("## People", "length")
    return "## A point\n- One\n- Two"


@pytest.fixture(scope="module")
def dify(tmp_path_factory):
    url, packages = os.environ["TEST_DIFY_URL"], Path(os.environ.get("TEST_DIFY_PACKAGES", "dist")).resolve()
    host, folder = os.environ.get("TEST_DIFY_GATEWAY_HOST", "127.0.0.1"), tmp_path_factory.mktemp("dify")
    with ReplayEngine() as engine, serving("--url", engine.url, "--host", host, home=folder / "home") as gateway:
        engine.answer = scripted
        address = f"http://{host}:{httpx.URL(gateway.url).port}"
        flags = ("--url", url, "--packages", packages, "--gateway", address, "-o", folder / "trial.pptx", "--yes")
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("DRAFTDECK_API_KEY", gateway.key)
            done = draftdeck("dify", "install", *flags)
        assert done.returncode == 0, done.stderr
        console = Console(url)
        console.sign_in(os.environ["DIFY_EMAIL"], os.environ["DIFY_PASSWORD"])
        yield SimpleNamespace(
            console=console, build=read_build(packages), engine=engine, gateway=gateway, folder=folder
        )


class App:
    """A published workflow, through the Service API as docs/dify.md uses it."""

    def __init__(self, dify, name):
        self.console = dify.console
        (app,) = installed_apps(self.console, dify.build.workflows[name])
        route = f"/apps/{app}/api-keys"
        key = next(iter(self.console.get(route)["data"]), None) or self.console.post(route)
        headers = {"Authorization": f"Bearer {key['token']}"}
        self.http = httpx.Client(base_url=f"{self.console.url}/v1", headers=headers, timeout=600, trust_env=False)

    def file(self, name, data):
        sent = self.http.post("/files/upload", data={"user": "test"}, files={"file": (name, data)}).raise_for_status()
        return {"type": "custom", "transfer_method": "local_file", "upload_file_id": sent.json()["id"]}

    def run(self, route="/workflows/run", turn=(), **inputs):
        reply = self.http.post(
            route, json={"user": "test", "response_mode": "streaming", "inputs": inputs, **dict(turn)}
        )
        events = [
            json.loads(line[5:]) for line in reply.raise_for_status().text.splitlines() if line.startswith("data:")
        ]
        end = next(event for event in events if event["event"] == "workflow_finished")
        return end["data"] | {"conversation": end.get("conversation_id")}

    def say(self, query, conversation="", **inputs):
        return self.run("/chat-messages", {"query": query, "conversation_id": conversation}, **inputs)

    def decks(self, result):
        assert result["status"] in ("succeeded", "partial-succeeded"), result["error"]
        return [opened(self.console.download(file["url"])) for file in result["outputs"]["deck"]]


def test_the_installation_ends_with_a_deck_whose_job_is_recorded(dify):
    home = {"DRAFTDECK_HOME": str(dify.folder / "home")}

    assert len(opened((dify.folder / "trial.pptx").read_bytes()).slides) == 4
    assert [job["status"] for job in json.loads(draftdeck("jobs", "--json", env=os.environ | home).stdout)] == ["done"]


def test_documents_a_mail_and_a_potx_make_a_deck(dify):
    app = App(dify, "document-to-deck.yml")
    mail = b"From: Sales <sales@example.com>\nSubject: Prices\n\nThe price rises to $40 in May.\n"
    documents = [app.file(*MEMO), app.file("prices.eml", mail)]

    (deck,) = app.decks(
        app.run(documents=documents, template=app.file("ours.potx", files.template()), notes="evidence")
    )

    assert deck.slide_width == opened(files.template()).slide_width
    assert any(slide.has_notes_slide and slide.notes_slide.notes_text_frame.text for slide in deck.slides)


@pytest.mark.parametrize(
    ("inputs", "told"), [({"template_name": "none"}, "No template is saved"), ({"slides": 500}, "Ask for 2 to")]
)
def test_a_refusal_is_our_sentence(dify, inputs, told):
    app = App(dify, "document-to-deck.yml")

    error = app.run(documents=[app.file(*MEMO)], **inputs)["error"]

    assert told in error
    assert "contact the author" not in error


def test_a_wrong_url_for_the_tools_is_our_sentence(dify):
    route = f"{WORKSPACE}/tool-provider/builtin/draftdeck/draftdeck_tools/draftdeck_tools/add"

    with pytest.raises(DifyError, match="is not a server address") as raised:
        dify.console.post(route, type="api-key", name="wrong", credentials={"url": "not an address"})

    assert "Traceback" not in raised.value.said


def test_two_decks_are_written_at_once(dify):
    app, both = App(dify, "topic-to-deck.yml"), Barrier(2, timeout=120)
    dify.engine.answer = lambda _: f"# Plan {both.wait()}\n\n## A point\n- One"
    try:
        with ThreadPoolExecutor() as pool:
            results = list(pool.map(lambda topic: app.run(topic=topic, slides=2), ["One", "Two"]))
    finally:
        dify.engine.answer = scripted

    assert sorted(titles(app.decks(result)[0])[0] for result in results) == ["Plan 0", "Plan 1"]


def test_a_plan_and_a_check(dify):
    planner, checker = App(dify, "document-to-plan.yml"), App(dify, "check-deck.yml")
    deck = checker.file("board.pptx", files.powerpoint("Staff", "We employ 77,777 people."))

    assert "\n## " in planner.run(documents=[planner.file(*MEMO)])["outputs"]["plan"]
    assert checker.run(deck=deck, documents=[checker.file(*MEMO)])["outputs"]["unsupported"] == 1


def test_a_failed_slide_of_an_iteration_is_named_with_its_cause(dify):
    app = App(dify, "parallel-slides.yml")

    result = app.run(topic="Remote work", slides=4)

    assert len(app.decks(result)[0].slides) == 3
    assert result["outputs"]["warnings"][0].startswith("Slide 3 of the plan is missing. The model's reply was cut off")


def test_the_chat_answers_thanks_and_refuses_a_turn_without_its_inputs(dify):
    app = App(dify, "deck-chat.yml")
    inputs = {"documents": [app.file(*MEMO)], "slides": 4}
    chat = app.say("A review for the board", **inputs)["conversation"]

    thanked, bare = app.say("ありがとう", chat, **inputs), app.say("Shorten slide 2", chat)

    assert thanked["status"] == "succeeded"
    assert any(words in thanked["outputs"]["answer"] for words in ("資料はそのまま", "The deck stays as it is"))
    assert "This deck was made with documents" in bare["error"]


def test_knowledge_is_retrieved_into_a_deck(dify):
    console, workflow = dify.console, dify.build.workflows["knowledge-to-deck.yml"]
    file = console.call("POST", "/files/upload", files={"file": MEMO})["id"]
    source = {
        "type": "upload_file",
        "info_list": {"data_source_type": "upload_file", "file_info_list": {"file_ids": [file]}},
    }
    base = console.post(
        "/datasets/init", indexing_technique="economy", data_source=source, process_rule={"mode": "automatic"}
    )
    route, deadline = f"/datasets/{base['dataset']['id']}", time.monotonic() + 300
    while console.get(f"{route}/indexing-status")["data"][0]["indexing_status"] != "completed":
        assert time.monotonic() < deadline
        time.sleep(1)
    text = workflow.text.replace("dataset_ids: []", f"dataset_ids: [{base['dataset']['id']}]")
    app = console.post("/apps/imports", mode="yaml-content", yaml_content=text, name="Knowledge test")["app_id"]
    try:
        events = list(console.events(f"/apps/{app}/workflows/draft/run", inputs={"topic": "support tickets response"}))
    finally:
        console.call("DELETE", f"/apps/{app}")
        console.call("DELETE", route)

    assert "memo.md" in events[-1]["data"]["outputs"]["markdown"]


def test_last_months_deck_takes_new_figures(dify):
    deck = render_text(
        "# Sales\n\n## By region\n| Region | Sales |\n|---|---|\n| North | 1250 |\n| South | 2310 |\n| East | 4870 |"
    ).pptx
    old, new = (f"Region,Sales\nNorth,{north}\nSouth,2310\nEast,4870\n".encode() for north in (1250, 1390))
    app = App(dify, "refresh-deck.yml")

    result = app.run(
        deck=app.file("sales.pptx", deck), documents=[app.file("new.csv", new)], was=[app.file("old.csv", old)]
    )

    (refreshed,) = app.decks(result)
    (table,) = [shape.table for shape in refreshed.slides[1].shapes if getattr(shape, "has_table", False)]
    assert [cell.text.replace(",", "") for cell in table.rows[1].cells] == ["North", "1390"]


def test_each_branch_gets_a_deck(dify):
    app = App(dify, "document-to-deck.yml")
    rows = "".join(
        f"{branch},2026-0{month},{month * 113 + len(branch)}\n" for branch in ("North", "East") for month in range(1, 7)
    )

    result = app.run(
        documents=[app.file("sales.csv", f"Branch,Month,Sales\n{rows}".encode())], each="Branch", kind="report"
    )

    assert len(app.decks(result)) == 2
