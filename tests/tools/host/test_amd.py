"""amd-smi is simulated by a script: these tests show how its JSON is read."""

import json

import pytest

from load_doctor.tools.host.amd import read_amd_gpus
from load_doctor.tools.host.gpu import Gpus

GIB = 1 << 30


def mebibytes(value):
    return {"value": value, "unit": "MB"}


CARD = {"asic": {"market_name": "AMD Instinct MI300X"}, "vram": {"size": mebibytes(196608)}}
STATIC = [{"gpu": n, "driver": {"version": "6.12.12"}} | CARD for n in range(2)]
METRIC = [{"gpu": n, "mem_usage": {"used_vram": mebibytes(102400 * n)}} for n in range(2)]
SWAPPED = [{"gpu": 0, "hip_id": 1}, {"gpu": 1, "hip_id": 0}]


@pytest.fixture
def read(tmp_path):
    def read(answers, **variables):
        for name, answer in answers.items():
            (tmp_path / name).write_text(answer if isinstance(answer, str) else json.dumps(answer))
        (tmp_path / "amd-smi").write_text(f'#!/bin/sh\nexec /bin/cat "{tmp_path}/$1"\n')
        (tmp_path / "amd-smi").chmod(0o755)
        return read_amd_gpus({"PATH": str(tmp_path), **variables})

    return read


@pytest.mark.parametrize("wrap", [list, lambda entries: {"gpu_data": entries}])
def test_sizes_are_read_in_both_layouts(read, wrap):
    gpus = read({"static": wrap(STATIC), "metric": wrap(METRIC)})
    assert [(g.vendor, g.total // GIB, g.free // GIB) for g in gpus.visible] == [
        ("amd", 192, 192),
        ("amd", 192, 92),
    ]
    assert (gpus.driver, gpus.order_is_guessed) == ("6.12.12", True)


@pytest.mark.parametrize(
    ("variables", "free", "chosen_by"),
    [
        ({"HIP_VISIBLE_DEVICES": "0"}, [92], "HIP"),
        ({"CUDA_VISIBLE_DEVICES": "1"}, [192], "CUDA"),
        ({"HIP_VISIBLE_DEVICES": "0", "ROCR_VISIBLE_DEVICES": "1"}, [192], "ROCR"),
        ({"HIP_VISIBLE_DEVICES": "-1"}, [], "HIP"),
    ],
)
def test_variables_count_in_hips_order(read, variables, free, chosen_by):
    gpus = read({"static": STATIC, "metric": METRIC, "list": SWAPPED}, **variables)
    assert [gpu.free // GIB for gpu in gpus.visible] == free
    assert (gpus.chosen_by, gpus.order_is_guessed) == (f"{chosen_by}_VISIBLE_DEVICES", False)


@pytest.mark.parametrize("answer", ["no driver", "{}", "[1]"])
def test_an_unusable_answer_gives_no_gpu(read, answer):
    assert read({"static": answer}).visible == ()


def test_a_size_that_is_not_available_is_unknown(read):
    (gpu,) = read({"static": [{"gpu": 0, "asic": "N/A", "vram": {"size": "N/A"}}]}).visible
    assert gpu.total == 0


def test_no_program_is_no_problem(tmp_path):
    gpus = read_amd_gpus({"PATH": str(tmp_path), "ROCM_PATH": str(tmp_path)})
    assert gpus == Gpus()
