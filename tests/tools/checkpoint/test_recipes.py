import os

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from load_doctor.evals.models.editable import Copy
from load_doctor.tools.checkpoint import lazy
from load_doctor.tools.checkpoint.content import DISK_BLOCK, Content
from load_doctor.tools.domain.change import MapTensors, Recipe
from load_doctor.tools.domain.errors import DoctorError
from tests.support.arrays import arrays, checkpoint_of, stored, written

UP = "model.layers.{layer}.mlp.up_proj.weight"


def change(**fields):
    return [MapTensors(recipes=[Recipe(**fields)])]


@settings(derandomize=True, database=None)
@given(st.lists(st.binary(max_size=9), max_size=6), st.integers(0, 60), st.integers(0, 60))
def test_a_cut_of_joined_parts_is_a_slice(parts, start, size):
    whole = Content.joined(map(Content.of, parts))
    assert whole.cut(start, size).read() == b"".join(parts)[start : start + size]


@pytest.mark.parametrize("rows", [6, 600])
def test_columns_are_split_and_joined_in_blocks(tmp_path, monkeypatch, rows):
    monkeypatch.setattr(lazy, "BLOCK", 100)
    monkeypatch.setattr(lazy, "TRANSPOSED_BLOCK", 100)
    model, whole = Copy(tmp_path / "model"), np.arange(rows * 12, dtype="<i4").reshape(rows, 12)
    model.path.mkdir()
    model.save(stored({"w": whole}))
    split = change(read=["w"], write=["a", "b"], axis=1, sizes=[1, 2])
    parts = arrays(written(model.path, split, tmp_path / "split"))
    assert (parts["a"] == whole[:, :4]).all() and (parts["b"] == whole[:, 4:]).all()
    both = [
        *split,
        *change(read=["b", "a"], write=["w"], axis=1),
        *change(read=["w"], write=["t"], transpose=True),
    ]
    assert (
        arrays(written(model.path, both, tmp_path / "joined"))["t"] == np.roll(whole, -4, 1).T
    ).all()


def test_bfloat16_rounds_to_the_nearest_even_value():
    values = np.array([0x3F808000, 0x3F818000, 0x3F808001, 0x7F800000, 0xFFFFFFFF], "<u4")
    rounded = np.frombuffer(lazy.encoded(values.view("<f4"), "BF16"), "<u2")
    assert list(rounded) == [0x3F80, 0x3F82, 0x3F81, 0x7F80, 0x7FC0]


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"read": [UP], "write": [UP.replace("up", "gate")]}, "two tensors would be called"),
        ({"read": [UP, "absent"], "write": ["x.{layer}"]}, "there is no tensor absent"),
        ({"read": [UP, UP.replace("up", "down")], "write": ["x.{layer}"]}, "cannot be joined"),
        ({"read": [UP], "write": ["a.{layer}", "b.{layer}"], "sizes": [1, 2]}, "does not divide"),
        ({"read": [UP], "write": [UP], "shape": [7]}, "cannot be reshaped"),
        (
            {"read": ["model.norm.weight"], "write": ["x"], "transpose": True},
            "cannot be transposed",
        ),
        ({"read": ["model.{*}"], "write": ["x"]}, "placeholder"),
    ],
)
def test_a_recipe_that_does_not_fit_is_refused_before_anything_is_written(model, fields, message):
    with pytest.raises(DoctorError, match=message):
        checkpoint_of(model.path).after(change(**fields))


@pytest.mark.parametrize("kernel_copies", [True, False])
def test_a_rename_rewrites_one_shard_and_keeps_its_blocks(
    model, tmp_path, monkeypatch, kernel_copies
):
    model.reshard(3)
    calls = []

    def copy(source, target, count, at):
        if not kernel_copies:
            raise OSError("another file system")
        calls.append((at % DISK_BLOCK, os.lseek(target, 0, os.SEEK_CUR) % DISK_BLOCK, count))
        return os.write(target, os.pread(source, count, at))

    monkeypatch.setattr(os, "copy_file_range", copy, raising=False)
    overlay = written(
        model.path, change(read=["lm_head.{*}"], write=["a.longer.name.{*}"]), tmp_path / "new"
    )
    healthy = model.tensors()
    healthy["a.longer.name.weight"] = healthy.pop("lm_head.weight")
    assert overlay.tensors() == healthy
    (new,) = (path for path in overlay.weight_files if not path.is_symlink())
    shareable = sum(
        count for *offsets, count in calls if offsets == [0, 0] and not count % DISK_BLOCK
    )
    assert shareable > new.stat().st_size - 4 * DISK_BLOCK or not kernel_copies


def test_weights_are_rewritten_by_a_python_that_lacks_copy_file_range(model, tmp_path, monkeypatch):
    monkeypatch.delattr(os, "copy_file_range", raising=False)
    overlay = written(model.path, change(read=["{*}"], write=["x.{*}"]), tmp_path / "new")
    assert overlay.tensors() == {f"x.{name}": value for name, value in model.tensors().items()}


def test_damage_is_still_seen_behind_a_rename(model):
    model.overwrite("model.safetensors", 0.5, bytes(300_001))
    renamed = checkpoint_of(model.path).after(change(read=["{*}"], write=["x.{*}"]))
    assert [damage.kind for damage in renamed.damage.values()] == ["zeroed"]
