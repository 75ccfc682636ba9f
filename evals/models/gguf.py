"""Converts a Llama-style safetensors folder to GGUF, one tensor at a time and without torch."""

import json
from pathlib import Path
from typing import Literal

import gguf
import numpy as np
from numpy.typing import NDArray

from load_doctor.tools.checkpoint.reader import read_weights
from load_doctor.tools.checkpoint.shape import Shape
from load_doctor.tools.checkpoint.source import list_folder
from load_doctor.tools.checkpoint.weights import Tensor
from load_doctor.tools.domain.errors import DoctorError

VERSION = 1
"""Increment when the output changes, to invalidate cached conversions."""
_NUMPY = {"F32": "<f4", "F16": "<f2", "BF16": "<u2"}


def convert(
    folder: Path,
    target: Path,
    kind: Literal["F16", "Q8_0"] = "F16",
    *,
    pre_tokenizer: str = "smollm",
    tensors_per_part: int = 0,
) -> list[Path]:
    """Returns the files written: `target`, or its parts if `tensors_per_part` splits it."""
    shape = Shape.of(json.loads((folder / "config.json").read_bytes()))
    tensors = _tensors(folder)
    writer = gguf.GGUFWriter(target, "llama", split_max_tensors=tensors_per_part)
    writer.add_file_type(gguf.LlamaFileType[f"MOSTLY_{kind}"])
    writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
    add_dimensions(writer, shape)
    rope = shape.config.get("rope_parameters") or shape.config
    writer.add_rope_dimension_count(shape.head_dim)
    writer.add_rope_freq_base(rope.get("rope_theta", 10_000))
    writer.add_vocab_size(shape.vocab)
    _add_tokenizer(writer, folder, shape.vocab, pre_tokenizer)

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, shape.layers)
    types = {name: _stored_type(tensor, kind) for name, tensor in tensors.items()}
    for name, tensor in tensors.items():
        renamed = names.get_name(name, try_suffixes=(".weight", ".bias"))
        if renamed is None:
            raise DoctorError(f"{folder} is not Llama-style: it has the tensor {name}")
        in_bytes = gguf.quant_shape_to_byte_shape(tensor.shape, types[name])
        size = int(np.prod(in_bytes))
        writer.add_tensor_info(renamed, in_bytes, np.dtype(np.uint8), size, types[name])

    written = writer.format_shard_names(target)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_ti_data_to_file()
    for name, tensor in tensors.items():
        values = _values(folder, tensor)
        if ".q_proj." in name or ".k_proj." in name:
            values = _interleaved(values, shape.head_dim)
        writer.write_tensor_data(gguf.quantize(values, types[name]))
    writer.close()
    return written


def _tensors(folder: Path) -> dict[str, Tensor]:
    tensors: dict[str, Tensor] = {}
    for name, entry in list_folder(folder).items():
        if name.endswith(".safetensors"):
            stored = read_weights(name, entry)
            if stored.damage:
                raise DoctorError(f"{folder / name} {stored.damage.detail}")
            tensors.update(stored.tensors)
    if not tensors or not {tensor.dtype for tensor in tensors.values()} <= _NUMPY.keys():
        raise DoctorError(f"{folder} holds no unquantized safetensors weights")
    return tensors


def _stored_type(tensor: Tensor, kind: str) -> gguf.GGMLQuantizationType:
    if len(tensor.shape) == 1:
        return gguf.GGMLQuantizationType.F32
    wanted = gguf.GGMLQuantizationType[kind]
    fits = tensor.shape[-1] % gguf.GGML_QUANT_SIZES[wanted][0] == 0
    return wanted if fits else gguf.GGMLQuantizationType.F16


def _values(folder: Path, tensor: Tensor) -> NDArray[np.float32]:
    stored = np.memmap(folder / tensor.file, _NUMPY[tensor.dtype], "r", tensor.start, tensor.shape)
    if tensor.dtype == "BF16":
        return np.asarray(np.left_shift(stored, 16, dtype=np.uint32)).view(np.float32)
    return np.array(stored, np.float32)


def _interleaved(rows: NDArray[np.float32], head_dim: int) -> NDArray[np.float32]:
    """Permute rows for RoPE: Transformers pairs a head's two halves, llama.cpp adjacent rows."""
    halves = rows.reshape(len(rows) // head_dim, 2, head_dim // 2, -1)
    return halves.swapaxes(1, 2).reshape(rows.shape)


def add_dimensions(writer: gguf.GGUFWriter, shape: Shape) -> None:
    writer.add_block_count(shape.layers)
    writer.add_context_length(shape.integer("max_position_embeddings"))
    writer.add_embedding_length(shape.hidden)
    writer.add_feed_forward_length(shape.intermediate)
    writer.add_head_count(shape.heads)
    writer.add_head_count_kv(shape.kv_heads)
    writer.add_key_length(shape.head_dim)
    writer.add_value_length(shape.head_dim)
    writer.add_layer_norm_rms_eps(shape.config.get("rms_norm_eps", 1e-6))


def _add_tokenizer(writer: gguf.GGUFWriter, folder: Path, size: int, pre_tokenizer: str) -> None:
    """Only byte-level BPE, which llama.cpp calls `gpt2`."""
    tokenizer = json.loads((folder / "tokenizer.json").read_bytes())
    tokens = [f"[PAD{index}]" for index in range(size)]
    types = [gguf.TokenType.UNUSED] * size
    for text, index in tokenizer["model"]["vocab"].items():
        tokens[index], types[index] = text, gguf.TokenType.NORMAL
    for added in tokenizer.get("added_tokens", []):
        role = gguf.TokenType.CONTROL if added["special"] else gguf.TokenType.USER_DEFINED
        tokens[added["id"]], types[added["id"]] = added["content"], role
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(pre_tokenizer)
    writer.add_token_list(tokens)
    writer.add_token_types(types)
    # SpecialVocab adds the merges, the special token ids and the chat template.
    gguf.SpecialVocab(folder, load_merges=True, n_vocab=size).add_to_gguf(writer, quiet=True)
