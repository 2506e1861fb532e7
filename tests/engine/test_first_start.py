"""What a first start of vLLM needs beyond its flags: memory, files that the container can reach, and no network."""

import os
from pathlib import Path

import pytest

from draftdeck.serving.engine import EngineChoice
from draftdeck.serving.engine.blueprint import resolve
from draftdeck.serving.engine.command import launch_of
from draftdeck.serving.engine.failures import explain_failure
from draftdeck.serving.engine.hardware import Gpu, Hardware
from draftdeck.serving.engine.methods import max_depths, tunables
from tests.support.command import draftdeck
from tests.support.serving import serving

pytestmark = pytest.mark.usefixtures("stand_ins")


def spark(free_gb=125):
    return Hardware("Grace", 20, 131, free_gb, Gpu("NVIDIA GB10", 131, free_gb, unified=True))


def blueprint(hardware=None, profile="nemotron-bf16", **fields):
    return resolve(EngineChoice(profile=profile, **fields), hardware or spark())


def launch(*hardware, **fields):
    return launch_of(blueprint(*hardware, **fields), 8000)


def values(launch, flag):
    return [launch.command[index + 1] for index, word in enumerate(launch.command) if word == flag]


def add_gpu(stand_ins, total_mib, free_mib):
    stand_ins.add("vllm")
    stand_ins.add_printing("nvidia-smi", f"NVIDIA H100, {total_mib} MiB, {free_mib} MiB\n")


@pytest.mark.parametrize(("profile", "model"), [("nemotron-bf16", None), ("nemotron-nvfp4", None), ("vllm", "a/b")])
@pytest.mark.parametrize("free_gb", [125, 110, 95])
def test_unified_memory_keeps_room_for_everything_else(profile, model, free_gb):
    memory = blueprint(spark(free_gb), profile, model=model).memory

    assert 15 <= free_gb - memory.taken_gb < 35
    assert memory.shortage() is None


def test_a_share_that_eats_the_headroom_is_the_users_to_take():
    for fields in ({"memory_fraction": 0.9}, {"extra_flags": ("--gpu_memory_utilization=0.9",)}):
        told = []
        blueprint(**fields).check_memory(told.append)

        assert "leaves only 7 GB" in told[0]


def test_a_spark_gets_its_own_settings_unless_a_users_profile_names_others(own_profile):
    own_profile("mine", 'base = "nemotron-nvfp4"\nmemory_fraction = 0.75\nflags.kv-cache-dtype = "fp8"')
    discrete = Hardware("x86", 16, 128, 120, Gpu("NVIDIA L40S", 48, 48))

    def settings(*hardware, **fields):
        flags = ("--gpu-memory-utilization", "--kv-cache-dtype", "--max-num-batched-tokens")
        return [values(launch(*hardware, **fields), flag) for flag in flags]

    assert settings(profile="nemotron-nvfp4") == [["0.7"], [], ["16384"]]
    assert settings(profile="mine") == [["0.75"], ["fp8"], ["16384"]]
    assert settings(discrete, profile="nemotron-nvfp4") == [["0.8"], ["fp8"], ["16384"]]
    assert settings(profile="vllm", model="a/b") == [["0.8"], [], ["16384"]]


@pytest.mark.parametrize(
    ("total_mib", "free_mib", "message"), [(46068, 46000, "needs about 72 GB"), (81559, 40000, "Stop other programs")]
)
def test_serve_checks_memory_before_it_downloads(stand_ins, tmp_path, total_mib, free_mib, message):
    add_gpu(stand_ins, total_mib, free_mib)
    no_hub = {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path / "hub")}
    done = draftdeck("serve", "--profile", "nemotron-bf16", "--port", 0, "--no-dashboard", env=os.environ | no_hub)

    assert done.returncode == 1
    assert message in done.stderr
    assert "Gateway:" not in done.stderr


def test_an_estimate_does_not_stop_the_users_own_weights(stand_ins):
    add_gpu(stand_ins, 46068, 46000)
    with serving("--profile", "nemotron-bf16", "--model", stand_ins.checkpoint, "--method", "mtp") as served:
        assert "Warning: The profile needs about 72 GB" in served.output


def test_weights_spread_over_two_gpus_need_half_of_each():
    hardware = Hardware("x86", 16, 128, 120, Gpu("NVIDIA L40S", 48, 48))

    assert blueprint(hardware, extra_flags=("-tp", "2")).memory.shortage() is None


def test_the_container_reaches_every_link_from_a_linked_snapshot_to_the_shared_blobs(tmp_path):
    snapshot = tmp_path / "hub" / "models--nvidia--Nemotron" / "snapshots" / "0a1b"
    own_blob, shared_blob = snapshot.parents[1] / "blobs" / "etag", tmp_path / "hub" / "blobs" / "c3" / "c3d4"
    for folder in (snapshot, own_blob.parent, shared_blob.parent):
        folder.mkdir(parents=True)
    shared_blob.touch()
    own_blob.symlink_to("../../blobs/c3/c3d4")
    (snapshot / "model.safetensors").symlink_to("../../blobs/etag")
    (tmp_path / "nemotron").symlink_to(snapshot)

    started = launch(container=True, model=str(tmp_path / "nemotron"))
    mounted = [Path(volume.split(":")[1]) for volume in values(started, "-v") if volume.endswith(":ro")]

    assert mounted == [snapshot.parents[1], shared_blob.parent]
    assert values(started, "vllm/vllm-openai:v0.32.0") == [str(snapshot)]
    assert values(started, "--served-model-name") == [str(tmp_path / "nemotron")]


@pytest.mark.parametrize("container", [True, False])
def test_vllm_asks_no_hub_unless_the_user_may_need_it(container, monkeypatch):
    def offline(**fields):
        return launch(container=container, **fields).environment["HF_HUB_OFFLINE"]

    monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
    assert (offline(), offline(extra_flags=("--tokenizer", "a/b"))) == ("1", "0")
    monkeypatch.setenv("HF_HUB_OFFLINE", "0")
    assert offline() == "0"


def test_the_container_keeps_its_kernels_compiles_few_at_once_and_gets_the_proxy(monkeypatch):
    monkeypatch.delenv("MAX_JOBS", raising=False)
    monkeypatch.setenv("https_proxy", "http://proxy.invalid:3128")
    started = launch(container=True)
    kept = {place: Path(folder) for folder, _, place in (volume.partition(":") for volume in values(started, "-v"))}

    assert kept["/root/.cache/flashinfer"] in started.folders
    assert {"https_proxy", "MAX_JOBS", "HF_HUB_OFFLINE"} <= set(values(started, "-e"))
    assert (started.environment["MAX_JOBS"], launch(spark(90)).environment["MAX_JOBS"]) == ("4", "2")


@pytest.mark.parametrize(
    ("fields", "field"),
    [
        ({"engine_version": "0.27.1"}, None),
        ({"engine_version": "0.27.1", "method": "mtp"}, "thinking_token_budget"),
        ({"engine_version": "0.28.0"}, "thinking_token_budget"),
        ({"profile": "vllm", "model": "a/b"}, None),
        ({"profile": "vllm", "model": "a/b", "extra_flags": ("--reasoning-parser=qwen3",)}, "thinking_token_budget"),
        ({"profile": "qwen3-4b"}, "thinking_budget_tokens"),
    ],
)
def test_a_thinking_budget_is_offered_only_where_it_is_taken(fields, field):
    assert launch(**fields).thinking_budget_field == field


@pytest.mark.parametrize(
    ("version", "lookups", "adapts"),
    [
        ("0.27.1", {"ngram", "ngram-gpu"}, False),
        ("0.32.0", {"ngram", "ngram-gpu"}, False),
        ("0.33.0", {"ngram", "ngram-gpu"}, True),
        ("0.35.0", {"ngram", "suffix"}, True),
    ],
)
def test_the_tuner_is_offered_only_what_the_version_takes(version, lookups, adapts):
    chosen = blueprint(engine_version=version)
    parts = (chosen.profile, chosen.runtime, chosen.choice)

    assert max_depths(*parts).keys() == {"dspark", "dflash", "mtp", "none"} | lookups
    assert ("adaptive_verification" in tunables(*parts)) == adapts


@pytest.mark.parametrize(
    ("line", "cure"),
    [
        ('File "flashinfer/gemm/gemm_base.py", line 1498, in fp8_gemm_sm100', "--kv-cache-dtype"),
        ("FAILED: [code=137] fused_moe_120/kernel.cuda.o", "MAX_JOBS=1"),
        ("huggingface_hub.errors.LocalEntryNotFoundError: Cannot find a cached snapshot", "HF_HUB_OFFLINE=0"),
    ],
)
def test_a_first_starts_failures_are_explained(line, cure):
    assert cure in explain_failure([line, "RuntimeError: Engine core initialization failed."], 1)


def test_llamas_threads_spin_briefly_unless_the_user_says_how_they_wait(monkeypatch):
    for name in ("GOMP_SPINCOUNT", "OMP_WAIT_POLICY"):
        monkeypatch.delenv(name, raising=False)
    ours = launch(profile="qwen3-4b").environment
    monkeypatch.setenv("OMP_WAIT_POLICY", "active")

    assert ours["GOMP_SPINCOUNT"] == "3000"
    assert "GOMP_SPINCOUNT" not in launch(profile="qwen3-4b").environment
