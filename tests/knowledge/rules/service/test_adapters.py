import json
import shlex

import numpy as np
import pytest

from load_doctor.evals.models.editable import Stored
from load_doctor.knowledge.rules.service import adapters
from load_doctor.tools.domain.report import Report, RootError
from load_doctor.tools.host.machine import Machine
from load_doctor.tools.trial.symptoms import ADAPTER_DEGENERATE
from tests.support.patients import weights
from tests.support.services import Launch, write_adapter

FLAGS = {
    "vllm": "--enable-lora --lora-modules tuned=./tuned",
    "sglang": "--lora-paths tuned=./tuned",
}
FIRST = "base_model.model.model.layers.0.self_attn.q_proj"
NAN = Stored("F16", (8, 128), np.full((8, 128), np.nan, np.float16).tobytes())
WIDER = {f"{FIRST}.lora_A.weight": weights(32, 128), f"{FIRST}.lora_B.weight": weights(128, 32)}
HEAD = {"base_model.model.lm_head.weight": weights(1000, 128)}


@pytest.mark.parametrize(
    ("adapter", "vllm", "sglang"),
    [
        ({}, None, None),
        ({"layers": 2, "init_lora_weights": "gaussian", "modules_to_save": None}, None, None),
        ({"use_rslora": True}, None, "adapter-unsupported"),
        ({"rank": 24}, "adapter-above-limit", None),
        (
            {"rank_pattern": {"0.self_attn.q_proj": 32}, "tensors": WIDER},
            "adapter-above-limit",
            "adapter-unsupported",
        ),
        ({"use_dora": True}, "adapter-unsupported", "adapter-unsupported"),
        (
            {"modules_to_save": ["lm_head"], "tensors": HEAD},
            "adapter-unsupported",
            "adapter-unsupported?",
        ),
        ({"tensors": HEAD}, "adapter-unsupported", None),
        ({"init_lora_weights": "pissa"}, "adapter-unsupported", "adapter-unsupported?"),
        ({"bias": "all"}, "adapter-unsupported", "adapter-unsupported?"),
        ({"target_modules": r".*\.q_proj"}, None, "adapter-unsupported"),
        ({"prefix": "language_model.model"}, "adapter-base-mismatch", None),
        ({"peft_type": "IA3"}, "adapter-unsupported", "adapter-unsupported"),
        ({"hidden": 64}, "adapter-base-mismatch", "adapter-base-mismatch"),
        ({"layers": 6}, "adapter-base-mismatch", "adapter-base-mismatch"),
        ({"module": "c_attn"}, "adapter-base-mismatch", "adapter-base-mismatch"),
        ({"layers": 0}, "adapter-damaged", "adapter-damaged"),
        ({"tensors": {f"{FIRST}.lora_A.weight": NAN}}, "adapter-damaged", "adapter-damaged"),
    ],
)
def test_each_engine_is_held_to_its_own_limits(folder, adapter, vllm, sglang):
    write_adapter(folder / "tuned", **adapter)
    for engine, code in (("vllm", vllm), ("sglang", sglang)):
        assert Launch(folder, FLAGS[engine], engine).codes == [code] * bool(code), engine


@pytest.mark.parametrize(
    ("engine", "flags", "flag", "value"),
    [
        ("vllm", "", "--max-lora-rank", "32"),
        ("sglang", "--max-lora-rank 8", "--max-lora-rank", "24"),
        ("sglang", "--lora-target-modules o_proj", "--lora-target-modules", "o_proj qkv_proj"),
    ],
)
def test_a_limit_rises_to_what_the_adapter_needs(folder, engine, flags, flag, value):
    write_adapter(folder / "tuned", rank=24)
    after = Launch(folder, f"{FLAGS[engine]} {flags}", engine).after_fix()
    assert " ".join(after.call.named(flag).values) == value
    assert len(after.service.adapters) == 1


@pytest.mark.parametrize(
    ("file", "content"),
    [
        ("adapter_config.json", None),
        ("adapter_config.json", b'{"r": 8'),
        ("adapter_config.json", b'{"r": 8}'),
        ("adapter_model.safetensors", None),
        ("adapter_model.safetensors", b""),
        ("adapter_model.safetensors", 5000),
    ],
)
def test_a_lost_or_broken_file_is_named(folder, file, content):
    write_adapter(folder / "tuned")
    path = folder / "tuned" / file
    kept = path.read_bytes()[:content] if isinstance(content, int) else content
    path.unlink() if kept is None else path.write_bytes(kept)
    (found,) = Launch(folder, FLAGS["vllm"]).findings
    assert (found.code, file in found.cause) == ("adapter-damaged", True)


@pytest.mark.parametrize(
    "written",
    [
        "tuned=./runs",
        "tuned=./runs/tunde",
        "tuned=./runs/tuned/adapter_model.safetensors",
        shlex.quote('{"name": "tuned", "path": "./runs"}'),
        "./runs/tuned",
        shlex.quote('{"lora_name": "tuned", "lora_path": "./runs/tuned"}'),
        shlex.quote("{'name': 'tuned', 'path': './runs/tuned'}"),
        shlex.quote('{"adapter_name": "tuned", "local_path": "./runs/tuned"}'),
        "tuned=./runs/tuned,",
    ],
)
def test_a_slip_in_the_path_or_the_syntax_is_corrected(folder, written):
    write_adapter(folder / "runs/tuned")
    launch = Launch(folder, f"--enable-lora --lora-modules {written}")
    service = launch.after_fix().service
    (adapter,) = service.adapters
    assert launch.facts.service.lost_in(service) == []
    assert (adapter.name, adapter.path) == ("tuned", "./runs/tuned")


@pytest.mark.parametrize(
    ("flags", "names"),
    [
        ("--lora-modules a=./tuned", ["a"]),
        ("--enable-lora --lora-modules a=./tuned --max-loras 4 --max-cpu-loras 2", ["a"]),
        ("--enable-lora --lora-modules a=./tuned,b=./tuned", ["a", "b"]),
        ("--enable-lora --lora-modules a=./tuned --lora-modules b=./tuned", ["a", "b"]),
    ],
)
def test_every_adapter_that_was_meant_is_served(folder, flags, names):
    write_adapter(folder / "tuned")
    service = Launch(folder, flags).after_fix().service
    assert (service.lora, [adapter.name for adapter in service.adapters]) == (True, names)


@pytest.mark.parametrize(
    ("engine", "name"), [("vllm", "tuned"), ("vllm", "./model"), ("sglang", "tuned")]
)
def test_a_name_cannot_be_used_twice(folder, engine, name):
    write_adapter(folder / "tuned")
    (found,) = Launch(folder, f"{FLAGS[engine]} {name}=./tuned", engine).findings
    assert (found.code, [fix.safety for fix in found.fixes]) == ("flags-conflict", ["manual"])


def test_only_the_absent_adapter_is_given_up_and_only_last(folder):
    write_adapter(folder / "tuned")
    launch = Launch(folder, f"{FLAGS['vllm']} gone=./gone")
    assert [fix.safety for fix in launch.findings[0].fixes] == ["manual", "tradeoff"]
    assert launch.facts.service.lost_in(launch.after_fix().service) == ["adapter gone"]


def test_only_the_adapter_that_failed_its_verifier_can_be_given_up(folder):
    for name in ("tuned", "tuned-2"):
        write_adapter(folder / name)
    error = RootError(type=ADAPTER_DEGENERATE, message="with the adapter tuned-2, it is nonsense")
    launch = Launch(folder, f"{FLAGS['vllm']} tuned-2=./tuned-2", report=Report(error=error))
    assert launch.codes == ["adapter-damaged"]
    assert [adapter.name for adapter in launch.after_fix().service.adapters] == ["tuned"]


def test_an_adapter_on_the_hub_is_read_there(folder, hub):
    write_adapter(folder / "upload", rank=64)
    hub.publish("acme/tuned", folder / "upload")
    flags = "--enable-lora --lora-modules tuned=acme/"
    assert Launch(folder, f"{flags}tuned").codes == ["adapter-above-limit"]
    assert Launch(folder, f"{flags}other").codes == ["adapter-not-found"]


def test_on_another_machine_an_unseen_adapter_is_unchecked_and_no_fault(folder):
    launch = Launch(folder, FLAGS["vllm"], described=Machine(here=False))
    assert not list(adapters.check(launch.facts))
    assert [part.checked for part in adapters.coverage(launch.facts)] == [False]


def test_sglang_refuses_only_tokens_beyond_the_vocabulary(folder):
    write_adapter(folder / "tuned")
    for number, codes in ((999, []), (1000, ["adapter-unsupported"])):
        (folder / "tuned/added_tokens.json").write_text(json.dumps({"<new>": number}))
        assert Launch(folder, FLAGS["sglang"], "sglang").codes == codes
