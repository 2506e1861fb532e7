"""The command that each profile, method and version gets."""

import json
import shlex

import pytest

from draftdeck.serving.engine import METHODS, EngineChoice, EngineError, dry_run
from tests.support.command import draftdeck
from tests.support.places import DATA

pytestmark = pytest.mark.usefixtures("stand_ins")

NEMOTRON = "nvidia/NVIDIA-Nemotron-3.5-Lightning-30B-A3B"


def command(profile="nemotron-bf16", **fields):
    return shlex.split(dry_run(EngineChoice(profile=profile, **fields)))


def value(words, flag):
    assert words.count(flag) == 1
    return words[words.index(flag) + 1]


def speculative(**fields):
    return json.loads(value(command(**fields), "--speculative-config"))


def test_a_dry_run_prints_only_the_spark_command():
    done = draftdeck("serve", "--dry-run", "--profile", "nemotron-bf16", "--engine-version", "0.35.0")

    assert shlex.split(done.stdout) == shlex.split(f"""
        vllm serve {NEMOTRON}-BF16 --host 127.0.0.1 --port 8000 --served-model-name {NEMOTRON}-BF16
        --max-model-len 131072 --max-num-seqs 32 --gpu-memory-utilization 0.8
        --speculative-config '{{"method":"dspark","model":"{NEMOTRON}-NVFP4-DSpark","num_speculative_tokens":3}}'
        --per-request-spec-decode-metrics summary --enable-per-request-metrics --enable-prompt-tokens-details
        --structured-outputs-config '{{"backend":"xgrammar","disable_any_whitespace":true}}'
        --disable-access-log-for-endpoints /health,/metrics --max-num-batched-tokens 16384
        --enable-prefix-caching --async-scheduling
        --mamba-backend flashinfer --mamba-ssm-cache-dtype float16 --enable-mamba-cache-stochastic-rounding
        --mamba-cache-philox-rounds 5 --moe-backend flashinfer_cutlass --reasoning-parser nemotron_v3
        --enable-auto-tool-choice --tool-call-parser qwen3_coder""")
    assert "meant for a GPU" in done.stderr


@pytest.mark.parametrize("profile", ["nemotron-bf16", "nemotron-nvfp4"])
@pytest.mark.parametrize("method", [method for method in METHODS if "+" not in method])
def test_every_flag_exists_in_vllm_0_35(profile, method):
    known = set((DATA / "captures" / "vllm-0.35-serve-flags.txt").read_text().split())
    drafter = "someone/drafter" if method in ("eagle3", "draft-model") else None
    flags = {word for word in command(profile, method=method, drafter=drafter) if word.startswith("--")}

    assert {flag for flag in flags if flag not in known and flag.replace("--no-", "--") not in known} == set()


@pytest.mark.parametrize(
    ("version", "aligns", "counts_per_request"),
    [("0.27.1", True, False), ("0.28.0", False, False), ("0.29.0rc1", False, True), ("v0.35.0+cu130", False, True)],
)
def test_flags_follow_the_version(version, aligns, counts_per_request):
    words = command(engine_version=version)

    assert ("--mamba-cache-mode" in words) == aligns
    assert ("--per-request-spec-decode-metrics" in words) == counts_per_request


def test_the_version_is_read_from_the_programs_own_installation(stand_ins):
    program = stand_ins.add("vllm")
    release = stand_ins.folder / "lib" / "python3.12" / "site-packages" / "vllm-0.27.1.dist-info"
    release.mkdir(parents=True)
    (release / "METADATA").write_text("Name: vllm\nVersion: 0.27.1\n")

    assert command()[0] == str(program)
    assert value(command(), "--mamba-cache-mode") == "align"


def test_no_drafting_means_no_speculative_flag_at_all():
    assert not [word for word in command(method="none", depth=3) if "spec" in word]


def test_each_method_gets_what_it_needs_on_nemotron():
    assert "--async-scheduling" not in command(method="ngram")
    assert "--enable-prefix-caching" not in command(method="mtp")
    assert speculative(method="mtp") == {"method": "mtp", "num_speculative_tokens": 3}
    assert speculative(profile="nemotron-nvfp4", method="mtp")["moe_backend"] == "triton"
    assert speculative(method="dflash")["attention_backend"] == "FLASHINFER"
    assert speculative(method="draft-model", drafter="someone/small@v2", depth=5) == {
        "method": "draft_model",
        "model": "someone/small",
        "revision": "v2",
        "num_speculative_tokens": 5,
    }
    assert value(command("nemotron-nvfp4"), "--moe-backend") == "marlin"


def test_vllms_other_lookups_are_taken_in_either_spelling():
    assert speculative(method="suffix", depth=8) == {"method": "suffix", "num_speculative_tokens": 8}
    assert "--async-scheduling" not in command(method="suffix")
    assert speculative(method="ngram_gpu") == speculative(method="ngram") | {"method": "ngram_gpu"}
    assert "--async-scheduling" in command(method="ngram-gpu")


def test_an_older_vllm_has_suffix_once_its_package_is_installed(stand_ins):
    stand_ins.add("vllm")
    release = stand_ins.folder / "lib" / "python3.12" / "site-packages" / "arctic_inference-0.1.1.dist-info"
    release.mkdir(parents=True)
    (release / "METADATA").write_text("Name: arctic_inference\nVersion: 0.1.1\n")

    assert speculative(method="suffix")["method"] == "suffix"


def test_ngrams_go_in_front_of_the_profiles_own_drafter():
    words = command("qwen3-8b", method="ngram+dspark", depth=5, confidence=0.5)

    assert set(value(words, "--spec-type").split(",")) == {"ngram-simple", "draft-dspark"}
    assert value(words, "--model-draft").endswith("dspark-Qwen3-8B-Q8_0.gguf")
    assert (value(words, "--spec-ngram-simple-size-m"), value(words, "--spec-draft-n-max")) == ("5", "5")
    assert value(words, "--spec-draft-p-min") == "0.5"


def test_a_schedule_sets_the_greatest_depth():
    config = speculative(depth_schedule=((1, 4, 7), (5, 32, 3)), adaptive_verification=True)

    assert config["num_speculative_tokens"] == 7
    assert config["num_speculative_tokens_per_batch_size"] == [[1, 4, 7], [5, 32, 3]]
    assert config["enable_adaptive_verification"] is True


def test_overrides_replace_the_profiles_values():
    extra = ("--moe-backend=triton", "--no-async-scheduling", "--seed", "1")
    words = command(model="/models/it's here; $HOME", memory_fraction=0.9, context=8192, extra_flags=extra)

    assert words[2] == "/models/it's here; $HOME"
    assert (value(words, "--gpu-memory-utilization"), value(words, "--max-model-len")) == ("0.9", "8192")
    assert tuple(words[-4:]) == extra
    assert not {"--moe-backend", "--async-scheduling"} & set(words)


def test_an_images_tag_gives_its_version_or_else_the_image_is_asked(stand_ins):
    stand_ins.add("docker")

    assert "vllm/vllm-openai:v0.27.1" in command(container=True, engine_version="0.27.1")
    assert "--mamba-cache-mode" in command(image="vllm/vllm-openai:v0.27.1-aarch64")
    assert not {"--mamba-cache-mode", "--per-request-spec-decode-metrics"} & set(command(image="mirror/vllm:latest"))


def test_a_container_gets_the_files_that_a_hub_snapshot_links_to():
    words = command(container=True, model="/cache/models--nvidia--Nemotron/snapshots/0a1b")

    assert "/cache/models--nvidia--Nemotron:/cache/models--nvidia--Nemotron:ro" in words


def test_qwen3_8b_is_the_published_dspark_recipe():
    words = command("qwen3-8b", program="llama-server", confidence=0.5)
    recipe = {
        "--model": "Qwen3-8B-Q4_K_M.gguf",
        "--model-draft": "dspark-Qwen3-8B-Q8_0.gguf",
        "--spec-type": "draft-dspark",
        "--spec-draft-n-max": "3",
        "--spec-draft-p-min": "0.5",
        "--n-gpu-layers": "all",
        "--gpu-layers-draft": "all",
        "--flash-attn": "on",
    }

    assert {flag: value(words, flag).rpartition("/")[2] for flag in recipe} == recipe


def test_llama_gets_a_context_for_each_slot_and_an_ngram_that_can_draft():
    words = command("llama.cpp", model="/models/a.gguf", context=1024, slots=3, depth=1)

    assert value(words, "--ctx-size") == "3072"
    assert (value(words, "--spec-ngram-simple-size-n"), value(words, "--spec-ngram-simple-size-m")) == ("1", "1")


@pytest.mark.parametrize("profile", ["qwen3-4b", "smollm2-1.7b"])
def test_a_cpu_profile_drafts_only_when_asked_and_a_depth_alone_asks(profile):
    after_a_plain_start = EngineChoice(profile=profile, method="none").updated(EngineChoice(depth=5))

    assert "--spec-type" not in command(profile)
    assert value(command(profile, depth=5), "--spec-type") == "ngram-simple"
    assert shlex.split(dry_run(after_a_plain_start)) == command(profile, depth=5)


def test_an_older_llama_server_is_held_to_its_own_help(stand_ins):
    usage = "--ctx-size N\n--spec-type none,draft-simple,ngram-simple\n"
    program = str(stand_ins.add_printing("llama-server", usage))

    with pytest.raises(EngineError, match=r"built without it\. Possible: ngram, none"):
        command("qwen3-8b", program=program)
    with pytest.raises(EngineError, match=r"does not know .*--cache-ram"):
        command("qwen3-8b", program=program, method="none")


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"profile": "qwen3-4b", "method": "mtp"}, r"no MTP head\. Possible: ngram, none"),
        ({"method": "eagle3"}, r"unless --drafter names one\. Possible: dspark, dflash, mtp, ngram, none"),
        ({"profile": "qwen3-4b", "drafter": "a/b"}, "Say with --method"),
        ({"depth": 8}, "at most 7"),
        ({"confidence": 0.5}, "--confidence needs llama.cpp"),
        ({"adaptive_verification": True, "engine_version": "0.27.1"}, "0.28 or later"),
        ({"adaptive_verification": True, "engine_version": "0.32.0"}, "Mamba layers.* 0.33 or later"),
        ({"adaptive_verification": True, "extra_flags": ("--enforce-eager",)}, "needs CUDA graphs"),
        ({"method": "suffix", "engine_version": "0.33.0"}, "needs the package arctic-inference"),
        ({"method": "ngram-gpu", "engine_version": "0.33.0", "depth_schedule": ((1, 4, 3),)}, "0.34 or later"),
        ({"method": "ngram+dspark"}, "only llama.cpp combines"),
        ({"profile": "qwen3-4b", "method": "suffix"}, "only vLLM"),
        ({"profile": "qwen3-4b", "method": "ngram+dspark"}, "unless --drafter names one"),
        ({"depth_schedule": ((2, 4, 3),)}, "follow each other from 1"),
        ({"engine_version": "0.26.0"}, "too old"),
        ({"engine_version": "latest"}, "not a vLLM version"),
        ({"profile": "nemotron"}, "no profile nemotron. Choose from .*nemotron-bf16"),
        ({"profile": "vllm"}, "Name one with --model"),
        ({"model": "a.gguf"}, "use --profile llama.cpp"),
        ({"profile": "qwen3-4b", "container": True}, "are for vLLM"),
        ({"program": "vllm", "container": True}, "not both"),
        ({"extra_flags": ("--host=0.0.0.0",)}, "--host cannot be given"),
        ({"extra_flags": ("--api_key", "secret")}, "--api-key cannot be given"),
        ({"extra_flags": ("--speculative-config.method", "mtp")}, "use --method"),
        ({"profile": "qwen3-4b", "extra_flags": ("--mystery",)}, "embedded engine cannot take"),
    ],
)
def test_an_impossible_choice_is_refused_with_the_cure(fields, message):
    with pytest.raises(EngineError, match=message):
        command(**fields)


@pytest.mark.parametrize(
    ("flags", "message"),
    [(["--method", "medusa"], "'dspark', 'dflash'"), (["--depth-schedule", "[[1"], "Write it like")],
)
def test_a_wrong_option_is_one_line(flags, message):
    done = draftdeck("serve", "--dry-run", *flags)

    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert message in done.stderr


def test_a_users_profile_changes_only_what_it_names(own_profile):
    own_profile(
        "spark",
        '\ufeffbase = "nemotron-bf16"\nmodel = "/srv/モデル"\nmemory_fraction = 0.9\n'
        "[flags]\nasync-scheduling = false\nenforce-eager = true\n[methods.dspark]\ndepth = 5\n",
    )
    words = command("spark")

    assert (words[2], value(words, "--gpu-memory-utilization")) == ("/srv/モデル", "0.9")
    assert {"--async-scheduling", "--enforce-eager", "--mamba-backend"} & set(words) == {
        "--enforce-eager",
        "--mamba-backend",
    }
    assert speculative(profile="spark") == speculative(depth=5)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("base = ", "not valid TOML"),
        ('base = "mine"', "its own base"),
        ('base = "qwen3-4b"\ncontxt = 1', "contxt: Extra inputs"),
        ('base = "nemotron-bf16"\nmethods.dspark.config.rejection_sample_method = "fly"', "changes the model's output"),
    ],
)
def test_a_wrong_profile_is_explained(own_profile, text, message):
    own_profile("mine", text)

    with pytest.raises(EngineError, match=message):
        command("mine")
