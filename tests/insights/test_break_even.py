"""The break-even, against stand-in engines that report step times from a known cost."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from draftdeck.measuring.insights import Scope, overview, standings
from draftdeck.serving.engine import EngineChoice, EngineRun
from draftdeck.serving.engine.profiles import load_profile
from draftdeck.serving.jobs import CallEnded, CallSent, CallStarted, Status
from draftdeck.serving.service import open_session
from tests.support.history import MODEL
from tests.support.replay import ReplayEngine
from tests.support.serving import GatewayClient
from tests.support.stepping import ENGLISH, JAPANESE, expert_step_ms, stepped_reply


def true_break_even(streams):
    return expert_step_ms(streams, 3) / expert_step_ms(streams, 0)


def calls(history, streams, depth, tokens_per_step=1, language="en-US", name=None):
    """A job of so many calls at once, each of 400 steps."""
    history.count += 1
    name, start, seconds = name or f"job-{history.count}", history.now + 1, 0.4 * expert_step_ms(streams, depth)
    tokens = round(400 * tokens_per_step)
    columns = {"decoded_tokens": tokens, "completion_tokens": tokens, "decode_seconds": seconds, "language": language}
    if depth:
        columns |= {"drafted_tokens": 400 * depth, "accepted_tokens": tokens - 400}
    ids, history.now = [f"{name}-{number}" for number in range(streams)], start + seconds
    events = [CallStarted(name, start, call, history.run_id, queued=True) for call in ids]
    events += [CallSent(name, start, call, history.run_id) for call in ids]
    history.store.write([*events, *(CallEnded(name, history.now, call, Status.DONE, columns) for call in ids)])


def kinds(seen):
    return [advice.kind for advice in seen.advice]


def test_it_is_unknown_until_that_load_has_run_without_drafting(history, store):
    calls(history.run("none", model="Another"), 8, 0)
    calls(history.run("none", options='{"slots": 8}'), 8, 0)
    calls(history.run("none", options="{}"), 1, 0)
    calls(history.run(options="{}"), 8, 3, 2.5)

    seen = overview(store, Scope())

    [row] = seen.break_even.rows
    assert (row.steps.tokens_per_step, row.steps.break_even, row.steps.ruling) == (2.5, None, None)
    assert kinds(seen) == ["no_baseline"]


@pytest.mark.parametrize(("share", "advice"), [(0.88, "steps_lose"), (1, "steps_tie"), (1.12, "steps_pay")])
@pytest.mark.parametrize("streams", [1, 2, 3, 6, 11, 16])
def test_loads_between_the_measured_ones_are_within_a_tenth_and_rightly_advised(history, store, streams, share, advice):
    history.run("none", parallel=16)
    for measured in (1, 4, 16):
        calls(history, measured, 0, name=f"bench-writer-0101-000000-{measured:04}")
    calls(history.run(parallel=8), streams, 3, share * true_break_even(streams))

    seen = overview(store, Scope(benchmarks=False))

    [row] = seen.break_even.rows
    assert row.calls_at_once[0] <= streams <= row.calls_at_once[1]
    assert row.steps.break_even == pytest.approx(true_break_even(streams), rel=0.05)
    assert kinds(seen) == [advice]


def test_the_drafting_setup_is_still_shown_while_the_plain_one_runs(history, store):
    calls(history.run(), 1, 3, 3)
    calls(history.run("none"), 1, 0)

    seen = overview(store, Scope())

    assert (seen.break_even.setup.method, seen.break_even.overall.ruling) == ("dspark", "faster")
    assert "steps_pay" not in kinds(seen)


def test_through_the_gateway_it_pays_in_one_language_and_loses_in_another(store):
    def answer(seen):
        together.wait()
        time.sleep(0.3)
        is_english = "English" in seen.prompt
        return stepped_reply(ENGLISH if is_english else JAPANESE, together.parties, depth, 2.6 if is_english else 1.4)

    def ask(language):
        gateway.chat(job, messages=[{"role": "user", "content": language}]).raise_for_status()

    with ReplayEngine(answer) as engine, open_session(EngineChoice(url=engine.url, method="dspark"), print) as session:
        gateway = GatewayClient(session.url, session.key)
        for depth in (3, 0):
            for streams in (1, 8):
                for language in ("English", "Japanese"):
                    together, job = threading.Barrier(streams), f"{language}-{depth}-{streams}"
                    with ThreadPoolExecutor(streams) as pool:
                        list(pool.map(ask, [language] * streams))
                    gateway.report(job)
        gateway.http.close()

    found = overview(store, Scope()).break_even
    assert [(row.language, row.calls_at_once, row.steps.ruling) for row in found.rows] == [
        ("en-US", (1, 1), "faster"),
        ("en-US", (5, 8), "faster"),
        ("ja-JP", (1, 1), "slower"),
        ("ja-JP", (5, 8), "slower"),
    ]
    for row in found.rows:
        assert row.steps.break_even == pytest.approx(true_break_even(row.calls_at_once[1]), rel=0.1)
    running = standings(store).summaries[1].setup
    run = EngineRun(
        **running.model_dump(include=set(EngineRun.model_fields)), served_model="", choice={"url": engine.url}
    )
    assert "steps_mixed" in kinds(overview(store, Scope(), run))


def test_the_ceiling_falls_with_streams_only_where_they_choose_other_experts(history, store):
    profile = load_profile("nemotron-bf16")
    dense = EngineRun(engine="vllm", model=MODEL, served_model="", ceiling_tokens_per_second=45.5, active_billions=3)
    sparse = dense.model_copy(update={"experts": profile.experts, "method": "none"})
    history.run("none", parallel=sparse.parallel, options=sparse.options).job(streams=8)

    assert (dense.ceiling_at(8), sparse.ceiling_at(1)) == (45.5, 45.5)
    # Eight tokens choose 40.8 of the 128 experts, which hold 28.3 of the 30 billion parameters.
    assert overview(store, Scope(), sparse).ceiling_tokens_per_second == pytest.approx(273 / 2 / 10.7, rel=0.01)
    assert sparse.ceiling_at(1000) == pytest.approx(273 / 60)
