import socket

import pytest

from load_doctor.tools.host.machine import address_problem, cgroup_limit, free_space, read_machine


@pytest.mark.parametrize(
    ("membership", "files", "limit"),
    [
        ("0::/pod/box", {"pod/memory.max": "1000", "pod/box/memory.max": "max"}, 1000),
        ("0::/pod/box", {"pod/memory.max": "1000", "pod/box/memory.max": "600\n"}, 600),
        ("0::/", {"memory.max": "max"}, None),
        ("3:cpu:/a\n4:memory:/hidden", {"memory/memory.limit_in_bytes": "700"}, 700),
        ("4:memory:/", {"memory/memory.limit_in_bytes": "9223372036854771712"}, None),
    ],
)
def test_the_tightest_cgroup_limit(tmp_path, membership, files, limit):
    for name, text in {"self": membership, **files}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert cgroup_limit(tmp_path / "self", tmp_path) == limit


def test_no_cgroups(tmp_path):
    assert cgroup_limit(tmp_path / "absent", tmp_path) is None


def test_this_machine():
    machine = read_machine({"CUDA_VISIBLE_DEVICES": ""})
    assert machine.here and machine.gpus.visible == ()
    assert 0 < machine.memory_available <= machine.memory_total
    assert machine.cores == len(machine.cpus) > 0


def test_free_space_of_a_folder_still_to_be_made(tmp_path):
    assert free_space(tmp_path / "not/yet") > 0


def test_a_port_in_use_comes_with_its_holder_and_a_free_one():
    with socket.create_server(("127.0.0.1", 0)) as server:
        problem = address_problem("127.0.0.1", server.getsockname()[1])
    assert problem.in_use and "pid" in problem.detail
    assert address_problem("127.0.0.1", problem.free_port) is None
