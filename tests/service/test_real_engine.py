"""`serve` and sessions over the real embedded engine."""

import json
from concurrent.futures import ThreadPoolExecutor
from queue import Queue

import psutil
import pytest

from draftdeck.network.protocol import SHARE_HEADER
from draftdeck.serving.engine import EngineChoice, EngineError
from draftdeck.serving.jobs import Call, Job, StoredRun
from draftdeck.serving.service import find_session, open_session
from tests.support.command import draftdeck
from tests.support.drafter import fixture_drafter
from tests.support.models import TEST_PROFILE
from tests.support.serving import GatewayClient, serving, stored, wait_until

pytestmark = pytest.mark.engine

SMALL = {"profile": TEST_PROFILE, "threads": 1, "slots": 2, "context": 2048}
FLAGS = [f"--{name}={value}" for name, value in SMALL.items()]
SHORT = {"messages": [{"role": "user", "content": "Describe a support team."}], "max_tokens": 8, "temperature": 0}
ENDLESS = SHORT | {"max_tokens": 1900, "ignore_eos": True}


def engine_process(served):
    children = psutil.Process(served.process.pid).children()
    return max(children, key=lambda child: child.memory_info().rss)


def test_dspark_is_measured_and_a_restart_lets_the_running_job_finish():
    with serving(*FLAGS, "--method", "dspark", "--drafter", fixture_drafter()) as served, ThreadPoolExecutor() as pool:
        session = find_session()
        timings = [served.chat("deck", **SHORT).json()["timings"]]
        with pytest.raises(EngineError, match="mtp"):
            session.restart(EngineChoice(method="mtp"))

        restart = pool.submit(session.restart, EngineChoice(method="none"))
        wait_until(lambda: session.status().restart_pending)
        held = pool.submit(served.chat, "plain", **SHORT)
        wait_until(lambda: session.status().queued_calls)
        timings.append(served.chat("deck", **SHORT).json()["timings"])
        served.report("deck", slides=3)
        assert restart.result().method == "none"

        assert held.result().status_code == 200
        assert served.job("plain")["drafted_tokens"] is None
        assert session.log()
    (job,) = stored(Job, id="deck")
    assert job.drafted_tokens == sum(told["draft_n"] for told in timings) > 0
    assert job.accepted_tokens == sum(told["draft_n_accepted"] for told in timings) == sum(job.accepted_by_position)
    assert job.drafted_tokens / 3 <= job.draft_steps <= job.completion_tokens
    methods = {run.id: (run.method, run.depth) for run in stored(StoredRun)}
    assert {(call.job_id, *methods[call.engine_run_id]) for call in stored(Call)} == {
        ("deck", "dspark", 3),
        ("plain", "none", None),
    }


def test_killing_the_engine_mid_stream_gives_a_clear_error_and_a_recovery():
    with serving(*FLAGS) as served:
        with served.stream("cut", **ENDLESS) as response:
            lines = response.iter_lines()
            next(lines)
            engine_process(served).kill()
            *_, error, end = filter(None, lines)

        assert "The engine stopped" in json.loads(error.removeprefix("data: "))["error"]["message"]
        assert end == "data: [DONE]"
        wait_until(lambda: served.chat("again", **SHORT).status_code == 200)
        assert (served.job("cut")["failed_calls"], served.job("again")["completion_tokens"]) == (1, 8)
        assert len(stored(StoredRun)) == 2


def test_a_long_prompt_and_a_long_whole_reply_are_no_stall():
    long_prompt = SHORT | {"messages": [{"role": "user", "content": "one two three " * 100}]}
    with serving(*FLAGS, env={"DRAFTDECK_STALL_SECONDS": "1"}) as served:
        answers = [served.chat("long", **body) for body in (long_prompt, ENDLESS | {"max_tokens": 150})]

        assert [answer.status_code for answer in answers] == [200, 200]
        assert (served.metric("requeued_calls_total"), find_session().status().starts) == (0, 1)


def test_a_second_command_waits_for_the_first_rather_than_load_a_second_model():
    said = Queue()

    def second_command():
        with open_session(EngineChoice(**SMALL), said.put) as session:
            return GatewayClient(session.url, session.key).chat(**SHORT).status_code

    with ThreadPoolExecutor() as pool:
        with open_session(EngineChoice(**SMALL), print) as first:
            assert (first.owner, find_session()) == (True, None)
            second = pool.submit(second_command)
            assert "Waiting for another draftdeck command" in said.get(timeout=120)

        assert second.result() == 200


def test_a_shared_prompt_is_cached_in_every_slot():
    rules = {"role": "system", "content": "Write one short slide about the support team, in plain words. " * 6}

    with open_session(EngineChoice(**SMALL), print) as session:
        gateway = GatewayClient(session.url, session.key)
        assert gateway.http.get("/v1/models").json()["data"][0]["draftdeck"]["shares_prompts"]
        first = {"messages": [rules, {"role": "user", "content": "Staff"}], "max_tokens": 1}
        headers = {SHARE_HEADER: "1", "X-DraftDeck-Job": "shared"}
        gateway.http.post("/v1/chat/completions", json=first, headers=headers).raise_for_status()
        job = gateway.job("shared")
        assert (job["calls"], job["cut_off_calls"]) == (1, 0)

        later = SHORT | {"messages": [rules, {"role": "user", "content": "Tickets"}]}
        cached = [gateway.chat(**later, id_slot=slot).json()["timings"]["cache_n"] for slot in (1, 0)]

    assert min(cached) > 70


def test_a_first_start_that_fails_ends_serve_with_the_cause(tmp_path):
    (tmp_path / "broken.gguf").write_bytes(b"GGUF and nothing else")

    result = draftdeck("serve", *FLAGS, "--model", tmp_path / "broken.gguf", "--port", 0, "--no-dashboard")

    assert (result.returncode, "Error: " in result.stderr, "Traceback" in result.stderr) == (1, True, False)
