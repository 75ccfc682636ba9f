import struct

import gguf
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from load_doctor.tools.checkpoint.files import CheckpointFile
from load_doctor.tools.checkpoint.formats.gguf import Array, read
from load_doctor.tools.checkpoint.view import edited
from load_doctor.tools.domain.change import EditTensors
from tests.support.ggufs import VOCAB, tiny_gguf

SEEDED = settings(derandomize=True, deadline=None, database=None, max_examples=100)


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return tiny_gguf(tmp_path_factory.mktemp("gguf") / "m.gguf", head=8)[0]


def read_bytes(beside, data, size=None):
    path = beside.with_name("changed.gguf")
    with path.open("wb") as file:
        file.write(data)
        file.truncate(size or len(data))
    return read(path.name, CheckpointFile.of_path(path))


def text(value):
    return struct.pack("<Q", len(value)) + value


def header(tensors=0, keys=0, version=3):
    return struct.pack("<4sIQQ", b"GGUF", version, tensors, keys)


def described(name, rows, kind, offset):
    return text(name) + struct.pack("<IQIQ", 1, rows, kind, offset)


def test_agrees_with_the_library(model):
    stored = read(model.name, CheckpointFile.of_path(model))
    theirs = {
        t.name: (t.tensor_type.name, t.data.shape, t.data_offset, t.data_offset + t.n_bytes)
        for t in gguf.GGUFReader(model).tensors
    }
    assert {n: (t.dtype, t.shape, t.start, t.end) for n, t in stored.tensors.items()} == theirs
    assert stored.damage is None
    assert stored.metadata["llama.block_count"] == 2
    assert stored.metadata["tokenizer.ggml.tokens"] == Array("str", len(VOCAB))


@pytest.mark.parametrize(
    ("data", "detail"),
    [
        (b"PK\3\4", "does not begin"),
        (header(version=1), "version 1"),
        (header(version=3 << 24), "big-endian"),
        (header(tensors=1 << 60), "claims"),
        (header(keys=1) + struct.pack("<Q", 1 << 40), "claims over"),
        (header(keys=1) + text(b"k") + struct.pack("<IIQ", 9, 8, 1 << 31), "strings"),
        (header(keys=1) + text(b"k") + struct.pack("<IIQ", 9, 0, 1 << 35), "claims over"),
        (header(keys=1) + text(b"k") + struct.pack("<IIQ", 9, 9, 1), "array of arrays"),
        (header(keys=2), "twice"),
        (header(keys=1) + text(b"general.alignment") + struct.pack("<II", 4, 0), "power of 2"),
        (header(1) + text(b"t") + struct.pack("<I", 1 << 31), "dimensions"),
        (header(1) + described(b"t", 33, 8, 0), "no whole Q8_0 blocks"),
        (header(1) + described(b"t", 32, 0, 64), "offset 64"),
    ],
)
def test_a_hostile_header_on_a_huge_file_is_refused(model, data, detail):
    damage = read_bytes(model, data, size=1 << 36).damage
    assert damage.kind == "malformed"
    assert detail in damage.detail


def test_a_type_from_a_fork_is_no_damage(model):
    data = header(2) + described(b"a", 256, 133, 0) + described(b"b", 8, 0, 96)
    stored = read_bytes(model, data, size=96 + 96 + 32)
    assert stored.damage is None
    assert stored.tensors["a"].dtype == "type 133"


@SEEDED
@given(st.data())
def test_every_cut_is_seen(model, data):
    whole = model.read_bytes()
    length = data.draw(st.integers(1, 5000) | st.integers(1, len(whole) - 1))
    assert read_bytes(model, whole[:length]).damage.kind == "truncated"


@SEEDED
@given(st.dictionaries(st.integers(0, 4500), st.integers(0, 255), min_size=1, max_size=4))
def test_changed_bytes_give_damage_or_tensors_inside_the_file(model, changes):
    data = bytearray(model.read_bytes())
    for at, value in changes.items():
        data[at] = value
    stored = read_bytes(model, data)
    assert stored.damage or all(0 <= t.start <= t.end <= len(data) for t in stored.tensors.values())


def test_a_rewritten_file_keeps_the_other_tensors(model, tmp_path):
    edit = EditTensors(rename={"output_norm.weight": "last.weight"}, drop=["token_embd.weight"])
    target = tmp_path / "new.gguf"
    files = {"m.gguf": CheckpointFile.of_path(model)}
    target.write_bytes(edited(files, ["m.gguf"], edit, {})["m.gguf"].read())
    before, after = (
        {t.name: t.data.tobytes() for t in gguf.GGUFReader(path).tensors}
        for path in (model, target)
    )
    before["last.weight"] = before.pop("output_norm.weight")
    del before["token_embd.weight"]
    assert after == before
