"""`draftdeck doctor --live` and `--dify`: each link is broken in turn, in a server that speaks real HTTP."""

import json
import os
import shlex
import sys
from contextlib import closing
from itertools import islice

import pytest

from draftdeck.serving.engine import EngineChoice
from draftdeck.serving.service.live import LiveCheck, write_report
from tests.support import scripted
from tests.support.command import draftdeck
from tests.support.drafter import fixture_drafter
from tests.support.grammars import schema_in
from tests.support.models import TEST_PROFILE
from tests.support.replay import Raw, ReplayEngine, Say, capture
from tests.support.serving import serving

LINKS = ["engine", "key", "reply", "schema", "thinking", "drafting", "accepted", "deck"]
KEY = "sk-made-up-4711"
# The container's Python, with a made-up name service, so that no other host is ever asked.
CONTAINER = """
import os, socket, sys
real = socket.getaddrinfo
def lookup(host, *rest, **options):
    if host != "host.docker.internal" or "HOST_ADDRESS" not in os.environ:
        raise socket.gaierror(-2, "Name or service not known")
    return real(os.environ["HOST_ADDRESS"], *rest, **options)
socket.getaddrinfo = lookup
exec(sys.stdin.read())
"""


def kind_of(body):
    schema = schema_in(body)
    if schema is None:
        return "thought" if body["chat_template_kwargs"]["enable_thinking"] else "text"
    return "schema" if "colour" in schema["properties"] else "slide"


def server(broken=None, **options):
    """A sound engine, but for the kinds of call that `broken` answers."""

    def answer(seen):
        kind = kind_of(seen.body)
        if kind in (broken or {}):
            return broken[kind]
        if kind in ("text", "thought"):
            return "42"
        schema = seen.schema
        if kind == "schema":
            return json.dumps({name: shape["enum"][0] for name, shape in schema["properties"].items()})
        return scripted.answer(seen.body["messages"], schema)

    return ReplayEngine(answer, **options)


def faults(url=None, *, calls_model=True, dify_container=None, **fields):
    check = LiveCheck(EngineChoice(url=url, **fields), print, calls_model, dify_container)
    return {
        finding.check: f"{finding.level}: {finding.detail}" for finding in check.findings() if finding.level != "ok"
    }


def count_drafts(engine, steps, accepted):
    """Makes every reply report these counts at depth 3."""
    counts = {
        "num_spec_steps": steps,
        "num_draft_tokens": 3 * steps,
        "num_accepted_draft_tokens": accepted,
        "acceptance_histogram": [steps - accepted, accepted, 0, 0],
    }
    engine.statistics = lambda *_: {"metrics": {"speculative_decoding": counts}}


@pytest.fixture
def docker(stand_ins):
    """Lists one container, runs what is piped to it, and keeps its own command lines."""
    log = stand_ins.folder / "docker.log"
    run = shlex.join([sys.executable, "-I", "-c", CONTAINER])
    program = stand_ins.add_printing("docker", "")
    cases = f'ps*) echo "${{LISTED-docker-plugin_daemon-1}}";; *plugin_daemon*) exec {run};; *) exit 1;;'
    program.write_text(f'#!/bin/sh\necho "$@" >> {shlex.quote(str(log))}\ncase "$*" in {cases} esac\n')
    return log


def test_a_sound_chain_passes_and_its_report_holds_no_key(tmp_path):
    report = tmp_path / "report.txt"
    with server(key=KEY) as engine:
        flags = ("--live", "--url", engine.url, "--json", "--report", report)
        done = draftdeck("doctor", *flags, env=os.environ | {"DRAFTDECK_API_KEY": KEY})

    assert done.returncode == 0, done.stdout + done.stderr
    assert [(finding["check"], finding["level"]) for finding in json.loads(done.stdout)] == [
        (link, "ok") for link in LINKS
    ]
    assert "version   0.32.0" in report.read_text()
    assert KEY not in report.read_text() + done.stdout + done.stderr
    assert "warehouse" not in report.read_text().lower()


def test_with_nothing_running_nothing_is_started():
    done = draftdeck("doctor", "--live")

    assert done.returncode == 1
    assert "`draftdeck serve` is not running" in done.stdout


def test_a_wrong_key_is_told_from_a_missing_one_and_from_a_dead_server(monkeypatch):
    with server(key=KEY) as engine:
        assert "needs a key" in faults(engine.url)["key"]
        monkeypatch.setenv("DRAFTDECK_API_KEY", "another")
        assert "refuses the key" in faults(engine.url)["key"]

    assert "Cannot reach" in faults(engine.url)["engine"]


@pytest.mark.parametrize(
    ("broken", "link", "words"),
    [
        ({"text": capture("vllm-0.32/err_model.json")}, "reply", "problem: A plain call failed"),
        ({"schema": "Hello!"}, "schema", "problem: The server ignored the schema"),
        ({"schema": Say('{"colour":' + " " * 500, "length")}, "schema", "disable_any_whitespace"),
        ({"schema": capture("vllm-0.32/err_model.json")}, "schema", "problem: The model server failed"),
        ({"text": Say("42", reasoning="Seventeen and…")}, "thinking", "problem: The model thinks"),
        ({"text": Say("<think>Seventeen and", "length")}, "thinking", "problem: The model thinks"),
        ({"thought": "Seventeen and…</think>42"}, "thinking", "--reasoning-parser"),
        ({"slide": capture("vllm-0.32/err_model.json")}, "deck", "problem: The model server failed"),
        ({"slide": "Sorry."}, "deck", "problem: The model wrote no slide"),
    ],
)
def test_only_the_broken_link_is_named(broken, link, words):
    with server(broken) as engine:
        found = faults(engine.url)

    assert list(found) == [link]
    assert words in found[link]


def test_a_failed_call_that_the_writer_gets_over_is_still_told():
    with server() as engine:
        sound, refusals = engine.answer, [capture("vllm-0.32/err_model.json")]
        engine.answer = lambda seen: refusals.pop() if refusals and kind_of(seen.body) == "slide" else sound(seen)

        assert "1 of the deck's calls failed. The model server failed" in faults(engine.url)["deck"]


def test_counts_that_stand_still_are_a_problem():
    with server() as engine:
        count_drafts(engine, steps=0, accepted=0)
        found = faults(engine.url)

    assert list(found) == ["drafting"]
    assert "problem: The engine is set to draft, but its counts did not rise" in found["drafting"]


def test_a_server_that_does_not_draft_is_a_problem_only_if_it_was_said_to():
    with server() as engine:
        engine.pages["/metrics"] = Raw(b"vllm:num_requests_running 0\n")

        assert "warning: The server does not draft" in faults(engine.url)["drafting"]
        assert "problem: The server does not draft" in faults(engine.url, method="dspark")["drafting"]


def test_collapsed_acceptance_names_the_mamba_flags():
    with server() as engine:
        count_drafts(engine, steps=50, accepted=6)
        found = faults(engine.url)

    assert list(found) == ["accepted"]
    assert "only 12%" in found["accepted"]
    assert "--mamba-ssm-cache-dtype float16" in found["accepted"]


def test_an_old_vllms_counts_are_read_from_its_metrics_through_a_running_serve():
    with server(kind="vllm-0.27") as engine, serving("--url", engine.url):
        assert faults() == {}


@pytest.mark.engine
def test_an_untrained_drafter_on_the_real_engine_fails_only_its_own_link():
    choice = EngineChoice(profile=TEST_PROFILE, method="dspark", drafter=str(fixture_drafter()), depth=1, threads=1)
    with closing(LiveCheck(choice, print).findings()) as findings:
        *sound, accepted = islice(findings, 6)

    assert {finding.level for finding in sound} == {"ok"}
    assert (accepted.check, accepted.level) == ("accepted", "problem")
    assert "Check that the drafter was made for this model" in accepted.detail


def test_the_report_holds_no_secret_and_no_words_of_a_crashed_engine(stand_ins, tmp_path):
    def report(**fields):
        check = LiveCheck(EngineChoice(profile="vllm", model=str(stand_ins.checkpoint), **fields), print)
        findings = list(check.findings())
        write_report(tmp_path / "report.txt", check, findings)
        return str(findings), (tmp_path / "report.txt").read_text()

    stand_ins.add("vllm")
    flags = ("--ssl-keyfile-password", "open sesame", "--otlp-traces-endpoint=http://me:hunter2@127.0.0.1:1")
    _, text = report(extra_flags=flags)
    assert "--max-num-seqs 32" in text
    assert not any(secret in text for secret in ("sesame", "hunter2"))

    stand_ins.order("fail", "ValueError: cannot read the prompt 'The merger closes in May'")
    shown, text = report()
    assert "merger" in shown
    assert "It ended with status 1." in text
    assert "merger" not in text


def test_the_route_from_difys_container_is_tested_with_the_key_off_the_command_line(docker, monkeypatch):
    def fault(container=""):
        return faults(engine.url, calls_model=False, dify_container=container).get("dify", "")

    monkeypatch.setenv("DRAFTDECK_API_KEY", KEY)
    with server(key=KEY) as engine:
        assert "extra_hosts" in fault()
        monkeypatch.setenv("HOST_ADDRESS", "127.0.0.1")
        assert fault() == ""
        assert "Cannot run python3 in the container other" in fault("other")
        monkeypatch.setenv("LISTED", "")
        assert "No container" in fault()

    assert engine.requests == []
    assert KEY not in docker.read_text()


def test_a_gateway_on_loopback_is_out_of_a_containers_reach(docker, monkeypatch):
    # Like a bridge's address, this one is the host's, and is not the one that the gateway listens on.
    monkeypatch.setenv("HOST_ADDRESS", "127.0.0.2")
    with server() as engine, serving("--url", engine.url):
        done = draftdeck("doctor", "--dify")

    assert done.returncode == 1
    assert "Run `serve` with --host 0.0.0.0" in done.stdout
