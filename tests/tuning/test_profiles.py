"""`draftdeck bench --profile A --profile B`, through the real gateway and supervisor."""

import json
import re
import subprocess

import pytest

from draftdeck.errors import DraftDeckError
from draftdeck.measuring.results.saved import saved_results
from draftdeck.measuring.tuning import describe
from draftdeck.measuring.tuning.profiles import downloads, profile_choices
from draftdeck.measuring.tuning.stopwatch import counting_repairs
from draftdeck.pipeline import Brief, make_deck
from draftdeck.serving.engine import EngineChoice, EngineRun
from draftdeck.serving.service import find_session
from tests.support.command import COMMAND, draftdeck
from tests.support.planned import MEMO, planned_model
from tests.support.serving import serving, wait_until
from tests.tuning.fake_vllm import install, journal


def own_profile(home, name, **rules):
    """Returns the folder of its stand-in engine."""
    (folder := home / name).mkdir(parents=True)
    install(folder, **rules)
    (home / "profiles").mkdir(exist_ok=True)
    keys = f'base = "vllm"\nmethod = "none"\nmodel = "{folder / "model"}"\nprogram = "{folder / "vllm"}"\n'
    (home / "profiles" / f"{name}.toml").write_text(keys)
    return folder


def test_profiles_do_the_same_work_and_the_users_own_answers_the_users_jobs(home):
    full, small = own_profile(home, "full"), own_profile(home, "small", none=0.2)
    own_profile(home, "broken", none="crash")
    profiles = [word for name in ("broken", "full", "small") for word in ("--profile", name)]

    with serving("--profile", "full", "--engine-version", "0.32.0", "--slots", 5) as gateway:
        before = find_session().status().run
        command = [*COMMAND, "bench", "--quick", "--json", "--slides", "3", *profiles]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as bench:
            wait_until(lambda: bench.poll() is not None or len(journal(small)) > 1)
            assert gateway.chat("mine").status_code == 200
            printed, said = bench.communicate()
        assert bench.returncode == 0, said
        assert find_session().status().run.choice == before.choice
        assert gateway.job("mine")["held_seconds"] > 0

    assert said.startswith("broken will download nothing.\nfull will download nothing.\nsmall will download nothing.")
    asked = [[event for event in journal(folder) if event["kind"] == "prompt"] for folder in (full, small)]
    assert [len(events) for events in asked] == [1, 0]
    assert not (home / "tuned.json").exists()
    result = json.loads(printed)
    broken, *runs = result["runs"]
    assert "does not fit the model" in broken["error"]
    for run in runs:
        assert [result["languages"][sample["document"]] for sample in run["samples"]] == ["en", "ja"]
        assert run["summary"]["fallback_slides"] is not None
        assert {language: score["false_claims"] for language, score in run["claims"].items()} == {"en": 4, "ja": 4}
    text = describe(next(saved_results()))
    for words in (
        "| Japanese ",
        "false claims caught",
        "slides that fell back",
        "× the speed of full",
        "broken could not",
        "may favour one profile",
    ):
        assert words in text


def test_the_second_round_runs_backwards_and_leaves_serve_its_own_profile(home):
    full, small = own_profile(home, "full"), own_profile(home, "small")
    (memo := home / "memo.md").write_text("# Support\n\n## Tickets\nTickets rose 18% in July. Replies took 9 hours.\n")

    with serving("--profile", "full", "--engine-version", "0.32.0"):
        ran = draftdeck("bench", memo, "--json", "--slides", 2, "--profile", "small", "--profile", "full")
        assert find_session().status().run.profile == "full"

    result = json.loads(ran.stdout)
    assert re.findall(r"^(\w+), memo", ran.stderr, re.MULTILINE) == ["full", "small", "small", "full"]
    assert [len(run["samples"]) for run in result["runs"]] == [2, 2]
    assert [sum(event["kind"] == "start" for event in journal(folder)) for folder in (full, small)] == [2, 1]
    assert ran.stderr.count("judging true and false claims") == 2
    assert not any("favour" in note for note in result["notes"])


def test_what_would_be_downloaded_is_named_with_its_size(home, tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.try_to_load_from_cache", lambda *_, **__: None)
    install(tmp_path)
    shared = EngineChoice(program=str(tmp_path / "vllm"), engine_version="0.32.0")

    lines = list(downloads(profile_choices(["nemotron-fp8", "nemotron-nvfp4"], shared, None)))

    assert "A3B-FP8 (about 34 GB) and nvidia/" in lines[0]
    assert lines[1].startswith("nemotron-nvfp4 will download nvidia/")
    assert lines[1].endswith("-DSpark.")


def test_another_profile_is_started_as_serve_starts_its_own_but_keeps_its_model():
    choice = EngineChoice(profile="nemotron-bf16", model="/weights", container=True, depth=5)
    running = EngineRun(engine="vllm", profile=choice.profile, model="m", served_model="m", choice=choice)

    chosen = profile_choices(["nemotron-bf16", "nemotron-nvfp4", "qwen3-4b"], EngineChoice(), running)

    assert chosen == [choice, EngineChoice(profile="nemotron-nvfp4", container=True), EngineChoice(profile="qwen3-4b")]
    with pytest.raises(DraftDeckError, match="named twice"):
        profile_choices(["vllm", "vllm"], EngineChoice(), None)


@pytest.mark.parametrize(("wrong", "refused"), [([], 0), (["missed its budget"], 1)])
def test_a_refused_line_is_counted_once_however_often_its_repair_is_asked_for(wrong, refused):
    repairs = {}

    make_deck(Brief([MEMO], slides=4), counting_repairs(planned_model(wrong=wrong), repairs))

    assert sum(repairs.values()) == refused
