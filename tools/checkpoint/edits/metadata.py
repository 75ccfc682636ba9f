"""Rewrites the metadata of a GGUF file, for what `--override-kv` cannot express."""

from pathlib import Path

from load_doctor.tools.checkpoint.edits.shards import gguf_file, tensors_in
from load_doctor.tools.checkpoint.files import CheckpointFile, Files
from load_doctor.tools.checkpoint.formats import gguf
from load_doctor.tools.checkpoint.formats.gguf_writer import field
from load_doctor.tools.checkpoint.reader import Memo, header_of
from load_doctor.tools.checkpoint.vocabulary import gguf_vocabulary, resized, tidied, with_control
from load_doctor.tools.domain.change import EditMetadata
from load_doctor.tools.domain.errors import DoctorError

_WHOLE = ("u8", "i8", "u16", "i16", "u32", "i32")


def edit(view: Files, change: EditMetadata, memo: Memo) -> CheckpointFile:
    name, entry = change.file, view.get(change.file)
    if entry and entry.awaited:
        return entry
    header = header_of(name, entry, memo) if entry else None
    if not entry or not header or header.format != "gguf" or header.damage:
        raise DoctorError(f"{name} is no intact GGUF file")
    if "general.alignment" in (*change.set, *change.remove):
        raise DoctorError("general.alignment follows from where the tensors lie")
    fields = {k: raw for k, raw in gguf.encoded_fields(entry).items() if k not in change.remove}
    for key, value in change.set.items():
        stored = header.metadata_types.get(key)
        kept = type(value) is int and (stored == "f32" or (stored in _WHOLE and "split." in key))
        fields[key] = field(key, value, stored if kept else None)
    if change.tokenizer:
        fields |= gguf_vocabulary(name, entry, header, Path(change.tokenizer))
    if change.tidy_vocabulary:
        fields |= tidied(entry, header)
    if change.control_tokens:
        fields |= with_control(entry, header, change.control_tokens)
    if size := change.vocabulary_size:
        fields |= resized(entry, header, size)
        fields |= {key: field(key, size) for key in fields if key.endswith(".vocab_size")}
    return gguf_file(view, name, header, tensors_in(name, entry, header), fields)
