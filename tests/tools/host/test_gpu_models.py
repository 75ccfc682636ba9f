import pytest

from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.host.gpu_models import AMD_MODELS, MODELS, describe_machine


@pytest.mark.parametrize(
    ("text", "count", "gib", "capability"),
    [
        ("8xH100", 8, 80, 90),
        ("8 X h100", 8, 80, 90),
        ("H100:4", 4, 80, 90),
        ("A100x2", 2, 80, 80),
        ("2x24GB", 2, 24, None),
        ("24GiB", 1, 24, None),
        ("4xA100-40GB", 4, 40, 80),
        ("NVIDIA A100-SXM4-80GB", 1, 80, 80),
        ("NVIDIA H100 80GB HBM3", 1, 80, 90),
        ("RTX4090", 1, 24, 89),
        ("2x4090", 2, 24, 89),
        ("RTX 4090 48GB", 1, 48, 89),
        ("4xA10G", 4, 22, 86),
        ("Tesla T4", 1, 15, 75),
        ("NVIDIA GH200 480GB", 1, 96, 90),
        ("GH200 144G HBM3e", 1, 143, 90),
        ("8xMI300X", 8, 192, None),
        ("AMD Instinct MI325X OAM", 1, 256, None),
        ("MI300Xx4", 4, 192, None),
        ("7900XTX", 1, 24, None),
        ("2x Radeon RX 7900 XT", 2, 20, None),
    ],
)
def test_descriptions(text, count, gib, capability):
    machine = describe_machine(text)
    assert not machine.here
    assert [gpu.index for gpu in machine.gpus.visible] == list(range(count))
    assert {(round(g.total / 2**30), g.capability) for g in machine.gpus.visible} == {
        (gib, capability)
    }


def test_every_model_is_found_by_its_own_name():
    for name in (*MODELS, *AMD_MODELS):
        assert describe_machine(name).gpus.visible[0].name.startswith(f"{name} ")


def test_different_gpus_keep_their_order():
    assert [g.capability for g in describe_machine("2x3090 + T4").gpus.visible] == [86, 86, 75]


@pytest.mark.parametrize("text", ["", "8", "8x", "0xH100", "2x0GB", "99999999xH100", "8xMI999"])
def test_nonsense_is_refused(text):
    with pytest.raises(DoctorError, match="--gpus"):
        describe_machine(text)


def test_a_slip_gets_a_suggestion():
    with pytest.raises(DoctorError, match="Did you mean RTX 4090"):
        describe_machine("RTX40900")
