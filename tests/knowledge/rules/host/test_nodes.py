from dataclasses import replace

import pytest

from load_doctor.knowledge.rules.host import nodes
from load_doctor.tools.cluster.nodes import Node
from load_doctor.tools.inspector import Inspector
from tests.support.patients import Patient

HEAD = Node(
    id="a" * 8,
    ip="10.0.0.1",
    offered_gpus=1,
    packages={"vllm": "0.33.0", "triton": "3.0"},
    gpus=["H100"],
    driver="580.1",
    interfaces=["lo", "eth0"],
    files={"config.json": "9 bytes, hash a"},
)


@pytest.mark.parametrize(
    ("worker", "found"),
    [
        ({}, []),
        ({"packages": {"vllm": "0.32.0", "triton": "3.0"}}, ["node-packages-differ"]),
        ({"packages": {"vllm": "0.33.0", "triton": "3.1"}}, ["node-packages-differ?"]),
        ({"driver": "570.2"}, ["node-hardware-differs?"]),
        ({"gpus": ["A100"]}, ["node-hardware-differs?"]),
        ({"files": None}, ["node-lacks-model"]),
        ({"files": {"config.json": "9 bytes, hash b"}}, ["node-model-differs"]),
        ({"env": {"NCCL_SOCKET_IFNAME": "ib"}}, ["node-lacks-interface"]),
        ({"env": {"NCCL_SOCKET_IFNAME": "ib,eth"}}, []),
        ({"env": {"NCCL_SOCKET_IFNAME": "^ib"}}, []),
        ({"env": {"GLOO_SOCKET_IFNAME": "eth"}}, ["node-lacks-interface"]),
        ({"env": {"VLLM_HOST_IP": "10.0.0.1"}}, ["node-network-differs?"]),
        ({"offered_gpus": 0, "gpus": [], "files": None}, ["cluster-too-few-gpus"]),
        ({"problem": "the worker died"}, ["node-silent?"]),
    ],
)
def test_a_worker_that_differs_from_the_head(model, worker, found):
    other = HEAD.model_copy(update={"id": "b" * 8, "ip": "10.0.0.2", **worker})
    facts = replace(Inspector(Patient(model, "-tp 2").command).facts(), nodes=(HEAD, other))
    assert [f.code + "?" * (not f.blocks_launch) for f in nodes.check(facts)] == found
