"""A user of BF16 is told how to find out what a lower precision gains, and then what it did gain."""

import pytest

from draftdeck.measuring.insights import Scope, overview, standings
from draftdeck.serving.engine import EngineRun
from tests.support.history import save_profiles


def told(store, profile="nemotron-bf16", model="/models/mine"):
    running = EngineRun(engine="vllm", profile=profile, model=model, served_model=model)
    shown = [overview(store, Scope(), running).advice, standings(store, running=running).advice]
    found = [[(each.kind, each.profile, each.figures) for each in advice if each.kind != "too_few"] for advice in shown]
    assert found[0] == found[1]
    return found[0]


def test_only_nemotron_in_bf16_is_asked_to_compare(store):
    assert told(store) == [("full_precision", "nemotron-bf16", {})]
    assert told(store, None, "nvidia/NVIDIA-Nemotron-3.5-Lightning-30B-A3B-BF16") == [("full_precision", None, {})]
    assert told(store, "nemotron-nvfp4") == told(store, "qwen3-4b") == []


def test_the_fastest_profile_of_the_latest_comparison_is_named(store):
    save_profiles({"/models/mine": 75, "fp8": 45, "nvfp4": 30})
    save_profiles({"other": 10, "another": 5})

    assert told(store) == [("other_profile", "nvfp4", {"ratio": pytest.approx(2.5)})]
    assert told(store, "nemotron-nvfp4", "nvfp4") == []

    save_profiles({"/models/mine": 75, "nvfp4": 73})
    assert told(store) == []
