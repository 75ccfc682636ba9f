import pytest

from load_doctor.knowledge.operators.values import respell_variable
from load_doctor.tools.domain.command import Command
from load_doctor.tools.inspector import Inspector


@pytest.mark.parametrize(
    ("name", "given", "meant"),
    [
        ("VLLM_CPU_KVCACHE_SPACE", "4.0", "4"),
        ("VLLM_CPU_KVCACHE_SPACE", "40GB", "40"),
        ("VLLM_CPU_KVCACHE_SPACE", "0.5", None),
        ("VLLM_RPC_TIMEOUT", '"600"\r', "600"),
        ("VLLM_RPC_TIMEOUT", "600 # ten minutes", "600"),
        ("VLLM_RPC_TIMEOUT", "600", None),
        ("VLLM_RPC_TIMEOUT", "", None),
        ("VLLM_USE_AOT_COMPILE", "False", "0"),
        ("VLLM_LOGGING_LEVEL", "debug", "DEBUG"),
        ("VLLM_WORKER_MULTIPROC_METHOD", "Spawn", "spawn"),
        ("VLLM_WORKER_MULTIPROC_METHOD", "thread", None),
    ],
)
def test_a_variable_keeps_its_meaning_or_is_left(model, name, given, meant):
    facts = Inspector(Command(argv=["vllm", "serve", str(model.path)], env={name: given})).facts()
    fixes = respell_variable(facts, name, ["fork", "spawn"])
    assert [fix.changes[0].value for fix in fixes] == [meant] * bool(meant)
