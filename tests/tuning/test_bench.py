"""`draftdeck bench`, through the real gateway and supervisor, on an engine that records what it is asked."""

import json
from importlib.resources import files
from itertools import groupby

import pytest

from draftdeck.measuring.insights import Setup
from draftdeck.measuring.insights.sample_decks import deck_results, on_samples
from draftdeck.measuring.results.saved import baseline
from draftdeck.measuring.tuning.one_call import has_run_away
from draftdeck.measuring.tuning.rounds import other_flags
from draftdeck.serving.engine import EngineRun
from draftdeck.serving.service import find_session
from tests.support.command import draftdeck
from tests.support.replay import ReplayEngine, Say
from tests.support.serving import serving
from tests.tuning.fake_vllm import install, install_llama, journal, reply_to


def bench(*arguments):
    done = draftdeck("bench", "--json", *arguments)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def test_four_arms_run_in_mirrored_blocks_warmed_up_and_with_an_empty_cache(tmp_path, home):
    result = bench(*install(tmp_path), "--method", "ngram")

    events = journal(tmp_path)
    steps = [step for step, _ in groupby((event["method"], event["kind"]) for event in events)]
    there, back = ["one call", "writer"] * 2, ["writer", "one call"] * 2
    assert steps == [
        *(("ngram", kind) for kind in ["start", "warm-up", *there]),
        *(("none", kind) for kind in ["start", "warm-up", *there, *back[1:]]),
        *(("ngram", kind) for kind in ["start", "warm-up", *back]),
    ]
    salts = {event["body"]["cache_salt"] for event in events if event["kind"] in there}
    assert len(salts) == 16

    seconds = {name: arm["summary"]["seconds_per_deck"] for name, arm in result["arms"].items()}
    assert result["speedup"] == pytest.approx(seconds["a"] / min(seconds["c"], seconds["d"]))
    assert result["drafting_speedup"] == pytest.approx(seconds["c"] / seconds["d"])
    assert list(result["documents"]) == ["support-review-en.md", "factory-report-ja.md"]
    for name, arm in result["arms"].items():
        summary = arm["summary"]
        assert (summary["runs"], summary["quality"]["slides"]) == (4, 8)
        assert summary["spread"] > 0
        assert 0 < summary["own_share"] < 1
        assert summary["tokens_per_step"] == (3 if name in "bd" else None)
        assert summary["acceptance"] == (pytest.approx(2 / 3) if name in "bd" else None)

    provenance = result["provenance"]
    assert provenance["command"].startswith("draftdeck bench --json")
    assert provenance["versions"]["vllm"] == "0.32.0"
    assert provenance["hardware"]
    (saved,) = (home / "results").glob("*-bench.json")
    assert json.loads(saved.read_bytes()) == result
    assert baseline(provenance["model"]).writer.seconds_per_deck == seconds["c"]
    assert baseline(provenance["model"]).single.seconds_per_deck == seconds["a"]
    (shown,) = on_samples(deck_results(provenance["model"], 1), Setup(method="ngram", depth=3), None, [])
    assert shown.ratio == pytest.approx(seconds["c"] / seconds["d"])
    assert baseline("another model") is None


def test_a_running_serve_is_lent_for_other_settings_and_given_back(tmp_path):
    with serving(*install(tmp_path), "--method", "ngram", "--depth", 2):
        done = draftdeck("bench", "--quick", "--depth", 5)
        starts = [event["config"] for event in journal(tmp_path) if event["kind"] == "start"]

    assert done.returncode == 0, done.stderr
    assert [config.get("num_speculative_tokens") for config in starts] == [2, 5, None, 2]
    assert "(d) writer, drafting: ngram, depth 5" in done.stdout
    assert "factory-report" not in done.stderr
    for row in (
        "seconds per deck",
        "tok/s",
        "acceptance",
        "tokens per step",
        "kept on slides",
        "by the model",
        "×, (a)",
    ):
        assert row in done.stdout


def test_the_one_call_gets_the_flags_that_suit_it_and_serve_gets_its_own_back(tmp_path):
    # Without flash attention the one call does not count, which outweighs any speed.
    with serving(*install_llama(tmp_path, off="refuse"), "--method", "ngram", "--extra-flags=--flash-attn off"):
        before = find_session().status().run.choice
        result = bench("--quick", "--slides", 2)
        assert find_session().status().run.choice == before

    asked = {(event["kind"], event["method"], event["attention"]) for event in journal(tmp_path)}
    for method in ("ngram", "none"):
        assert {("one call", method, "on"), ("one call", method, "off"), ("writer", method, "off")} <= asked
        assert ("writer", method, "on") not in asked
    flags = {name: arm["flags"] for name, arm in result["arms"].items()}
    assert flags == {"a": ["--flash-attn", "on"], "b": ["--flash-attn", "on"], "c": [], "d": []}
    assert [arm["summary"] for arm in result["slower_arms"].values()] == [None, None]


def test_flags_that_stop_the_engine_are_passed_over(tmp_path):
    result = bench(*install_llama(tmp_path, off="crash"), "--method", "none", "--quick", "--rounds", 2, "--slides", 2)

    assert (result["arms"]["a"]["flags"], result["arms"]["a"]["summary"]["runs"]) == ([], 2)
    assert any("could not be tried with --flash-attn off" in note for note in result["notes"])
    assert [event["attention"] for event in journal(tmp_path) if event["kind"] == "start"].count("off") == 1


@pytest.mark.parametrize(
    ("command", "other"),
    [("", "off"), ("--flash-attn on", "off"), ("--flash-attn on -fa off", "on"), ("flash_attn_type=0", "on")],
)
def test_the_other_flags_turn_flash_attention_round(command, other):
    run = EngineRun(engine="llama.cpp", model="m", served_model="m", command=f"llama-server {command}")

    assert other_flags(run) == ("--flash-attn", other)
    assert other_flags(run.model_copy(update={"attached": True})) == ()


def test_a_large_context_gets_the_long_documents_and_a_failed_storyline_does_not_count():
    def answer(seen):
        fields = seen.schema.get("properties", {})
        return "No." if "overruled" in fields else reply_to(seen.body)[1]

    with ReplayEngine(answer, context=131_072) as engine:
        result = bench("--quick", "--url", engine.url)

    assert (result["writer"], result["slides"]) == ("planned", 12)
    assert list(result["documents"]) == ["logistics-review-ja.md"]
    assert "no storyline" in result["arms"]["d"]["samples"][0]["flaw"]


def test_a_cut_off_baseline_gives_no_speedup():
    def answer(seen):
        kind, text = reply_to(seen.body)
        return Say(text[:50], "length", steps=0) if kind == "one call" else Say(text, steps=0)

    with ReplayEngine(answer) as engine:
        result = bench("--quick", "--url", engine.url)

    assert result["speedup"] is None
    assert result["arms"]["a"]["summary"] is None
    assert result["arms"]["c"]["summary"]["runs"] == 1
    assert any("(a) support-review-en.md does not count: the reply was cut off" in note for note in result["notes"])


def test_a_one_call_that_runs_away_is_stopped_early_and_not_repeated(tmp_path):
    done = draftdeck("bench", "--quick", "--slides", 2, *install_llama(tmp_path, none="loop", ngram="loop"))

    events = journal(tmp_path)
    assert [event["body"]["max_tokens"] for event in events if event["kind"] == "one call"] == [200]
    assert [event["method"] for event in events if event["kind"] == "start"] == ["none", "ngram"]
    assert "the reply ran away, and was stopped at 200 tokens" in done.stdout
    assert "The writer made one in" in done.stdout
    assert "Drafting: " in done.stdout


def test_a_long_sound_one_call_gets_its_full_room_and_only_that_try_is_timed():
    def answer(seen):
        kind, text = reply_to(seen.body)
        is_cut = kind == "one call" and seen.body["max_tokens"] == 800
        return Say(text[:300], "length", steps=0) if is_cut else Say(text, steps=0)

    with ReplayEngine(answer) as engine:
        result = bench("--quick", "--rounds", 2, "--url", engine.url)

    assert [seen.body["max_tokens"] for seen in engine.requests if "compact JSON" in seen.prompt] == [800, 3200, 3200]
    assert [sample["flaw"] for sample in result["arms"]["a"]["samples"]] == [None, None]


def test_a_loop_is_told_from_a_long_reply():
    for name in ("support-review-en.md", "factory-report-ja.md", "logistics-review-ja.md"):
        source = (files("draftdeck.measuring.tuning") / "documents" / name).read_text(encoding="utf-8")
        lines = [line for line in source.splitlines() if line]
        slides = [{"title": lines[at], "bullets": lines[at + 1 : at + 8]} for at in range(0, len(lines), 8)]
        reply = json.dumps({"title": "", "slides": slides}, ensure_ascii=False, separators=(",", ":"))

        assert not any(has_run_away(reply[:end], source) for end in range(500, len(reply), 250))
        assert has_run_away(reply[:600] + reply[520:600] * 20, source)
    assert has_run_away(
        '{"title":"' + "".join(f'["{1990 + row}","{row * 37 % 1000}"],' for row in range(200)), "A memo."
    )


def test_an_attached_engine_that_drafts_gives_two_arms_on_the_users_document(tmp_path):
    memo = tmp_path / "売上.txt"
    memo.write_bytes("売上は1,200億円に増えた。費用は35億円だった。利益も伸びた。".encode("cp932"))

    with ReplayEngine(lambda seen: reply_to(seen.body)[1], kind="llama.cpp") as engine:
        engine.answer = lambda seen: '{"title":"売上","slides":[{"title":"増収","bullets":["1,200億円"]}]}'
        result = bench(memo, "--slides", 2, "--url", engine.url)

    assert list(result["arms"]) == ["b", "d"]
    assert result["speedup"] is None
    assert result["arms"]["b"]["summary"]["quality"]["figures_kept"] == 1
    assert any("cannot be restarted" in note for note in result["notes"])
    # Its cache cannot be emptied, so no two decks may begin alike.
    whole_decks = [seen.prompt for seen in engine.requests if "compact JSON" in seen.prompt]
    assert len({prompt.split()[0] for prompt in whole_decks}) == len(whole_decks) == 2
    assert all("売上は1,200億円に増えた。" in prompt for prompt in whole_decks)


def test_suffix_never_meets_a_document_that_it_remembers(tmp_path):
    bench(*install(tmp_path), "--engine-version", "0.35.0", "--method", "suffix", "--quick")

    events = [event["kind"] for event in journal(tmp_path) if event["method"] == "suffix"]
    steps = [kind for kind, _ in groupby(events) if kind != "warm-up"]
    assert steps[::2] == ["start", "start"]
    assert sorted(steps[1::2]) == ["one call", "writer"]


def test_a_serve_on_suffix_forgets_what_users_asked_before(tmp_path):
    with serving(*install(tmp_path), "--engine-version", "0.35.0", "--method", "suffix") as gateway:
        gateway.chat("earlier")
        gateway.report("earlier")
        bench("--plain", "--quick")

    steps = [event["kind"] for event in journal(tmp_path) if event["kind"] != "warm-up"]
    assert steps[:4] == ["start", "prompt", "start", "prompt"]
    assert [event["method"] for event in journal(tmp_path) if event["kind"] == "start"][:2] == ["suffix"] * 2


def test_the_plain_prompt_is_greedy_and_shows_where_the_answers_part(tmp_path):
    result = bench(*install(tmp_path), "--method", "ngram", "--plain", "--quick")

    asked = [event["body"] for event in journal(tmp_path) if event["kind"] == "prompt"]
    assert [(body["temperature"], body["max_tokens"]) for body in asked] == [(0, 512)] * 2
    assert not result["identical"]
    difference = result["first_difference"]
    assert (difference["character"], difference["line"]) == (36, 2)
    assert (difference["plain"], difference["drafted"]) == ("one", "gram")
    rates = [result[side]["summary"]["stream_tokens_per_second"] for side in ("drafted", "plain")]
    assert result["speedup"] == pytest.approx(rates[0] / rates[1])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["bench", "missing.md"], "missing.md does not exist"),
        (["bench", "--slides", "1"], "Ask for 2 to"),
        (["bench", "--writer", "clever"], "The writer is auto, planned or quick"),
        (["tune", "--job", "weekly"], "No calls of the job weekly are kept"),
        (["bench", "--last-jobs", "3"], "--keep-calls DAYS"),
        (["tune", "--job", "weekly", "--slides", "4"], "Leave out the documents, --slides"),
        (["bench", "--profile", "nemotron-nvfp4"], "Leave out --model"),
        (["tune", "--budget", "soon"], "Write it like 90s"),
    ],
)
def test_bad_input_is_refused_before_an_engine_starts(tmp_path, arguments, message):
    done = draftdeck(*arguments, *install(tmp_path))

    assert done.returncode == 1
    assert message in done.stderr
    assert journal(tmp_path) == []
