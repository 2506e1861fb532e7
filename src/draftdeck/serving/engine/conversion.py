"""Converts a SmolLM2 or Granite checkpoint from safetensors to GGUF, one tensor at a time and without torch."""

import json
import math
import os
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from numpy.typing import NDArray

from draftdeck.messages import Notice
from draftdeck.serving.engine.choice import EngineError, Quantization

_STORED_TYPES = {"BF16": "<u2", "F16": "<f2", "F32": "<f4"}
_QUANTIZATION_BLOCK = 32
# By model type and the steps that split its text: llama.cpp's name for that splitting.
_SPLITTINGS = {("llama", "Digits", "ByteLevel"): "smollm", ("granite", "ByteLevel"): "refact"}


@dataclass(frozen=True)
class _Tensor:
    name: str
    shape: tuple[int, ...]
    dtype: str
    file: Path
    offset: int

    def read(self) -> NDArray[np.float32]:
        stored = np.fromfile(self.file, _STORED_TYPES[self.dtype], math.prod(self.shape), offset=self.offset)
        # BF16 is the upper half of a float32.
        wide = (stored.astype(np.uint32) << 16).view(np.float32) if self.dtype == "BF16" else stored
        return wide.astype(np.float32, copy=False).reshape(self.shape)


def convert_to_gguf(folder: Path, target: Path, quantization: Quantization) -> None:
    """Writes the checkpoint in `folder` to `target`."""
    try:
        config = _read_json(folder / "config.json")
        _splitting(folder)
        with closing(gguf.GGUFWriter(target, config["model_type"])) as writer:
            _add_shape(writer, config, quantization)
            add_tokenizer(writer, folder)
            _write_tensors(writer, list(_tensors(folder)), config, quantization)
    except (ValueError, LookupError, FileNotFoundError) as error:
        raise EngineError(
            Notice("The checkpoint in {path} is damaged ({message}). Download it again.", path=folder, message=error)
        ) from None
    # Otherwise a power cut could leave a file with the final name and half its bytes.
    with target.open("r+b") as file:
        os.fsync(file)


def add_tokenizer(writer: gguf.GGUFWriter, folder: Path) -> None:
    """Adds the vocabulary, merges, special tokens and chat template of the checkpoint in `folder`."""
    tokenizer = _read_json(folder / "tokenizer.json")
    tokens = {index: token for token, index in tokenizer["model"]["vocab"].items()}
    kinds = dict.fromkeys(tokens, gguf.TokenType.NORMAL)
    for added in tokenizer["added_tokens"]:
        tokens[added["id"]] = added["content"]
        kinds[added["id"]] = gguf.TokenType.CONTROL if added["special"] else gguf.TokenType.USER_DEFINED
    indices = range(_read_json(folder / "config.json")["vocab_size"])
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(_splitting(folder))
    writer.add_token_list([tokens.get(index, f"[PAD{index}]") for index in indices])
    writer.add_token_types([kinds.get(index, gguf.TokenType.UNUSED) for index in indices])
    special = gguf.SpecialVocab(folder, load_merges=True)
    special.add_special_token["bos"] = False
    special.add_to_gguf(writer, quiet=True)


def _read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def _splitting(folder: Path) -> str:
    """Raises for any other family: another tokenizer or RoPE would convert without complaint and write nonsense."""
    config = _read_json(folder / "config.json")
    if any(config.get("model_type") == known for known, *_ in _SPLITTINGS) and not config.get("rope_scaling"):
        whole = _read_json(folder / "tokenizer.json").get("pre_tokenizer") or {}
        steps = [step.get("type") for step in whole.get("pretokenizers", [whole])]
        if name := _SPLITTINGS.get((config["model_type"], *steps)):
            return name
    raise EngineError(
        Notice(
            "{path} is not a SmolLM2 or Granite 3 checkpoint, the only kinds that DraftDeck converts. Name a GGUF "
            "file of it (llama.cpp's convert_hf_to_gguf.py makes one), or use --profile vllm.",
            path=folder,
        )
    )


def _add_shape(writer: gguf.GGUFWriter, config: dict[str, Any], quantization: Quantization) -> None:
    writer.add_file_type(gguf.LlamaFileType[f"MOSTLY_{quantization}"])
    writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_rope_freq_base(config.get("rope_parameters", config)["rope_theta"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_vocab_size(config["vocab_size"])
    if config["model_type"] == "granite":
        writer.add_attention_scale(config["attention_multiplier"])
        writer.add_embedding_scale(config["embedding_multiplier"])
        writer.add_residual_scale(config["residual_multiplier"])
        writer.add_logit_scale(config["logits_scaling"])


def _tensors(folder: Path) -> Iterator[_Tensor]:
    for path in sorted(folder.glob("*.safetensors")):
        with path.open("rb") as file:
            header_size = int.from_bytes(file.read(8), "little")
            header = json.loads(file.read(min(header_size, path.stat().st_size)))
        header.pop("__metadata__", None)
        for name, entry in header.items():
            yield _Tensor(name, tuple(entry["shape"]), entry["dtype"], path, 8 + header_size + entry["data_offsets"][0])


def _write_tensors(
    writer: gguf.GGUFWriter, tensors: list[_Tensor], config: dict[str, Any], quantization: Quantization
) -> None:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for tensor in tensors:
        name = names.get_name(tensor.name, try_suffixes=(".weight",))
        if name is None:
            raise LookupError(Notice("unknown tensor {name}", name=tensor.name))
        kind = _stored_as(tensor, quantization)
        byte_shape = gguf.quant_shape_to_byte_shape(tensor.shape, kind)
        writer.add_tensor_info(name, byte_shape, np.dtype(np.uint8), math.prod(byte_shape), raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_ti_data_to_file()

    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    for tensor in tensors:
        weights = tensor.read()
        if count := heads.get(tensor.name.split(".")[-2]):
            # transformers rotates the two halves of a head against each other; llama.cpp rotates neighbours.
            weights = weights.reshape(count, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)
        writer.write_tensor_data(gguf.quantize(weights, _stored_as(tensor, quantization)))


def _stored_as(tensor: _Tensor, quantization: Quantization) -> gguf.GGMLQuantizationType:
    if len(tensor.shape) == 1:
        return gguf.GGMLQuantizationType.F32
    if tensor.shape[-1] % _QUANTIZATION_BLOCK:
        return gguf.GGMLQuantizationType.F16
    # The embedding doubles as the output layer, where four bits cost the most quality.
    if quantization == "Q4_0" and ".layers." not in tensor.name:
        return gguf.GGMLQuantizationType.Q8_0
    return gguf.GGMLQuantizationType[quantization]
