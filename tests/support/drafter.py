"""A DSpark drafter for SmolLM2 135M that was never trained: it runs llama.cpp's real DSpark path, and loses time.

Its transformer block is noise that a zeroed final norm silences. Only its Markov head speaks, and that knows which
token most often follows which in one example memo.
"""

import json
from collections import Counter, defaultdict
from itertools import pairwise

import gguf
import numpy as np

from draftdeck.serving.engine.checkpoints import made_once
from draftdeck.serving.engine.conversion import add_tokenizer
from draftdeck.serving.settings import Settings
from tests.support.models import model_folder
from tests.support.places import EXAMPLES

BLOCK_SIZE = 7
TARGET_LAYERS = [4, 14, 26]
RANK = 64
HEAD = 64
# One of SmolLM2's special tokens that chat never uses.
MASK_TOKEN = 3


def fixture_drafter():
    """The drafter's GGUF file, for the profile `smollm2-135m` and the method `dspark`."""
    target = Settings().cache / "models" / "fixture-dspark-1.gguf"
    with made_once(target) as partial:
        if partial:
            _write(partial, model_folder())
    return target


def _write(path, folder):
    config = json.loads((folder / "config.json").read_bytes())
    width, heads, shared_heads = config["hidden_size"], config["num_attention_heads"], config["num_key_value_heads"]
    writer = gguf.GGUFWriter(path, "dflash")
    writer.add_block_count(1)
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(width)
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads)
    writer.add_head_count_kv(shared_heads)
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_uint32("dflash.block_size", BLOCK_SIZE)
    writer.add_array("dflash.target_layers", TARGET_LAYERS)
    writer.add_bool("dflash.sample_from_anchor", True)
    writer.add_bool("dflash.has_confidence_head", True)
    add_tokenizer(writer, folder)
    writer.add_mask_token_id(MASK_TOKEN)

    random = np.random.default_rng(0)
    matrices = {
        "fc": (width, width * len(TARGET_LAYERS)),
        "blk.0.attn_q": (heads * HEAD, width),
        "blk.0.attn_k": (shared_heads * HEAD, width),
        "blk.0.attn_v": (shared_heads * HEAD, width),
        "blk.0.attn_output": (width, heads * HEAD),
        "blk.0.ffn_gate": (config["intermediate_size"], width),
        "blk.0.ffn_up": (config["intermediate_size"], width),
        "blk.0.ffn_down": (width, config["intermediate_size"]),
    }
    for name, shape in matrices.items():
        writer.add_tensor(f"{name}.weight", random.normal(0, 0.02, shape).astype(np.float16))
    norms = {"enc.output": width, "blk.0.attn": width, "blk.0.ffn": width, "blk.0.attn_q": HEAD, "blk.0.attn_k": HEAD}
    for name, size in norms.items():
        writer.add_tensor(f"{name}_norm.weight", np.ones(size, np.float32))
    writer.add_tensor("output_norm.weight", np.zeros(width, np.float32))
    for name, weights in _heads(folder, width, random).items():
        writer.add_tensor(name, weights)

    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _heads(folder, width, random):
    """Each token has a random code, and points at its successor's. The first column marks the tokens it knows."""
    vocabulary = json.loads((folder / "tokenizer.json").read_bytes())["model"]["vocab"]
    codes = random.choice([-1, 1], (len(vocabulary), RANK)).astype(np.float16)
    codes[:, 0] = 0
    pointers = np.zeros_like(codes)
    for token, successor in _successors(vocabulary).items():
        pointers[token] = codes[successor]
        pointers[token, 0] = 1
    confidence = np.zeros((1, width + RANK), np.float32)
    confidence[0, width] = 4
    return {
        "markov_w1.weight": pointers,
        "markov_w2.weight": codes,
        "conf_proj.weight": confidence,
        "conf_proj.bias": np.array([-2], np.float32),
    }


def _successors(vocabulary):
    text = (EXAMPLES / "support-review-en.md").read_text(encoding="utf-8").replace(" ", "Ġ").replace("\n", "Ċ")
    tokens, start = [], 0
    while start < len(text):
        # The longest match is close enough to the real tokenizer for this.
        size = next((size for size in range(16, 0, -1) if text[start : start + size] in vocabulary), 1)
        tokens.append(vocabulary.get(text[start : start + size], 0))
        start += size
    following = defaultdict(Counter)
    for token, successor in pairwise(tokens):
        following[token][successor] += 1
    return {token: counts.most_common(1)[0][0] for token, counts in following.items()}
