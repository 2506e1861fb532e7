"""The real llama.cpp, on the small model."""

import httpx
import pytest

from draftdeck.serving.engine import EngineChoice, EngineError, Supervisor, read_metrics, read_reply
from draftdeck.serving.jobs import Call
from tests.support.drafter import fixture_drafter
from tests.support.models import TEST_PROFILE, model_gguf
from tests.support.serving import serving, stored

pytestmark = pytest.mark.engine

ECHO = "Repeat this sentence twice: Ticket volume rose in the third quarter, and the team stayed the same size."


def embedded(**fields):
    return Supervisor(EngineChoice(profile=TEST_PROFILE, slots=2, context=512, threads=1, **fields))


def post(engine, prompt=ECHO, key=None, **fields):
    body = {"messages": [{"role": "user", "content": prompt}], "max_tokens": 24, "temperature": 0} | fields
    headers = {"Authorization": f"Bearer {key or engine.key}"}
    return httpx.post(f"{engine.url}/chat/completions", json=body, headers=headers, timeout=300, trust_env=False)


@pytest.fixture(scope="module")
def engine(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DRAFTDECK_HOME", str(tmp_path_factory.mktemp("home")))
        with embedded(extra_flags=("-ub", "128", "slot_prompt_similarity=0.2")) as engine:
            engine.wait_ready()
            patch.undo()
            yield engine


def test_the_converted_model_makes_sense(engine):
    assert "Paris" in post(engine, "What is the capital of France?").json()["choices"][0]["message"]["content"]


def test_it_listens_on_loopback_and_wants_its_key(engine):
    assert engine.url.startswith("http://127.0.0.1:")
    assert post(engine, key="wrong").status_code == 401


def test_no_web_page_may_call_it_and_it_lists_no_slots(engine):
    with httpx.Client(base_url=engine.url.removesuffix("/v1"), trust_env=False, timeout=300) as client:
        preflight = client.options("/v1/chat/completions", headers={"Origin": "https://example.com"})
        slots = client.get("/slots", headers={"Authorization": f"Bearer {engine.key}"})

    assert not preflight.headers.get("Access-Control-Allow-Origin")
    assert slots.status_code == 501


def test_ngram_drafting_is_on_by_default(engine):
    assert (engine.status.run.context, engine.status.run.slots) == (512, 2)
    assert read_reply(post(engine).json()).drafting.accepted_tokens > 0


def test_the_prompt_cache_can_be_emptied(engine):
    post(engine)
    assert read_reply(post(engine).json()).cached_tokens > 0

    assert engine.clear_cache()
    assert read_reply(post(engine).json()).cached_tokens == 0


def test_a_prompt_read_in_the_first_slot_can_be_copied_to_the_others(engine):
    assert engine.clear_cache()
    first = post(engine, id_slot=0).json()

    assert engine.copy_first_slot()
    second = post(engine, id_slot=1).json()
    assert read_reply(second).cached_tokens == read_reply(first).prompt_tokens - 1
    assert second["choices"][0]["message"]["content"][:20] == first["choices"][0]["message"]["content"][:20]


def test_the_real_dspark_paths_counts_reach_sqlite():
    flags = ("--profile", TEST_PROFILE, "--method", "dspark", "--drafter", fixture_drafter(), "--slots", 1)
    with serving(*flags, "--threads", 1) as gateway:
        messages = [{"role": "user", "content": ECHO}]
        timings = gateway.chat("dspark", messages=messages, max_tokens=24, temperature=0).json()["timings"]
        job = gateway.report("dspark")
    (call,) = stored(Call)

    assert timings["draft_n"] > timings["draft_n_accepted"] > 0
    assert (call.drafted_tokens, call.accepted_tokens) == (timings["draft_n"], timings["draft_n_accepted"])
    assert job["tokens_per_step"] > 1


def test_dsparks_confidence_threshold_shortens_drafts():
    with embedded(method="dspark", drafter=str(fixture_drafter()), depth=7, confidence=0.5) as engine:
        engine.wait_ready()
        post(engine)
        page = httpx.get(engine.metrics_url, headers={"Authorization": f"Bearer {engine.key}"}, trust_env=False)
    drafting = read_metrics(page.text).drafting

    # With no threshold, nearly every one of the 24 tokens would come with seven drafts.
    assert 0 < drafting.drafted_tokens < 24 * 4


@pytest.mark.parametrize(("method", "drafter"), [("draft-model", model_gguf), ("dflash", fixture_drafter)])
def test_other_drafters_draft(method, drafter):
    with embedded(method=method, drafter=str(drafter())) as engine:
        engine.wait_ready()

        assert read_reply(post(engine).json()).drafting.drafted_tokens > 0


def test_ngrams_draft_first_and_the_drafter_where_they_find_nothing():
    def counts(engine):
        engine.wait_ready()
        return [read_reply(post(engine, prompt).json()).drafting for prompt in (ECHO, "Name a fruit.")]

    with embedded(method="dspark", drafter=str(fixture_drafter())) as engine:
        copied_alone, _ = counts(engine)
        assert "ngram+dspark" in engine.status.run.max_depths
        engine.restart(EngineChoice(method="none"))
        engine.restart(EngineChoice(method="ngram+dspark"))
        copied, invented = counts(engine)

    assert copied.accepted_tokens > copied_alone.accepted_tokens
    assert invented.drafted_tokens > 0


def test_a_wrong_drafter_is_explained_and_does_not_take_us_down(tmp_path):
    cut = tmp_path / "cut.gguf"
    cut.write_bytes(fixture_drafter().read_bytes()[:4096])
    with embedded(method="dspark", drafter=str(cut)) as engine, pytest.raises(EngineError, match="Check --drafter"):
        engine.wait_ready()


def test_an_unknown_setting_is_named():
    with embedded(extra_flags=("n_mystery=1",)) as engine, pytest.raises(EngineError, match="n_mystery=1"):
        engine.wait_ready()
