import re

import pytest

from load_doctor.knowledge.matching.consistency import suited
from load_doctor.knowledge.matching.releases import newest
from load_doctor.tools.domain.change import ChangePackages, EditArgs
from load_doctor.tools.domain.findings import Fix
from load_doctor.tools.domain.report import Report
from tests.knowledge.matching.reports import ODD, advice, first, sglang, traceback, vllm

CRASH = traceback(ODD, "vllm/model_executor/models/acme.py:__init__")


def kept(summary, changes=(), **stated):
    fix = Fix(kind="args", safety="tradeoff", summary=summary, changes=list(changes))
    return suited([fix], Report(**{"engine": "vllm", "version": "0.33.0", **stated}))


@pytest.mark.parametrize(
    ("summary", "stated", "left"),
    [
        ("Add --enforce-eager.", {"options": {"--enforce-eager": ""}}, None),
        ("Add --enforce-eager.", {"options": {}}, "Add --enforce-eager."),
        (
            "Remove --enforce-eager.",
            {"options": {"--enforce-eager": ""}},
            "Remove --enforce-eager.",
        ),
        (
            "Lower --max-model-len and --max-num-seqs.",
            {"options": {"--max-num-seqs": "1"}},
            "Lower --max-model-len.",
        ),
        ("Lower --max-num-seqs.", {"options": {"--max-num-seqs": "64"}}, "Lower --max-num-seqs."),
        (
            "Set NCCL_P2P_DISABLE=1. Or add RAM.",
            {"variables": {"NCCL_P2P_DISABLE": "1"}},
            "Add RAM.",
        ),
        ("Use --attention-backend TRITON_ATTN.", {"version": "0.8.5"}, None),
        ("Use --mem-fraction-static 0.8.", {}, None),
        ("Start the container with --ipc=host.", {}, "Start the container with --ipc=host."),
        ("Check nvidia-smi.", {"platform": "rocm"}, None),
        ("Check the driver (on ROCm, rocminfo).", {"platform": "cuda"}, "Check the driver."),
    ],
)
def test_advice_that_the_report_rules_out_is_dropped(summary, stated, left):
    assert [fix.summary for fix in kept(summary, **stated)] == ([left] if left else [])


def test_lowering_never_raises_a_value():
    change = EditArgs(add=["--max-model-len", "4096", "--max-num-seqs", "16"])
    (fix,) = kept("Lower the batch.", [change], options={"--max-num-seqs": "4"})
    assert fix.changes == [EditArgs(add=["--max-model-len", "4096"])]


def test_an_upgrade_without_a_known_fix_never_leads():
    fixes = advice(vllm("", CRASH, version="0.20.0"))
    assert not fixes[0].startswith("Upgrade")
    assert any(fix.startswith("Upgrade") for fix in fixes)


@pytest.mark.parametrize(
    "report",
    [
        vllm("", CRASH, version=newest("vllm")),
        vllm("", CRASH, version="0.20.0", before="It also fails on the latest nightly for me."),
    ],
)
def test_nobody_on_the_newest_release_is_told_to_upgrade(report):
    assert not [fix for fix in advice(report) if re.search("upgrade|-U ", fix, re.IGNORECASE)]


@pytest.mark.parametrize(
    "sentence",
    [
        "The same command works fine on v0.19.1.",
        "With vLLM 0.19.1 it works, and now it does not.",
        "This is a regression from 0.19.1 as far as I can tell.",
        "I downgraded to 0.19.1 and all is well.",
    ],
)
def test_the_release_that_worked_is_offered(sentence):
    fix = first(vllm("", CRASH, version="0.20.0", before=sentence)).fixes[0]
    assert fix.changes == [ChangePackages(install=["vllm==0.19.1"])]


@pytest.mark.parametrize(
    "sentence", ["It does not work on 0.19.1 either.", "It works fine with transformers 4.57.1."]
)
def test_no_other_version_is_taken_for_one_that_worked(sentence):
    assert not [f for f in advice(vllm("", CRASH, "0.20.0", sentence)) if "Go back" in f]


def test_a_script_without_an_engine_gets_no_engine_s_flags():
    error = "torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2.00 GiB."
    fixes = advice(traceback(error, "transformers/modeling_utils.py:from_pretrained"))
    assert fixes
    assert not [fix for fix in fixes if re.search("--[a-z]|vllm", fix, re.IGNORECASE)]


def test_a_plugin_that_calls_a_changed_interface_is_named():
    error = "TypeError: Worker.__init__() got an unexpected keyword argument 'lanes'"
    finding = first(vllm("", traceback(error, "vllm_ascend/worker/worker.py:__init__")))
    assert finding.family == "dependency"
    assert "vllm-ascend" in finding.fixes[0].summary


@pytest.mark.parametrize(("installed", "blamed"), [("0.2.0", True), ("0.6.6", False)])
def test_a_kernel_package_is_compared_with_the_release_s_pin(installed, blamed):
    log = traceback(ODD, "vllm/a.py:f", "flashinfer/decode.py:plan")
    finding = first(vllm("", log, "0.19.0", before=f"[pip3] flashinfer-python=={installed}"))
    assert (finding.code == "package-out-of-step") == blamed


@pytest.mark.parametrize(
    ("report", "upgrade"),
    [
        (
            vllm(
                "--async-scheduling",
                "vllm: error: unrecognized arguments: --async-scheduling",
                "0.8.5",
            ),
            "vLLM to 0.10.0",
        ),
        (
            sglang(
                "",
                "ValueError: Model architectures ['GptOssForCausalLM'] are not supported for now.",
                "0.4.6",
            ),
            "SGLang to 0.5.1",
        ),
    ],
)
def test_the_first_release_that_has_it_is_named(report, upgrade):
    assert advice(report)[0].startswith(f"Upgrade {upgrade} or later")


def test_a_flag_that_is_gone_is_not_brought_back_by_an_upgrade():
    log = "vllm: error: unrecognized arguments: --worker-use-ray"
    assert not [
        fix for fix in advice(vllm("--worker-use-ray", log, "0.20.0")) if fix.startswith("Upgrade")
    ]


def test_what_the_reporter_has_tried_is_not_advised():
    log = traceback(ODD, "vllm/v1/worker/gpu/cudagraph_utils.py:capture")
    assert "--enforce-eager" in advice(vllm("", log))[0]
    tried = vllm("", log, before="Adding --enforce-eager does not help at all.")
    assert not [fix for fix in advice(tried) if "--enforce-eager" in fix]


@pytest.mark.parametrize(
    ("sentence", "option"),
    [
        ("The same command works fine without the fp8 KV cache.", "--kv-cache-dtype"),
        ("After removing --kv-cache-dtype from it, the server works.", "--kv-cache-dtype"),
        ("It does not work without the fp8 KV cache either.", "--speculative-config"),
    ],
)
def test_what_the_launch_works_without_is_the_first_suspect(sentence, option):
    report = vllm("--kv-cache-dtype fp8 --speculative-config '{}'", CRASH, before=sentence)
    assert option in advice(report)[0]
