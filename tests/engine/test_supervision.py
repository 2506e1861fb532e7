"""Starting, watching and ending an engine, with stand-ins for vLLM and Docker."""

import os
import signal
import subprocess
import sys
from contextlib import contextmanager

import psutil
import pytest

from draftdeck.serving.engine import ChildProcess, EngineChoice, EngineError, EngineState, Supervisor, save_choice
from draftdeck.serving.engine.failures import explain_failure
from draftdeck.serving.engine.supervised import Patience
from tests.support.command import draftdeck
from tests.support.places import DATA
from tests.support.serving import serving, wait_until

QUICK = {"health_seconds": 0.05, "missed_checks": 2, "backoff_seconds": (0.01, 0.02)}


@pytest.fixture
def supervised(stand_ins):
    stand_ins.add("vllm")

    @contextmanager
    def start(patience=None, **fields):
        choice = EngineChoice(profile="vllm", model=str(stand_ins.checkpoint), **fields)
        history = []
        with Supervisor(choice, on_change=history.append, patience=Patience(**QUICK | (patience or {}))) as engine:
            engine.history = history
            yield engine

    return start


def is_alive(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def survivors(stand_ins):
    return [pid for start in stand_ins.starts() for pid in start["pids"] if is_alive(pid)]


def test_an_engine_gets_its_key_in_secret_and_ends_with_all_its_workers(supervised, stand_ins):
    stand_ins.order("print", "\x1b[32mloading 1%\rloading 100%\x1b[0m with the key")
    with supervised(depth=5) as engine:
        run = engine.wait_ready()
        (start,) = stand_ins.starts()

        assert (run.engine, run.version, run.method, run.depth, run.context) == ("vllm", "0.29.0", "ngram", 5, 2048)
        assert start["environment"]["VLLM_API_KEY"] == engine.key
        assert engine.key not in f"{start['arguments']}{run}"
        assert wait_until(lambda: engine.log(1) == "loading 100% with the key [hidden]")
        assert len(survivors(stand_ins)) == 2

    assert survivors(stand_ins) == []
    assert engine.status.state is EngineState.STOPPED


def test_another_port_is_tried_when_a_program_takes_the_engines(supervised, stand_ins):
    stand_ins.order("squat")
    with supervised() as engine:
        assert engine.wait_ready().context == 2048
        assert len(stand_ins.starts()) == 2


def test_ports_are_not_tried_for_ever(supervised, stand_ins):
    stand_ins.order("fail", "OSError: [Errno 98] Address already in use")
    with supervised() as engine, pytest.raises(EngineError, match="took the engine's port"):
        engine.wait_ready()

    assert len(stand_ins.starts()) == 4


def test_a_drafter_that_the_tuned_winner_does_not_use_is_kept_for_a_restart(stand_ins, own_profile):
    stand_ins.add("vllm")
    own_profile("mine", 'base = "vllm"\nmethod = "dspark"')
    choice = EngineChoice(profile="mine", model=str(stand_ins.checkpoint), drafter=str(stand_ins.checkpoint))
    save_choice(choice.model_copy(update={"method": "none", "drafter": None}))
    with Supervisor(choice) as engine:
        assert engine.wait_ready().method == "none"
        assert engine.conflicts(choice) == []
        assert engine.restart(EngineChoice(method="dspark")).drafter == choice.drafter


def test_a_crashed_engine_comes_back(supervised, stand_ins):
    with supervised() as engine:
        engine.wait_ready()
        os.kill(stand_ins.starts()[0]["pids"][0], signal.SIGKILL)
        wait_until(lambda: engine.status.starts == 2)

        assert [status.state for status in engine.history[-4:]] == ["ready", "restarting", "loading", "ready"]
        assert "It was killed" in engine.history[-3].detail
        assert survivors(stand_ins) == stand_ins.starts()[1]["pids"]


def test_an_engine_that_stops_answering_is_replaced(supervised, stand_ins):
    with supervised() as engine:
        engine.wait_ready()
        stand_ins.order("sick")
        wait_until(lambda: any("health check" in status.detail for status in engine.history))
        stand_ins.cancel("sick")

        assert wait_until(lambda: engine.status.starts == 2)


def test_repeated_crashes_are_a_failure_that_a_restart_can_mend(supervised, stand_ins):
    with supervised() as engine:
        engine.wait_ready()
        stand_ins.order("fail", "torch.OutOfMemoryError: CUDA out of memory")
        os.kill(stand_ins.starts()[0]["pids"][0], signal.SIGKILL)
        wait_until(lambda: engine.status.state is EngineState.FAILED)

        assert "failed 3 times in a row" in engine.status.detail
        assert "Lower --context" in engine.status.detail
        assert (len(stand_ins.starts()), survivors(stand_ins)) == (3, [])
        stand_ins.cancel("fail")
        assert engine.restart(EngineChoice()).method == "ngram"


def test_a_failed_engine_is_tried_again(supervised, stand_ins):
    with supervised({"retry_seconds": 0.1}) as engine:
        engine.wait_ready()
        stand_ins.order("fail", "torch.OutOfMemoryError: CUDA out of memory")
        os.kill(stand_ins.starts()[0]["pids"][0], signal.SIGKILL)
        wait_until(lambda: any(status.state is EngineState.FAILED for status in engine.history))
        stand_ins.cancel("fail")

        assert wait_until(lambda: engine.status.starts == 2)


WITHOUT_FILES = f"""
import resource, sys, time
from draftdeck.serving.engine import EngineChoice, Supervisor
from draftdeck.serving.engine.supervised import Patience

limits = resource.getrlimit(resource.RLIMIT_NOFILE)
with Supervisor(EngineChoice(profile="vllm", model=sys.argv[1]), patience=Patience(**{QUICK})) as engine:
    engine.wait_ready()
    resource.setrlimit(resource.RLIMIT_NOFILE, (3, limits[1]))
    time.sleep(1)
    resource.setrlimit(resource.RLIMIT_NOFILE, limits)
    print(engine.status.state, engine.status.starts)
"""


def test_a_health_check_that_we_had_no_file_for_is_not_the_engines_fault(stand_ins):
    stand_ins.add("vllm")

    # In a process of its own, since the limit would starve every other thread of this one too.
    printed = subprocess.check_output([sys.executable, "-c", WITHOUT_FILES, stand_ins.checkpoint], text=True)

    assert printed.split() == ["ready", "1"]


def test_a_start_that_hangs_in_silence_fails(supervised, stand_ins):
    stand_ins.order("hang")
    with supervised({"silent_loading_seconds": 0.3}) as engine, pytest.raises(EngineError, match="hung while loading"):
        engine.wait_ready()

    assert survivors(stand_ins) == []


def test_a_failed_start_of_serve_shows_cause_and_cure_and_no_traceback(stand_ins):
    stand_ins.add("vllm")
    stand_ins.order(
        "fail", "Traceback (most recent call last):\nValueError: Free memory on device is less than desired"
    )
    done = draftdeck("serve", "--port", 0, "--no-dashboard", "--profile", "vllm", "--model", stand_ins.checkpoint)

    assert (done.returncode, len(stand_ins.starts())) == (1, 1)
    assert "Lower --memory-fraction" in done.stderr
    assert "Traceback" not in done.stderr


def test_restarts_change_only_what_is_asked(supervised, stand_ins):
    with supervised(method="eagle3", drafter=str(stand_ins.checkpoint), context=1024) as engine:
        first = engine.wait_ready()

        assert engine.restart(EngineChoice(parallel=2)).parallel == 2
        assert len(stand_ins.starts()) == 1
        plain = engine.restart(EngineChoice(method="none"))
        assert (plain.drafter, plain.depth, plain.context, plain.parallel) == (None, None, 1024, 2)
        assert engine.restart(EngineChoice(method="eagle3", depth=5)).drafter == first.drafter
        assert engine.restart(first.choice).choice == first.choice
        assert survivors(stand_ins) == stand_ins.starts()[-1]["pids"]


def test_a_restart_that_fails_brings_the_earlier_settings_back(supervised, stand_ins):
    stand_ins.order("fail", "RuntimeError: no head")
    stand_ins.order("only", '"mtp"')
    with supervised() as engine:
        engine.wait_ready()
        with pytest.raises(EngineError, match="cannot draft with dspark"):
            engine.restart(EngineChoice(method="dspark"))
        assert len(stand_ins.starts()) == 1
        with pytest.raises(EngineError, match=r"RuntimeError: no head.*earlier settings are running again"):
            engine.restart(EngineChoice(method="mtp"))

        assert engine.wait_ready().method == "ngram"


def test_only_flags_that_differ_conflict(supervised, stand_ins):
    with supervised() as engine:
        same = EngineChoice(profile="vllm", model=str(stand_ins.checkpoint), method="ngram", depth=3, parallel=1)

        assert engine.conflicts(same) == []
        assert engine.conflicts(EngineChoice(depth=7)) == ["--depth 7 (running: 3)"]


def test_clearing_vllms_cache_salts_later_calls_afresh(supervised):
    with supervised() as engine:
        engine.wait_ready()
        salts = {engine.clear_cache() and engine.request_fields["cache_salt"] for _ in range(2)}

    assert len(salts) == 2


def test_the_log_is_rotated(supervised, stand_ins, home):
    stand_ins.order("print", f"{'x' * 7999}\n" * 3000 + "the end")
    with supervised() as engine:
        wait_until(lambda: engine.log(1).startswith("the end"))
    sizes = {path.name: path.stat().st_size for path in (home / "logs").iterdir()}

    assert sorted(sizes) == ["engine.log", "engine.log.1", "engine.log.2", "engine.log.3"]
    assert max(sizes.values()) <= 5 * 2**20


@pytest.mark.parametrize("route", ["--program=vllm", "--container"])
def test_kill_9_of_serve_leaves_no_process_and_no_container(stand_ins, route):
    stand_ins.add("vllm")
    stand_ins.add("docker")
    with serving("--profile", "vllm", "--model", stand_ins.checkpoint, route) as gateway:
        assert len(survivors(stand_ins)) == 2
        gateway.process.kill()

        assert wait_until(lambda: not survivors(stand_ins))


def test_a_container_gets_the_token_the_cache_and_the_local_checkpoint(supervised, stand_ins, monkeypatch):
    from huggingface_hub.constants import HF_HUB_CACHE

    monkeypatch.setenv("HF_TOKEN", "hf_made_up")
    stand_ins.add("docker")
    with supervised(container=True) as engine:
        engine.wait_ready()
    arguments = stand_ins.starts("docker")[0]["arguments"]

    assert stand_ins.starts()[0]["environment"]["HF_TOKEN"] == "hf_made_up"
    assert "hf_made_up" not in str(arguments)
    assert f"{HF_HUB_CACHE}:/root/.cache/huggingface/hub" in arguments
    assert f"{stand_ins.checkpoint}:{stand_ins.checkpoint}:ro" in arguments
    assert wait_until(lambda: not survivors(stand_ins))


def test_a_child_that_ignores_sigterm_is_killed():
    script = "import signal, time; signal.signal(signal.SIGTERM, signal.SIG_IGN); print(flush=True); time.sleep(600)"
    child = ChildProcess([sys.executable, "-c", script], grace_seconds=0.2, stdout=subprocess.PIPE)
    with child.stdout:
        child.stdout.readline()
    child.stop()

    assert child.poll() == -signal.SIGKILL


@pytest.mark.parametrize(
    ("log", "cure"),
    [
        ("dspark_on_cpu.log", "no usable GPU"),
        ("v35_no_device.log", "no usable GPU"),
        ("metrics_flag_without_spec.log", "needs drafting"),
        ("port_in_use.log", "took the engine's port"),
        ("v35_mamba_cache_mode.log", "(unrecognized arguments: --mamba-cache-mode align)"),
        ("moe_backend='marlin' is not supported for unquantized MoE", "triton"),
        ("RuntimeError: CUDA error: an illegal memory access was encountered", "--enforce-eager"),
        ("in capture_model\n    assert self.mode\nAssertionError", "--mamba-cache-mode align"),
        ("docker: Cannot connect to the Docker daemon", "Docker is not running"),
        ("KeyError: 'new'\nerror: Failed to advance FSM", "It ended with status 1: KeyError: 'new'."),
    ],
)
def test_known_failures_are_explained(log, cure):
    if log.endswith(".log"):
        log = (DATA / "captures" / "vllm-0.32" / "startup" / log).read_text()

    assert cure in explain_failure(log.splitlines(), 1)


def test_a_dspark_failure_on_nemotron_points_to_mtp(stand_ins):
    stand_ins.add("vllm")
    stand_ins.order("fail", "KeyError: 'markov'")
    folder = str(stand_ins.checkpoint)
    with (
        Supervisor(EngineChoice(profile="nemotron-bf16", model=folder, drafter=folder)) as engine,
        pytest.raises(EngineError, match="--method mtp"),
    ):
        engine.wait_ready()
