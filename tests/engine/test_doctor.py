"""`draftdeck doctor`."""

import json
import re
import socket

import pytest

from draftdeck.serving.engine import EngineChoice, diagnosis, examine
from draftdeck.serving.engine.hardware import Hardware
from tests.support.command import draftdeck
from tests.support.models import TEST_PROFILE, model_gguf
from tests.support.replay import ReplayEngine


def findings(**fields):
    return {finding.check: (finding.level, finding.detail) for finding in examine(EngineChoice(**fields))}


def nemotron(stand_ins, gpu, **fields):
    stand_ins.add_printing("nvidia-smi", f"name, memory.total [MiB], memory.free [MiB]\n{gpu}\n")
    return findings(**{"profile": "nemotron-bf16", "model": str(stand_ins.checkpoint), "method": "mtp"} | fields)


def test_a_ready_machine_passes_with_a_measured_ceiling(stand_ins):
    model_gguf()
    done = draftdeck("doctor", "--profile", TEST_PROFILE, "--port", 0, "--dashboard-port", 0)

    assert done.returncode == 0
    assert set(re.findall(r"^ok +(\w+)", done.stdout, re.MULTILINE)) == {
        *("cpu", "gpu", "profile", "engine", "memory", "disk", "model", "ceiling", "ports")
    }
    assert re.search(r"About \d+ tok/s .* measured just now", done.stdout)


def test_each_problem_is_listed_and_fails_the_command(stand_ins):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        ports = ("--port", taken.getsockname()[1], "--dashboard-port", 0)
        done = draftdeck("doctor", "--json", "--profile", "vllm", "--model", "/no/such/folder", *ports)
    problems = [finding["check"] for finding in json.loads(done.stdout) if finding["level"] == "problem"]

    assert (done.returncode, problems) == (1, ["engine", "model", "ports"])


def test_a_spark_shows_its_ceiling(stand_ins):
    stand_ins.add("vllm")
    found = nemotron(stand_ins, "NVIDIA GB10, [N/A], [N/A]")

    assert "unified memory" in found["gpu"][1]
    assert found["engine"] == ("ok", "Runs on vLLM 0.29.0.")
    assert found["ceiling"][1].startswith("About 45 tok/s")


def test_memory_is_checked_against_what_vllm_would_take(stand_ins):
    def memory(free_mib, **fields):
        return nemotron(stand_ins, f"NVIDIA H100 80GB HBM3, 81559 MiB, {free_mib} MiB", **fields)["memory"]

    assert memory(81079)[0] == "ok"
    assert "Stop other programs" in memory(40000)[1]
    assert "Raise --memory-fraction" in memory(81079, memory_fraction=0.5)[1]


def test_a_download_that_would_fill_the_disk_is_a_problem(stand_ins, own_profile):
    own_profile("huge", 'base = "vllm"\nmodel = "nobody/huge"\ndownload_gb = 1e9')
    first_disk = next(finding for finding in examine(EngineChoice(profile="huge")) if finding.check == "disk")

    assert first_disk.level == "problem"


def test_an_attached_server_is_asked():
    with ReplayEngine() as server:
        assert findings(url=server.url)["engine"] == ("ok", f"vllm 0.32.0 at {server.url} serves smol.")

    assert findings(url=server.url)["engine"][0] == "problem"


@pytest.mark.parametrize(
    ("has_avx512", "name", "is_advised"), [(True, "Q4_0", True), (True, "Q8_0", False), (False, "Q4_0", False)]
)
def test_a_native_llama_server_is_advised_only_where_it_is_faster(tmp_path, monkeypatch, has_avx512, name, is_advised):
    monkeypatch.setattr(diagnosis, "probe_hardware", lambda: Hardware("a CPU", 4, 32, 30, has_avx512=has_avx512))
    model = tmp_path / f"model-{name}.gguf"
    model.write_bytes(b"GGUF")

    assert ("--program" in findings(model=str(model)).get("speed", ("ok", ""))[1]) == is_advised


def test_a_name_that_the_hub_does_not_allow_is_a_problem():
    assert findings(model="a/b--c")["profile"][0] == "problem"
