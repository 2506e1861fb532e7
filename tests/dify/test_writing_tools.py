"""Write deck, Revise slide and Plan slides, their reverse calls going through the provider package and the gateway."""

import itertools
import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support import dify_decks as files
from tests.support.dify_daemon import SERVED_MODEL, PluginError, through
from tests.support.dify_decks import opened, titles
from tests.support.places import EXAMPLES
from tests.support.replay import Say, capture
from tests.support.scripted import answer

MEMO = (EXAMPLES / "support-review-en.md").read_text()


@pytest.fixture
def call(tools, provider, gateway):
    tools.ask_model = through(provider, gateway.credentials)
    return lambda tool, **parameters: tools.tool(tool, gateway.credentials, **{"model": SERVED_MODEL} | parameters)


def deck_of(result):
    return opened(next(iter(result.files.values())))


@pytest.mark.parametrize("job_id", ["run-7", None])
def test_a_document_becomes_a_deck_whose_calls_and_render_are_one_job(call, upload, gateway, scripted_engine, job_id):
    result = call("write_deck", documents=[upload("memo.md", MEMO.encode())], slides=8, job_id=job_id)

    deck, job = deck_of(result), gateway.job(job_id or result.variables["job_id"])
    assert len(deck.slides) == job["slides"] == 8
    assert any(shape.has_chart for slide in deck.slides for shape in slide.shapes)
    assert job["calls"] == len(scripted_engine.requests) > 1
    assert job["accepted_tokens"] == 4 * job["calls"] == result.variables["job"]["accepted_tokens"]
    assert job["status"] == "done"
    assert {seen.body["chat_template_kwargs"]["enable_thinking"] for seen in scripted_engine.requests} == {False}


def test_a_topic_becomes_a_deck_in_the_language_and_template_asked_for(call, upload):
    template = upload("社内.potx", files.template())

    result = call("write_deck", topic="在宅勤務の見直し", slides=5.0, language="ja", template=template)

    deck = opened(result.files["在宅勤務の見直し.pptx"])
    assert len(deck.slides) == 5
    assert "費用を見直す" in titles(deck)[1]
    assert deck.slide_width == opened(files.template()).slide_width
    assert any("元の文書がない" in warning for warning in result.variables["warnings"])


def test_every_format_is_read_at_once_in_the_clean_environment(call, upload):
    sources = {
        "a.DOCX": files.word([("Hiring", "The Kobe office hired 41 people.")]),
        "b.pdf": files.pdf("The Nagoya plant made 5,200 pumps."),
        "c.xlsx": files.excel([["Month", "Orders"], ["April", 731], ["May", 802]]),
        "売上.csv": "支店,売上\r\n札幌,964\r\n仙台,877\r\n".encode("cp932"),
        "e.tsv": "Team\tCalls\nNorth\t318\nSouth\t276\n".encode("utf-16"),
        "f.pptx": files.powerpoint("Safety", "Accidents fell to 17 this year."),
        "g.html": b"<h1>Returns</h1><p>Customers returned 623 parcels.</p>",
        "h.txt": b"The warehouse holds 9,400 pallets.",
    }

    result = call(
        "write_deck",
        documents=[upload(name, data) for name, data in sources.items()],
        source_text="Training took 56 hours.",
        slides=10,
    )

    facts = ["41", "5,200", "731", "964", "318", "17", "623", "9,400", "56"]
    assert [fact for fact in facts if fact not in result.variables["markdown"]] == []
    assert len(deck_of(result).slides) == 10


def test_a_slide_is_revised_and_the_others_and_their_pictures_stay(call, upload):
    sections = [("Hiring", "The Kobe office hired 41 people."), ("Plant", "The new plant opened in Nagoya.")]
    document = upload("report.docx", files.word(sections, files.picture()))
    written = call("write_deck", documents=[document], return_images=True)

    revised = call(
        "revise_slide",
        deck=written.variables["markdown"],
        slide=2,
        instruction="Kobe is growing",
        images=[upload(name, data) for name, data in written.files.items()],
    )

    before, after = titles(deck_of(written)), titles(deck_of(revised))
    assert after == [before[0], "Kobe is growing", *before[2:]]
    assert list(written.mime_types.values())[1:] == ["image/png"]
    assert revised.variables["warnings"] == []
    assert revised.variables["job"]["calls"] == 1


def test_a_small_model_revises_the_one_slide_that_an_instruction_names_with_the_documents_pictures(call, upload):
    document = upload("report.docx", files.word([("Plant", "The new plant opened in Nagoya.")], files.picture()))
    written = call("write_deck", documents=[document])

    revised = call("revise_deck", deck=written.variables["markdown"], instruction="Slide 2 first", documents=[document])

    assert revised.variables["changes"] == ['Slide 2: rewrote "Slide 2 first".']
    assert [shape.image.blob for shape in deck_of(revised).slides[-1].shapes if hasattr(shape, "image")]


def test_plan_slides_gives_a_cover_and_a_prompt_for_each_slide(call):
    plan = call("plan_slides", topic="Remote work", slides="４", job_id="plan").variables

    assert "Remote work" in plan["cover"]
    assert len(set(plan["prompts"])) == 3
    assert plan["job_id"] == "plan"


def test_slides_are_written_in_parallel_and_eight_decks_at_once(call, gateway, scripted_engine):
    scripted, all_arrived = scripted_engine.answer, threading.Barrier(8 * 2, timeout=120)

    def once_every_slide_is_asked_for(seen):
        if "slides" not in seen.schema["properties"]:
            all_arrived.wait()
        return scripted(seen)

    scripted_engine.answer = once_every_slide_is_asked_for
    topics = [f"Plan {letter}" for letter in "ABCDEFGH"]
    with ThreadPoolExecutor(8) as pool:
        results = list(pool.map(lambda topic: call("write_deck", topic=topic, slides=3), topics))

    assert [titles(deck_of(result))[0] for result in results] == topics
    assert [gateway.job(result.variables["job_id"])["calls"] for result in results] == [3] * 8


def test_at_the_time_limit_it_returns_what_it_has_and_the_generation_stops(call, scripted_engine):
    scripted_engine.answer = lambda _: Say(hold=threading.Event())

    result = call("write_deck", source_text=MEMO, slides=8, time_limit=3)

    assert len(deck_of(result).slides) == 8
    assert "48,200" in result.variables["markdown"]
    assert any("time" in warning for warning in result.variables["warnings"])
    assert all(seen.left.wait(60) for seen in list(scripted_engine.requests))


def test_a_cut_off_slide_falls_back_to_the_source_and_keeps_the_others(call, scripted_engine):
    scripted = scripted_engine.answer
    scripted_engine.answer = lambda seen: Say('{"head', "length") if "Osaka" in seen.prompt else scripted(seen)

    result = call("write_deck", source_text=MEMO, slides=8)

    assert "Osaka" in result.variables["markdown"]
    assert any("cut off" in warning for warning in result.variables["warnings"])


def test_thinking_that_the_user_turned_on_gets_its_own_tokens(call, scripted_engine):
    thinking = SERVED_MODEL | {"completion_params": {"enable_thinking": True, "thinking_budget": 500}}

    call("plan_slides", topic="Remote work")
    call("plan_slides", topic="Remote work", model=thinking)

    without, with_thinking = (seen.body for seen in scripted_engine.requests)
    assert with_thinking["thinking_token_budget"] == with_thinking["max_tokens"] - without["max_tokens"] == 500


def test_another_providers_model_that_knows_no_schema_is_told_it_in_words(tools):
    def ask_model(request):
        if "response_format" in request["completion_params"]:
            raise PluginError(
                {"error_type": "ValueError", "message": "Model Parameter response_format should be one of"}
            )
        system, *_, user = request["prompt_messages"]
        material, _, schema = user["content"].partition("\n\nAnswer only with JSON of this schema:\n")
        reply = "<think>{}</think>" + answer([system, {"content": material}], json.loads(schema))
        yield {"model": "other", "delta": {"index": 0, "message": {"content": reply}}}

    tools.ask_model = ask_model

    result = tools.tool("write_deck", topic="Remote work", slides=4, model={"provider": "a/b/c", "model": "other"})

    assert len(deck_of(result).slides) == 4


def test_a_mock_that_raises_ends_the_call_with_its_own_error(tools):
    tools.ask_model = lambda request: request["no such key"]

    with pytest.raises(KeyError, match="no such key"):
        tools.tool("plan_slides", topic="Remote work", model=SERVED_MODEL)


@pytest.mark.parametrize(
    ("tool", "parameters", "explanation"),
    [
        ("write_deck", {"topic": " ", "documents": [None]}, "document or a topic"),
        ("write_deck", {"topic": "Plan", "slides": 2.5}, "whole number"),
        ("write_deck", {"topic": "Plan", "slides": 1}, "counting the cover"),
        ("write_deck", {"topic": "Plan", "model": {}}, "No model is chosen"),
        ("write_deck", {"topic": "Plan", "writer": "best"}, "auto, planned or quick"),
        ("write_deck", {"topic": "Plan", "context_tokens": 128}, "such as 131072"),
        ("write_deck", {"topic": "Plan", "knowledge": [{"text": "A"}]}, "Knowledge Retrieval"),
        ("check_deck", {"source_text": "A"}, "one deck to check"),
        ("revise_deck", {"deck": "# A\n## B\n- c", "instruction": "Translate it"}, "needs a capable model"),
        ("revise_slide", {"deck": "# A\n## B\n- c", "slide": 9, "instruction": "Shorter"}, "no slide 9"),
        ("revise_slide", {"deck": "# A\n## B\n- c", "slide": 2, "instruction": ""}, "how the slide should change"),
    ],
)
def test_bad_input_raises_before_any_call(call, scripted_engine, tool, parameters, explanation):
    with pytest.raises(PluginError, match=explanation):
        call(tool, **parameters)

    assert scripted_engine.requests == []


def test_a_retrieval_that_found_nothing_is_told(call):
    result = call("write_deck", topic="Remote work", slides=3, knowledge=[])

    assert result.variables["warnings"][0] == "The knowledge retrieval found nothing."


def test_a_damaged_document_is_named(call, upload):
    with pytest.raises(PluginError, match=r"報告\.docx"):
        call("write_deck", documents=[upload("報告.docx", b"PK\x03\x04 broken")])


def test_a_model_that_never_answers_fails_the_node_and_the_job(call, gateway, scripted_engine):
    scripted_engine.answer = lambda _: capture("llama.cpp/err_ctx.json")

    with pytest.raises(PluginError, match="exceeds the available context"):
        call("write_deck", source_text=MEMO, job_id="no-answer")

    assert gateway.job("no-answer")["status"] == "failed"


def test_heartbeats_go_on_while_a_large_document_is_read(call, tools, upload, scripted_engine):
    text = "".join(
        f"## Site {site}\n\n" + f"Site {site} shipped {site + 100} pumps. " * 8 + "\n\n" for site in range(1500)
    )
    scripted, asked = scripted_engine.answer, []
    scripted_engine.answer = lambda seen: asked.append(time.monotonic()) or scripted(seen)
    document, started = upload("large.md", text.encode()), time.monotonic()

    call("write_deck", documents=[document], slides=4)

    # A share of the whole, so that the machine's speed does not matter.
    moments = [started, *(beat for beat in tools.heartbeats if started < beat < asked[0]), asked[0]]
    assert max(later - earlier for earlier, later in itertools.pairwise(moments)) < 0.75 * (asked[0] - started)
