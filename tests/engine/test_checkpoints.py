"""Downloading and converting models, against a small checkpoint and a hub of our own."""

import hashlib
import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import gguf
import numpy as np
import pytest

from draftdeck.serving.engine import EngineChoice, EngineError, Supervisor
from draftdeck.serving.engine.checkpoints import Checkpoint
from tests.support.models import model_gguf
from tests.support.serving import serving

WIDTH = 32
WEIGHTS = np.linspace(-1, 1, WIDTH * WIDTH, dtype=np.float32).reshape(WIDTH, WIDTH)
FETCH = (
    "from draftdeck.serving.engine.checkpoints import *; print(Checkpoint.parse('test/tiny').fetch_gguf('Q8_0', print))"
)


@pytest.fixture
def tiny(tmp_path, monkeypatch):
    """A checkpoint with SmolLM2's form, one head and two tensors."""
    monkeypatch.setenv("DRAFTDECK_CACHE", str(tmp_path / "cache"))
    folder = tmp_path / "tiny"
    folder.mkdir()
    ones = ("num_hidden_layers", "num_attention_heads", "num_key_value_heads", "rope_theta", "rms_norm_eps")
    sizes = ("hidden_size", "intermediate_size", "max_position_embeddings", "vocab_size")
    config = {"model_type": "llama"} | dict.fromkeys(ones, 1) | dict.fromkeys(sizes, WIDTH)
    tokenizer = {
        "model": {"vocab": {"a": 0, "b": 1, "ab": 2}, "merges": ["a b"]},
        "added_tokens": [],
        "pre_tokenizer": {"pretokenizers": [{"type": "Digits"}, {"type": "ByteLevel"}]},
    }
    (folder / "config.json").write_text(json.dumps(config))
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
    data = (WEIGHTS.view(np.uint32) >> 16).astype("<u2").tobytes()
    entry = {"dtype": "BF16", "shape": WEIGHTS.shape, "data_offsets": [0, len(data)]}
    header = json.dumps({"model.embed_tokens.weight": entry, "model.layers.0.self_attn.q_proj.weight": entry}).encode()
    (folder / "model.safetensors").write_bytes(len(header).to_bytes(8, "little") + header + data)
    return folder


@pytest.fixture
def hub(tmp_path):
    """Serves `hub.files` as the repository test/tiny, and refuses everything else.

    It first answers with the statuses in `hub.busy`, and lists its files only while `hub.lists` is set.
    """

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            if self.path.startswith("/api/models/"):
                server.lists.wait()
                listing = {"id": "test/tiny", "siblings": [{"rfilename": name} for name in server.files]}
                body = json.dumps(listing).encode()
            else:
                body = server.files.get(self.path.rpartition("/")[2]) if "test/tiny" in self.path else None
            self.send_response(server.busy.pop() if server.busy else 403 if body is None else 200)
            self.send_header("X-Repo-Commit", "1" * 40)
            self.send_header("ETag", hashlib.sha256(body or b"").hexdigest())
            self.send_header("Content-Length", str(len(body or b"")))
            self.end_headers()
            return body or b""

        def do_GET(self):
            self.wfile.write(self.do_HEAD())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files, server.busy, server.lists = {}, [], threading.Event()
        server.lists.set()
        server.environment = {
            "HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}",
            "HF_HOME": str(tmp_path / "hub"),
            "HF_HUB_CACHE": str(tmp_path / "hub" / "hub"),
            "HF_TOKEN": "",
            "NO_PROXY": "127.0.0.1",
        }
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.lists.set()
        server.shutdown()


def convert(folder, quantization="Q8_0"):
    return Checkpoint.parse(str(folder)).fetch_gguf(quantization, print)


@pytest.mark.parametrize(
    ("quantization", "embedding", "error"), [("F16", "F16", 0.005), ("Q8_0", "Q8_0", 0.01), ("Q4_0", "Q8_0", 0.13)]
)
def test_weights_survive_conversion_in_llamas_order(tiny, quantization, embedding, error):
    tensors = {tensor.name: tensor for tensor in gguf.GGUFReader(convert(tiny, quantization)).tensors}
    query = tensors["blk.0.attn_q.weight"]
    neighbours = [row for pair in zip(range(16), range(16, 32), strict=True) for row in pair]

    assert (query.tensor_type.name, tensors["token_embd.weight"].tensor_type.name) == (quantization, embedding)
    assert gguf.dequantize(query.data, query.tensor_type) == pytest.approx(WEIGHTS[neighbours], abs=error)


def test_a_damaged_checkpoint_leaves_nothing_that_looks_converted(tiny, tmp_path):
    weights = tiny / "model.safetensors"
    weights.write_bytes(weights.read_bytes()[:-100])

    with pytest.raises(EngineError, match="damaged"):
        convert(tiny)
    assert {path.suffix for path in (tmp_path / "cache" / "models").iterdir()} <= {".lock"}


def test_a_conversion_that_was_killed_is_done_again(tiny):
    whole = convert(tiny).read_bytes()
    convert(tiny).rename(convert(tiny).with_suffix(".partial")).write_bytes(whole[:100])

    assert convert(tiny).read_bytes() == whole


def test_a_changed_folder_is_converted_again(tiny):
    first = convert(tiny)
    os.utime(tiny / "model.safetensors", (1, 1))

    assert convert(tiny) != first


def test_granite_keeps_its_scales_and_its_way_of_splitting_text(tiny):
    scales = {"attention_multiplier": 0.25, "embedding_multiplier": 12, "residual_multiplier": 0.5, "logits_scaling": 8}
    for name, change in (
        ("config.json", {"model_type": "granite"} | scales),
        ("tokenizer.json", {"pre_tokenizer": {"type": "ByteLevel"}}),
    ):
        (tiny / name).write_text(json.dumps(json.loads((tiny / name).read_text()) | change))
    fields = gguf.GGUFReader(convert(tiny)).fields
    names = ("attention.scale", "embedding_scale", "residual_scale", "logit_scale")

    assert [fields[f"granite.{name}"].contents() for name in names] == list(scales.values())
    assert [fields[name].contents() for name in ("general.architecture", "tokenizer.ggml.pre")] == ["granite", "refact"]


def test_another_family_is_refused_rather_than_garbled(tiny):
    (tiny / "config.json").write_text('{"model_type": "qwen3"}')

    with pytest.raises(EngineError, match="not a SmolLM2 or Granite 3 checkpoint"):
        convert(tiny)


@pytest.mark.parametrize(
    ("name", "message"),
    [("absent.gguf", "does not exist"), ("config.json", "not a GGUF file"), ("", r"has no part-2\.safetensors")],
)
def test_a_wrong_local_model_is_refused_before_anything_starts(tiny, name, message):
    (tiny / "model.safetensors.index.json").write_text('{"weight_map": {"a": "part-2.safetensors"}}')

    with pytest.raises(EngineError, match=message):
        Supervisor(EngineChoice(profile="llama.cpp", model=str(tiny / name)))


def test_two_processes_fetch_one_model_and_a_third_needs_no_hub(tiny, hub):
    def fetch():
        return subprocess.Popen([sys.executable, "-c", FETCH], env=os.environ | hub.environment, stdout=subprocess.PIPE)

    hub.files = {path.name: path.read_bytes() for path in tiny.iterdir()}
    paths = {process.communicate()[0].splitlines()[-1] for process in [fetch(), fetch()]}
    hub.files = {}

    assert paths == {fetch().communicate()[0].strip()}
    assert len(gguf.GGUFReader(paths.pop().decode()).tensors) == 2


@pytest.mark.parametrize("name", ["a/b--c", "a/b.git", "a/b-"])
def test_a_name_that_the_hub_does_not_allow_is_explained(name):
    with pytest.raises(EngineError, match=f"{name} is neither a path"):
        Checkpoint.parse(name).fetch(print)


@pytest.mark.slow
def test_a_busy_hub_is_asked_again_and_a_silent_one_is_given_up(tiny, hub):
    def last_words():
        hasty = "from draftdeck.serving.engine import hub; hub.ANSWER_SECONDS, hub._PAUSES_SECONDS = 2, (0, 0); "
        command = [sys.executable, "-c", hasty + FETCH]
        done = subprocess.run(command, env=os.environ | hub.environment, capture_output=True, text=True, check=False)
        return (done.stderr if done.returncode else done.stdout).splitlines()[-1]

    hub.files = {path.name: path.read_bytes() for path in tiny.iterdir()}
    hub.busy = [429] * 4
    assert "too busy to hand out test/tiny (HTTP 429)" in last_words()
    hub.lists.clear()
    assert "Cannot download test/tiny: timed out" in last_words()
    hub.lists.set()
    hub.busy = [503, 429]
    assert last_words().endswith("test--tiny-Q8_0.gguf")


@pytest.mark.engine
@pytest.mark.parametrize(("offline", "said"), [("0", "refused qwen3-4b"), ("1", "cannot be reached for qwen3-4b")])
def test_the_default_model_gives_way_to_its_fallback(hub, stand_ins, own_profile, offline, said):
    model_gguf()
    own_profile("qwen3-4b", 'base = "qwen3-4b"\nfallback = "smollm2-135m"')
    with serving("--slots", 1, env=hub.environment | {"HF_HUB_OFFLINE": offline}) as gateway:
        assert f"{said}. Going on with smollm2-135m" in gateway.output
        assert "Loading SmolLM2-135M" in gateway.output


def test_a_profile_that_was_named_is_not_swapped(hub):
    with serving("--profile", "qwen3-4b", env=hub.environment, ready=False) as gateway:
        assert gateway.process.wait() == 1
        assert "refused Qwen/Qwen3-4B-GGUF/Qwen3-4B-Q4_K_M.gguf (HTTP 403)" in gateway.output
