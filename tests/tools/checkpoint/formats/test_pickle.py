"""Real torch, from vLLM's environment, writes the files and loads the rewritten ones."""

import json
import pickle
import subprocess
import zipfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from load_doctor.tools.checkpoint.files import CheckpointFile
from load_doctor.tools.checkpoint.formats.pickle import read
from load_doctor.tools.checkpoint.view import edited
from load_doctor.tools.domain.change import EditTensors

pytestmark = pytest.mark.engine
PYTHON = Path(__file__).parents[4] / ".engines/vllm/bin/python"
SEEDED = settings(derandomize=True, deadline=None, database=None, max_examples=100)
LAYOUTS = ["zipped.bin", "legacy.bin"]
SAVE = """
import torch
state = torch.nn.Linear(4, 3).to(torch.bfloat16).state_dict()
state["tied"] = state["weight"]
state["scalar"] = torch.tensor(0.0)
state["slice"] = torch.arange(12, dtype=torch.int16).view(3, 4)[1:]
state["parameter"] = torch.nn.Parameter(torch.arange(10.0).view(2, 5).t())
state["empty"] = torch.ones(0, 3)
torch.save(state, "legacy.bin", _use_new_zipfile_serialization=False)
torch.save(state, "protocol4.bin", pickle_protocol=4)
torch.save({"model": state, "step": 3}, "nested.bin")
state["fp8"] = torch.ones(2, 2).to(torch.float8_e4m3fn)
torch.save(state, "zipped.bin")
"""
LOAD = """
import json, sys, torch
from safetensors.torch import load_file
def shown(state):
    return {key: [str(t.dtype), t.shape, t.float().tolist()] for key, t in state.items()}
pairs = [(torch.load(name), load_file(f"{name}.safetensors")) for name in sys.argv[1:]]
print(json.dumps([list(map(shown, pair)) for pair in pairs]))
"""


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("torch")
    subprocess.run([PYTHON, "-c", SAVE], cwd=folder, check=True)
    return folder


def read_bytes(folder, data):
    (folder / "changed.bin").write_bytes(data)
    return read("changed.bin", CheckpointFile.of_path(folder / "changed.bin"))


def read_pickle(folder, data):
    with zipfile.ZipFile(folder / "made.bin", "w") as archive:
        archive.writestr("archive/data.pkl", data)
    return read("made.bin", CheckpointFile.of_path(folder / "made.bin"))


@pytest.mark.parametrize("name", [*LAYOUTS, "protocol4.bin"])
def test_tensors_are_listed_with_their_places(saved, name):
    entry = CheckpointFile.of_path(saved / name)
    tensors = read(name, entry).tensors
    assert {key: (t.dtype, t.shape) for key, t in tensors.items() if key != "fp8"} == {
        "weight": ("BF16", (3, 4)),
        "bias": ("BF16", (3,)),
        "tied": ("BF16", (3, 4)),
        "scalar": ("F32", ()),
        "slice": ("I16", (2, 4)),
        "parameter": ("F32", (5, 2)),
        "empty": ("F32", (0, 3)),
    }
    part = tensors["slice"]
    assert list(entry.read(part.start, part.end - part.start)[::2]) == list(range(4, 12))


def test_torch_loads_the_rewritten_files(saved):
    edit = EditTensors(drop=["scalar", "weight"], rename={"bias": "b"})
    for name in LAYOUTS:
        files = edited({name: CheckpointFile.of_path(saved / name)}, [name], edit, {})
        (saved / f"{name}.safetensors").write_bytes(files["model.safetensors"].read())
    loaded = subprocess.check_output([PYTHON, "-c", LOAD, *LAYOUTS], cwd=saved)
    for before, after in json.loads(loaded):
        before["b"] = before.pop("bias")
        del before["scalar"], before["weight"]
        assert after == before


def test_a_training_checkpoint_is_neither_damaged_nor_rewritten(saved):
    entry = CheckpointFile.of_path(saved / "nested.bin")
    stored = read("nested.bin", entry)
    assert (stored.known, stored.damage) == (False, None)
    files = {"nested.bin": entry}
    assert edited(files, ["nested.bin"], EditTensors(drop=["step"]), {}) == files


def test_nothing_in_a_pickle_is_run(tmp_path):
    class Touch:
        def __reduce__(self):
            return open, (str(tmp_path / "ran"), "w")

    assert not read_pickle(tmp_path, pickle.dumps({"weight": Touch()})).known
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    "data",
    [
        b"\x8e" + (1 << 60).to_bytes(8, "little"),  # Bytes of absurd length.
        b"Nr\xff\xff\xff\xff.",  # A memo of four billion places.
        b"})" + b"q\x00h\x00\x86" * 200 + b"Ns.",  # A key with 2^200 leaves.
        b"N" * (17 << 20),
    ],
    ids=["length", "memo", "hash", "size"],
)
def test_a_hostile_pickle_is_refused(tmp_path, data):
    stored = read_pickle(tmp_path, data)
    assert stored.damage or not stored.known


@pytest.mark.parametrize("name", LAYOUTS)
@SEEDED
@given(st.data())
def test_every_cut_is_seen(saved, name, data):
    whole = (saved / name).read_bytes()
    assert read_bytes(saved, whole[: data.draw(st.integers(1, len(whole) - 1))]).damage


@pytest.mark.parametrize("name", LAYOUTS)
@SEEDED
@given(st.data())
def test_changed_bytes_give_no_tensor_outside_the_file(saved, name, data):
    changed = bytearray((saved / name).read_bytes())
    for _ in range(data.draw(st.integers(1, 4))):
        changed[data.draw(st.integers(0, len(changed) - 1))] = data.draw(st.integers(0, 255))
    tensors = read_bytes(saved, changed).tensors.values()
    assert all(t.start == t.end or 0 <= t.start < t.end <= len(changed) for t in tensors)
