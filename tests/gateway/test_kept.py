"""Calls that are kept with their text: who can read them, for how long, and what they are good for."""

import json
import os
import time

import pytest

from draftdeck.errors import DraftDeckError
from draftdeck.network.protocol import new_job_id
from draftdeck.serving.jobs import KeptCall, KeptCalls, Reported, Store
from draftdeck.serving.settings import Settings
from tests.support.command import draftdeck
from tests.support.places import DATA
from tests.support.replay import Raw, Say
from tests.support.serving import serving, wait_until

DAY = 86400
TOOL_CALL = {"id": "call_1", "type": "function", "function": {"name": "render", "arguments": '{"題":"売上"}'}}


def keep(job, days_ago=0, days=7):
    at = time.time() - days_ago * DAY
    KeptCalls().add(KeptCall(id="a", job=job, started_at=at, ended_at=at, request={}, reply={}), days)


def files(home):
    return [path for path in (home / "kept-calls").rglob("*") if path.is_file()]


def test_serve_keeps_calls_for_the_owner_and_exports_them_as_conversations(engine, home, tmp_path):
    job, asked = "../週報", [{"role": "user", "content": "売上をまとめて"}]
    with serving("--url", engine.url, "--keep-calls", 7) as served:
        engine.answer = lambda _: Say("売上は伸びた。", "tool_calls", reasoning="Think.", tool_calls=[TOOL_CALL])
        served.chat(job, "storyline", temperature=0.5)
        served.chat(job, "slide", stream=True)
        served.chat(new_job_id("tune-writer"))
        engine.answer = lambda _: Say("Cut o", "length")
        served.chat("other")
        engine.answer = lambda _: Raw(b'{"error":"No."}', 400)
        served.chat("refused")
        assert "for 7 days and up to 1024 MiB" in served.output

    whole, streamed = KeptCalls().of(job)
    reply = {"role": "assistant", "content": "売上は伸びた。", "reasoning_content": "Think.", "tool_calls": [TOOL_CALL]}
    assert whole.request == {"model": "draftdeck", "messages": asked, "temperature": 0.5}
    assert (whole.reply, streamed.reply, streamed.purpose, streamed.language) == (reply, reply, "slide", "ja-JP")
    assert whole.started_at < whole.ended_at < streamed.started_at
    assert [each["job"] for each in json.loads(draftdeck("jobs", "--kept", "--json").stdout)] == ["other", job]

    exported = draftdeck("store", "export", target := tmp_path / "conversations.jsonl")
    assert exported.stderr.endswith(": 2.\n")
    assert [json.loads(line)["messages"] for line in target.read_bytes().splitlines()] == [[*asked, reply]] * 2
    assert {path.stat().st_mode & 0o077 for path in (target, KeptCalls().folder, *KeptCalls().folder.rglob("*"))} == {0}
    assert "exists already" in draftdeck("store", "export", target).stderr
    assert "No calls of the job refused" in draftdeck("store", "export", tmp_path / "b", "--job", "refused").stderr

    assert draftdeck("store", "delete", job).returncode == 0
    assert (KeptCalls().jobs(), len(files(home))) == (["other"], 1)


def test_by_default_nothing_is_kept_and_earlier_calls_still_expire(open_gateway, home):
    keep("expired", days_ago=8)
    keep("recent", days_ago=6)
    assert KeptCalls().of("expired") == []

    open_gateway().chat("deck")

    wait_until(lambda: len(files(home)) == 1)
    assert KeptCalls().jobs() == ["recent"]


def test_a_shorter_retention_applies_to_calls_that_are_kept_already(home):
    keep("deck", days_ago=2, days=30)
    os.utime(files(home)[0], (time.time() - 2 * DAY,) * 2)

    assert (KeptCalls().sweep() > 0, KeptCalls(Settings(keep_calls_days=1)).sweep()) == (True, 0)


def test_the_oldest_calls_make_room(open_gateway, home):
    gateway = open_gateway(keep_calls_days=1, keep_calls_mib=0.1)

    for number in range(8):
        gateway.chat(f"deck-{number}", messages=[{"role": "user", "content": "x" * 40_000}])
        wait_until(lambda number=number: KeptCalls().of(f"deck-{number}"))

    assert wait_until(lambda: KeptCalls().jobs() == ["deck-7", "deck-6"])


def test_any_text_is_kept_as_it_came(open_gateway):
    odd = {"\ud800": 1, "messages": [{"role": "user", "content": "half \ud83d, \0 and \u2028"}]}

    assert open_gateway(keep_calls_days=1).begin("deck", **odd).getresponse().status == 200
    assert wait_until(lambda: KeptCalls().of("deck"))[0].request == {"model": "draftdeck"} | odd


def test_a_folder_that_cannot_be_written_fails_no_call(open_gateway, home, capsys):
    home.mkdir()
    (home / "kept-calls").touch()

    assert open_gateway(keep_calls_days=1).chat("deck").status_code == 200
    assert wait_until(lambda: "cannot be kept" in capsys.readouterr().out)


def test_pruning_a_job_deletes_its_kept_calls():
    with Store() as store:
        for job, days_ago in (("old", 3), ("new", 1)):
            keep(job, days_ago)
            store.write([Reported(job, time.time() - days_ago * DAY)])

        store.prune(2)

    assert KeptCalls().jobs() == ["new"]


def test_the_first_format_opens_and_a_later_or_damaged_one_is_named(home):
    keep("週報")
    (path,), first = files(home), (DATA / "stores" / "kept-call-1.json").read_text(encoding="utf-8")

    path.write_text(first, encoding="utf-8")
    assert KeptCalls().of("週報")[0].model_dump(include=json.loads(first).keys()) == json.loads(first)
    for content, message in ((first.replace('"version": 1', '"version": 2'), "newer release"), (first[:50], "Delete")):
        path.write_text(content, encoding="utf-8")
        with pytest.raises(DraftDeckError, match=message):
            KeptCalls().of("週報")
