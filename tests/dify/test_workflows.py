"""The built workflows in graphon, through both built packages and the gateway.

graphon runs every node. It cannot serve a tool's reverse calls, so those go over stdio to the provider package.
"""

import base64
import json
import re

import pytest

from tests.support import dify_decks as files
from tests.support.command import draftdeck
from tests.support.dify_daemon import through
from tests.support.dify_decks import opened, titles
from tests.support.dify_graphon import Graphon, WorkflowError
from tests.support.models import TEST_PROFILE
from tests.support.places import EXAMPLES
from tests.support.replay import Say
from tests.support.serving import serving

DECK = "# 在宅勤務の見直し\n\n## 週２日を標準にする\n- 通勤の負担を軽減\n"


@pytest.fixture(scope="module")
def graphon(tmp_path_factory, provider, tools, installed):
    return Graphon(tmp_path_factory.mktemp("graphon"), provider, tools, installed)


@pytest.fixture
def run(graphon, dist, provider, tools, request):
    """Returns the run's deck, its outputs, and the job that the gateway holds for it."""

    def run(workflow, gateway, **inputs):
        credentials = {"url": gateway.url, "api_key": gateway.key}
        tools.ask_model = through(provider, credentials)
        outputs = graphon.run(dist / workflow, credentials, request.node.name, **inputs)
        (file,) = outputs["deck"]
        return opened(base64.b64decode(file["base64"])), outputs, gateway.job(f"run-{request.node.name}")

    return run


def assert_one_job(job, deck, engine):
    assert (job["status"], job["slides"], job["calls"]) == ("done", len(deck.slides), len(engine.requests))
    assert (job["drafted_tokens"], job["accepted_tokens"]) == (6 * job["calls"], 4 * job["calls"])


def answer_slide_prompts(engine, failing=None):
    outline = engine.answer

    def answer(seen):
        if "response_format" in seen.body:
            return outline(seen)
        title = re.search(r"^## .*", seen.prompt, re.MULTILINE)[0]
        return Say(f"{title}\n- One point\n- Another", "length" if failing and failing in title else "stop")

    engine.answer = answer


def test_topic_to_deck(run, gateway, scripted_engine):
    def follow_the_prompts_own_example(seen):
        return DECK + re.search(r"^## Three steps.*(?=^Visuals$)", seen.prompt, re.MULTILINE | re.DOTALL)[0]

    scripted_engine.answer = follow_the_prompts_own_example

    deck, outputs, job = run("topic-to-deck.yml", gateway, topic="在宅勤務", slides=3, theme="business")

    assert titles(deck) == ["在宅勤務の見直し", "週２日を標準にする", "Three steps take us there without stopping work"]
    assert outputs["deck"][0]["filename"] == "在宅勤務の見直し.pptx"
    assert outputs["warnings"] == []
    assert "::: steps" in outputs["markdown"]
    assert (
        scripted_engine.requests[0]
        .prompt.strip()
        .endswith("cover: 3\nLanguage (if blank, that of the topic): \nTopic: 在宅勤務")
    )
    assert_one_job(job, deck, scripted_engine)
    assert outputs["job"]["accepted_tokens"] == job["accepted_tokens"]


def test_a_cut_off_reply_fails_the_run_rather_than_giving_half_a_deck(run, gateway, scripted_engine):
    scripted_engine.answer = lambda _: Say(DECK, "length")

    with pytest.raises(WorkflowError, match="cut off at the token limit"):
        run("topic-to-deck.yml", gateway, topic="在宅勤務")


def test_documents_and_template_to_deck(run, gateway, scripted_engine, upload):
    documents = [upload("報告.md", (EXAMPLES / "factory-report-ja.md").read_bytes())]

    deck, _, job = run(
        "document-to-deck.yml", gateway, documents=documents, template=upload("社内.pptx", files.template()), slides=7
    )

    assert len(deck.slides) == 7
    assert deck.slide_width == opened(files.template()).slide_width
    assert_one_job(job, deck, scripted_engine)


def test_outline_parallel_slides_and_render(run, gateway, scripted_engine):
    answer_slide_prompts(scripted_engine)

    deck, outputs, job = run("parallel-slides.yml", gateway, topic="Remote work", slides=5)

    assert [title.split()[0] for title in titles(deck)] == ["Remote", "Costs", "People", "Risks", "Customers"]
    assert outputs["warnings"] == []
    assert job["calls"] == 5
    assert_one_job(job, deck, scripted_engine)


def test_one_failed_slide_of_an_iteration_is_a_warning(run, gateway, scripted_engine):
    answer_slide_prompts(scripted_engine, failing="People")

    deck, outputs, _ = run("parallel-slides.yml", gateway, topic="Remote work", slides=4)

    assert [title.split()[0] for title in titles(deck)] == ["Remote", "Costs", "Risks"]
    assert "lacks added slide 2" in outputs["warnings"][0]


@pytest.mark.engine
def test_a_workflow_on_the_real_embedded_model(run, upload):
    memo = upload("memo.md", (EXAMPLES / "support-review-en.md").read_bytes())

    with serving("--profile", TEST_PROFILE) as gateway:
        deck, outputs, job = run("document-to-deck.yml", gateway, documents=[memo], slides=4)
        jobs = json.loads(draftdeck("jobs", "--json").stdout)

    assert len(deck.slides) == job["slides"] == 4
    assert [each["job"] for each in jobs] == [job["job"]]
    assert job["calls"] > 1
    assert job["drafted_tokens"] >= job["accepted_tokens"] == outputs["job"]["accepted_tokens"] > 0
