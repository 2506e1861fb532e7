"""The built workflows in graphon, through both built packages and the gateway.

graphon runs every node. It cannot serve a tool's reverse calls, so those go over stdio to the provider package.
"""

import base64
import json
import re

import pytest

from draftdeck.pipeline import Model, Reply, render_text
from draftdeck.serving.jobs import KeptCalls
from tests.support import dify_decks as files
from tests.support.command import draftdeck
from tests.support.dify_daemon import through
from tests.support.dify_decks import opened, titles
from tests.support.dify_graphon import Graphon, WorkflowError
from tests.support.models import TEST_PROFILE
from tests.support.places import DATA, EXAMPLES
from tests.support.planned import MEMO, judge, planned_model
from tests.support.replay import Say
from tests.support.serving import serving, wait_until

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
        return deck_in(outputs["deck"]), outputs, gateway.job(f"run-{request.node.name}")

    return run


@pytest.fixture
def run_capable(graphon, dist, chain, request):
    """Returns the outputs of a run in which the stand-in for a capable model answers."""

    def run(workflow, model, variables=(), **inputs):
        chain.answer_as(model)
        outputs = graphon.run(dist / workflow, chain.gateway.credentials, request.node.name, variables, **inputs)
        assert chain.faults == []
        return outputs

    return run


@pytest.fixture
def imported(tmp_path):
    """Returns a workflow as users have it from the first release, which names that release's packages."""

    def workflow(name):
        text = (DATA / "dify" / "0.1.0" / name).read_text("utf-8")
        for plugin, package in {"provider": "draftdeck", "tools": "draftdeck_tools"}.items():
            text = text.replace(f"${{{plugin}_package}}", f"draftdeck/{package}:0.1.0@{'0' * 64}")
        (tmp_path / name).write_text(text, "utf-8")
        return tmp_path / name

    return workflow


def deck_in(files):
    (file,) = files
    return opened(base64.b64decode(file["base64"]))


def assert_one_job(job, deck, engine):
    assert (job["status"], job["slides"], job["calls"]) == ("done", len(deck.slides), len(engine.requests))
    assert (job["drafted_tokens"], job["accepted_tokens"]) == (6 * job["calls"], 4 * job["calls"])


def answer_slide_prompts(engine, failing=None):
    outline = engine.answer

    def answer(seen):
        if seen.schema:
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
    assert outputs["warnings"][0].startswith("Slide 3 of the plan is missing. The model's reply was cut off.")


def test_the_released_topic_workflow_still_runs(run, imported, gateway, scripted_engine):
    scripted_engine.answer = lambda _: DECK

    deck, outputs, job = run(imported("topic-to-deck.yml"), gateway, topic="在宅勤務", theme="dark")

    assert (titles(deck), outputs["warnings"]) == (["在宅勤務の見直し", "週２日を標準にする"], [])
    assert_one_job(job, deck, scripted_engine)


def test_the_released_document_workflow_gets_the_planned_writer(run_capable, imported, upload):
    outputs = run_capable(imported("document-to-deck.yml"), planned_model(), documents=[upload(MEMO.name, MEMO.data)])

    assert titles(deck_in(outputs["deck"]))[1] == "Revenue grew 25% but missed its budget"
    assert (outputs["job"]["writer"], outputs["warnings"]) == ("planned", [])


def test_the_released_parallel_workflow_writes_a_capable_models_plan(run_capable, imported):
    slides = [{"title": f"{subject} come first", "visual": "points"} for subject in ("Costs", "People")]

    planner = planned_model({"title": "Remote work", "subtitle": "", "slides": slides})

    def ask(request):
        if request.schema:
            return planner.ask(request)
        return Reply(re.search(r"^## .*", request.messages[-1].content, re.MULTILINE)[0] + "\n- One point")

    outputs = run_capable(imported("parallel-slides.yml"), Model(ask), topic="Remote work", slides=3)

    assert titles(deck_in(outputs["deck"])) == ["Remote work", "Costs come first", "People come first"]
    assert (outputs["job"]["decks"], outputs["job"]["calls"], outputs["warnings"]) == (1, 4, [])


def test_a_plan_from_one_workflow_is_followed_by_the_next(run_capable, upload):
    documents = [upload(MEMO.name, MEMO.data)]
    plan = run_capable("document-to-plan.yml", planned_model(), documents=documents, audience="The board")["plan"]

    outputs = run_capable("document-to-deck.yml", planned_model(), documents=documents, plan=plan)

    assert "audience: The board" in plan
    assert titles(deck_in(outputs["deck"]))[1:] == re.findall("^## (.*)", plan, re.MULTILINE)
    assert "- Writing the slides (3/3)\n" in outputs["streamed"]


def test_a_chat_makes_a_deck_and_then_revises_it(run_capable, chain, upload):
    form = {"documents": [upload(MEMO.name, MEMO.data)], "template": upload("社内.pptx", files.template())}
    reorder = {"refusal": "", "slides": [{"from": number, "change": ""} for number in "324"]}

    def say(message, model, deck=""):
        turn = {"sys.query": message, "sys.conversation_id": "7", "conversation.deck": deck}
        return run_capable("deck-chat.yml", model, turn, **form)

    first = say("Ask the board for the price rise", planned_model())
    topic = chain.engine.requests[0].prompt
    second = say("Put the regions first", planned_model(reorder), first["conversation"]["deck"])

    before, after = titles(deck_in(first["files"])), titles(deck_in(second["files"]))
    assert "Ask the board for the price rise" in topic
    assert after == [before[0], before[2], before[1], before[3]]
    assert deck_in(second["files"]).slide_width == opened(files.template()).slide_width
    assert "- Writing the slides" in first["streamed"]
    assert re.search(r"Depot review.pptx: 4 slides.\n- Slide \d: moved .*\n\n\[Depot review.pptx]", second["answer"])
    assert titles(opened(render_text(second["conversation"]["deck"]).pptx)) == after
    assert [chain.gateway.job("chat-7")[count] for count in ("decks", "revisions")] == [1, 1]


def test_retrieved_knowledge_becomes_a_deck_that_names_its_document(run_capable):
    found = [
        {"title": "Half-year.pdf", "content": f"## {section}", "metadata": {"segment_position": position}}
        for position, section in enumerate(MEMO.data.decode().split("\n## ")[1:], 1)
    ]

    outputs = run_capable("knowledge-to-deck.yml", planned_model(), {"retrieve.result": found[::-1]}, topic="Depots")

    assert titles(deck_in(outputs["deck"]))[1] == "Revenue grew 25% but missed its budget"
    assert "Source: Half-year.pdf, Results" in outputs["markdown"]
    assert outputs["warnings"] == []


def test_an_uploaded_deck_is_checked(run_capable, upload):
    deck = upload("board.pptx", files.powerpoint("Staff", "The depots employ 270 people."))

    outputs = run_capable("check-deck.yml", judge(), deck=deck, documents=[upload(MEMO.name, MEMO.data)])

    assert outputs["unsupported"] == 1
    assert '"270" is not in the sources' in outputs["report"]


def test_last_months_deck_takes_new_figures(run_capable, upload):
    deck = render_text(
        "# Sales\n\n## By region\n| Region | Sales |\n|---|---|\n| North | 1250 |\n| South | 2310 |\n| East | 4870 |"
    ).pptx
    old, new = (f"Region,Sales\nNorth,{north}\nSouth,2310\nEast,4870\n".encode() for north in (1250, 1390))
    inputs = {
        "deck": upload("sales.pptx", deck),
        "documents": [upload("new.csv", new)],
        "was": [upload("old.csv", old)],
    }

    outputs = run_capable("refresh-deck.yml", planned_model(), **inputs)

    refreshed = deck_in(outputs["deck"])
    assert "1390" in outputs["report"].replace(",", "")
    (table,) = [shape.table for shape in refreshed.slides[1].shapes if getattr(shape, "has_table", False)]
    assert [cell.text.replace(",", "") for cell in table.rows[1].cells] == ["North", "1390"]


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


@pytest.mark.engine
def test_a_workflows_job_is_replayed_by_tune_on_the_real_embedded_model(run, upload, tmp_path):
    memo = upload("memo.md", (EXAMPLES / "support-review-en.md").read_text().partition("| Month")[0].encode())
    # One depth is enough to compare, and saves restarts.
    profile = tmp_path / "shallow.toml"
    profile.write_text(f'base = "{TEST_PROFILE}"\nmethods.ngram = {{ depth = 1, max_depth = 1 }}\n')

    with serving("--profile", profile, "--threads", 1, "--method", "ngram", "--keep-calls", 1) as gateway:
        _, _, job = run("document-to-deck.yml", gateway, documents=[memo], slides=3)
        wait_until(lambda: len(KeptCalls().of(job["job"])) == job["calls"])
        done = draftdeck("tune", "--job", job["job"], "--json")
        assert done.returncode == 0, done.stderr
        result = json.loads(done.stdout)
        drafted, plain = (gateway.job(trial["samples"][0]["job"]) for trial in result["trials"])

    assert (result["status"], result["replayed"]) == ("complete", [job["job"]])
    assert (drafted["method"], plain["method"]) == ("ngram", "none")
    assert drafted["drafted_tokens"] > 0
    for replay in (drafted, plain):
        assert (replay["status"], replay["decks"]) == ("done", 0)
        assert [replay[key] for key in ("calls", "prompt_tokens")] == [job["calls"], job["prompt_tokens"]]
        assert 0 < replay["completion_tokens"] <= job["completion_tokens"]
    assert KeptCalls().jobs() == [job["job"]]
