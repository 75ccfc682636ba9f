"""Writes a model's tensors, metadata and vocabulary as one GGUF file."""

import struct

from load_doctor.tools.checkpoint.content import Content
from load_doctor.tools.checkpoint.edits import recipes
from load_doctor.tools.checkpoint.edits.shards import Tensors, made, tensors_in
from load_doctor.tools.checkpoint.files import Files
from load_doctor.tools.checkpoint.formats.gguf_writer import field, packed
from load_doctor.tools.checkpoint.lazy import LazyTensor
from load_doctor.tools.checkpoint.reader import Memo, header_of
from load_doctor.tools.checkpoint.vocabulary import Bpe
from load_doctor.tools.domain.change import ModelToGguf
from load_doctor.tools.domain.errors import DoctorError

MODEL_FILE = "model.gguf"
_TOKENIZER, _EMBEDDING = "tokenizer.json", "token_embd.weight"


def convert(view: Files, change: ModelToGguf, memo: Memo) -> Files:
    if absent := [name for name in (*change.files, _TOKENIZER) if name not in view]:
        raise DoctorError(f"there is no {absent[0]} to convert")
    stored = Tensors()
    for name in change.files:
        stored |= tensors_in(name, view[name], header_of(name, view[name], memo))
    tensors = recipes.follow(stored, change.recipes)
    if _EMBEDDING not in tensors:
        raise DoctorError("the model has no embeddings")
    for name, values in change.vectors.items():
        content = Content.of(struct.pack(f"<{len(values)}f", *values))
        tensors[name] = LazyTensor("F32", (len(values),), content)
    fields = {key: field(key, value) for key, value in change.metadata.items()}
    fields |= Bpe.of(view[_TOKENIZER].read(), _TOKENIZER).fields(tensors[_EMBEDDING].shape[0])
    originals = {name: view[name] for name in change.files}
    return {MODEL_FILE: made(packed(tensors, fields, 32), tensors, originals)}
