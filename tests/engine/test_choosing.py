"""What the hardware and the tuner decide when the user does not."""

import json

import psutil
import pytest

from draftdeck.serving.engine import EngineChoice, save_choice
from draftdeck.serving.engine.blueprint import resolve
from draftdeck.serving.engine.hardware import Gpu, Hardware, probe_hardware
from draftdeck.serving.engine.tuned import load_choice

pytestmark = pytest.mark.usefixtures("stand_ins")

HEADER = "name, memory.total [MiB], memory.free [MiB]\n"
SPARK = Gpu("NVIDIA GB10", 131, 120, unified=True)
H100 = Gpu("NVIDIA H100 80GB HBM3", 85.5, 85)


def plan(gpu=None, **fields):
    return resolve(EngineChoice(**fields), Hardware("a CPU", 4, 131, 120, gpu))


def test_a_spark_reports_no_gpu_memory_so_the_systems_is_used(stand_ins):
    stand_ins.add_printing("nvidia-smi", f"{HEADER}NVIDIA GB10, [N/A], [N/A]\n")
    gpu = probe_hardware().gpu

    assert (gpu.name, gpu.unified, gpu.bandwidth_gb_per_second) == ("NVIDIA GB10", True, 273)
    assert gpu.total_gb == psutil.virtual_memory().total / 1e9


def test_the_visible_gpu_is_the_one_that_counts(stand_ins, monkeypatch):
    rows = "NVIDIA L4, 23034 MiB, 22000 MiB\nNVIDIA H100 80GB HBM3, 81559 MiB, 81079 MiB\n"
    stand_ins.add_printing("nvidia-smi", HEADER + rows)

    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "1")
    assert probe_hardware().gpu == Gpu(H100.name, pytest.approx(85.52, abs=0.01), pytest.approx(85.02, abs=0.01))
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    assert probe_hardware().gpu is None


def test_a_broken_driver_is_no_gpu(stand_ins):
    stand_ins.add_printing("nvidia-smi", "Failed to initialize NVML: Driver/library version mismatch\n")

    assert probe_hardware().gpu is None


@pytest.mark.parametrize(
    ("gpu", "installed", "profile", "runtime"),
    [
        (SPARK, "vllm", "nemotron-bf16", "vllm"),
        (SPARK, "docker", "nemotron-bf16", "container"),
        (H100, "vllm", "nemotron-bf16", "vllm"),
        (Gpu("NVIDIA L40S", 48, 48), "vllm", "nemotron-nvfp4", "vllm"),
        (Gpu("NVIDIA T4", 16, 16), "vllm", "qwen3-4b", "embedded"),
        (None, "docker", "qwen3-4b", "embedded"),
    ],
)
def test_the_hardware_chooses_the_largest_profile_that_fits(stand_ins, gpu, installed, profile, runtime):
    stand_ins.add(installed)
    chosen = plan(gpu)

    assert (chosen.profile.name, chosen.runtime.kind) == (profile, runtime)
    assert chosen.notes[0].startswith(f"Chose the profile {profile}")


def test_a_llama_server_with_a_gpu_gets_the_dspark_recipe(stand_ins):
    text = "--ctx-size draft-dspark\nAvailable devices:\n  CUDA0: NVIDIA T4 (15360 MiB, 15000 MiB free)\n"
    chosen = plan(Gpu("NVIDIA T4", 16, 16), program=str(stand_ins.add_printing("llama-server", text)))

    assert (chosen.profile.name, chosen.on_gpu) == ("qwen3-8b", True)


def test_a_gpu_that_would_lie_idle_is_pointed_out():
    assert any("will run on the CPU" in note and "GGML_CUDA" in note for note in plan(H100, profile="qwen3-8b").notes)


@pytest.mark.parametrize(("gpu", "is_told"), [(H100, True), (Gpu("NVIDIA T4", 16, 16), False), (None, False)])
def test_a_gpu_that_lacks_only_vllm_is_told_so(stand_ins, gpu, is_told):
    chosen = plan(gpu)

    assert chosen.profile.name == "qwen3-4b"
    assert any("could run nemotron-bf16. Install Docker" in note for note in chosen.notes) == is_told


def test_a_spark_gets_its_ceiling_and_the_size_of_the_download(own_profile):
    own_profile("mine", 'base = "nemotron-bf16"\nmodel = "nobody/never-downloaded"')
    chosen = plan(SPARK, profile="mine")

    assert chosen.ceiling_tokens_per_second == 45.5
    assert "mine needs a download of about 66 GB." in chosen.notes


@pytest.mark.parametrize(("gpu", "fraction"), [(SPARK, 0.8), (H100, 0.9), (Gpu("NVIDIA GB10", 131, 95), 0.69)])
def test_the_memory_fraction_fits_both_the_model_and_what_is_free(gpu, fraction):
    assert plan(gpu, profile="nemotron-bf16").memory_fraction == fraction


def compressed(bits, form):
    group = {"weights": {"num_bits": bits, "type": "float"}, "input_activations": {"num_bits": 8}}
    return {"quant_method": "compressed-tensors", "format": form, "config_groups": {"group_0": group}}


@pytest.mark.parametrize(
    ("in_config", "of_modelopt", "precision"),
    [
        (None, None, "bf16"),
        (None, {"quant_algo": None, "kv_cache_quant_algo": "FP8"}, "bf16"),
        ({"quant_method": "modelopt", "kv_cache_scheme": {"num_bits": 8, "type": "float"}}, None, "bf16"),
        (None, {"quant_algo": "FP8", "kv_cache_quant_algo": "NVFP4"}, "fp8"),
        ({"quant_method": "fp8"}, None, "fp8"),
        (compressed(8, "float-quantized"), None, "fp8"),
        (None, {"quant_algo": "NVFP4", "kv_cache_quant_algo": "FP8"}, "nvfp4"),
        (None, {"quantized_layers": {"a": {"quant_algo": "FP8"}, "b": {"quant_algo": "W4A16_NVFP4"}}}, "nvfp4"),
        (compressed(4, "mixed-precision"), None, "nvfp4"),
    ],
)
def test_a_local_nemotron_gets_the_profile_of_its_weights(stand_ins, tmp_path, in_config, of_modelopt, precision):
    stand_ins.add("vllm")
    (tmp_path / "config.json").write_text(json.dumps({"model_type": "nemotron_h", "quantization_config": in_config}))
    if of_modelopt:
        (tmp_path / "hf_quant_config.json").write_text(json.dumps({"quantization": of_modelopt}))

    assert plan(SPARK, model=str(tmp_path)).profile.name == f"nemotron-{precision}"


def test_any_other_model_gets_the_profile_of_its_kind(stand_ins):
    stand_ins.add("vllm")
    for precision in ("BF16", "FP8", "NVFP4"):
        named = f"someone/NVIDIA-Nemotron-3.5-Lightning-30B-A3B-{precision}"
        assert plan(SPARK, model=named).profile.name == f"nemotron-{precision.lower()}"
    assert plan(SPARK, model=str(stand_ins.checkpoint)).profile.name == "vllm"
    assert plan(SPARK, model="mine.gguf").profile.name == "llama.cpp"


def test_a_tuned_winner_applies_to_its_own_profile_and_model_only():
    save_choice(plan(profile="nemotron-bf16", method="mtp", depth=5, parallel=6).choice)

    def settings(**fields):
        choice = plan(**{"profile": "nemotron-bf16"} | fields).choice
        return choice.method, choice.depth, choice.parallel

    assert settings() == ("mtp", 5, 6)
    assert settings(method="dspark") == ("dspark", 3, 6)
    assert settings(profile="nemotron-nvfp4") == settings(model="someone/else") == ("dspark", 3, 16)


@pytest.mark.parametrize(
    ("winner", "drafter"),
    [({"method": "none"}, None), ({"method": "dflash"}, "DFlash"), ({"method": "dspark", "depth": 5}, "my checkpoint")],
)
def test_a_drafter_alone_only_says_where_its_weights_are(stand_ins, winner, drafter):
    given = {"profile": "nemotron-bf16", "model": str(stand_ins.checkpoint), "drafter": str(stand_ins.checkpoint)}
    save_choice(plan(SPARK, **given).choice.updated(EngineChoice(**winner)))
    chosen = plan(SPARK, **given)

    assert winner.items() <= chosen.choice.given().items()
    assert str(chosen.drafting.drafter).endswith(str(drafter))
    assert chosen.notes == ("Using the settings that `draftdeck tune` found.",)
    assert plan(SPARK, **given, depth=2).notes[0].startswith("Your drafting options replace")


def test_a_winner_whose_drafter_has_gone_gives_way_to_the_profile():
    save_choice(EngineChoice(profile="qwen3-4b", method="dspark", drafter="/gone/drafter.gguf"))
    chosen = plan(profile="qwen3-4b")

    assert chosen.drafting.method == "none"
    assert "tuned settings no longer work" in chosen.notes[0]


@pytest.mark.parametrize("text", ["{", "[]", '{"qwen3-4b": {"method": "from-the-future"}}'])
def test_unreadable_saved_settings_are_ignored(home, text):
    home.mkdir(exist_ok=True)
    (home / "tuned.json").write_text(text)

    assert load_choice(EngineChoice(profile="qwen3-4b")) is None


def test_a_change_of_method_drops_what_belonged_to_the_old_one():
    choice = EngineChoice(profile="a", method="dspark", drafter="d", depth=7, context=512)

    assert choice.updated(EngineChoice(method="mtp")) == EngineChoice(profile="a", method="mtp", context=512)
    assert choice.updated(EngineChoice(method="dspark")) == choice.model_copy(update={"depth": None})
    assert choice.updated(EngineChoice(profile="b")) == EngineChoice(profile="b")


def test_extra_flags_that_are_taken_away_leave_no_trace():
    choice = EngineChoice(profile="a", extra_flags=("--flash-attn", "off"))

    assert choice.updated(EngineChoice(extra_flags=())) == EngineChoice(profile="a")


def test_a_relative_path_is_pinned_for_an_owner_in_another_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.gguf").touch()

    assert EngineChoice.checked(model="a.gguf", drafter="owner/repo").given() == {
        "model": str(tmp_path / "a.gguf"),
        "drafter": "owner/repo",
    }
