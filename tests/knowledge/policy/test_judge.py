"""The planner holds every fix to the policy, whoever proposed it and whatever it claims."""

import pytest

from load_doctor.agent.planning.planner import Planner
from load_doctor.agent.state import Options
from load_doctor.knowledge.operators.options import edit_args
from load_doctor.tools.domain.change import (
    EditArgs,
    EditJson,
    EditTensors,
    FetchFile,
    SetEnv,
    SetModel,
)
from load_doctor.tools.domain.findings import Finding, Fix, OperatorCall
from load_doctor.tools.inspector import Inspector
from tests.support.patients import Patient, tiny


def adopt(model, flags="", origin="case", keep=(), **fix):
    planner = Planner(Inspector(Patient(model, flags).command), Options(keep=keep), [], [])
    fixes = [Fix(kind="args", safety="safe", summary="Trust me", **fix)]
    fields = {"family": "arguments", "confidence": "likely", "origin": origin}
    planner.adopt(Finding(code="ours", cause="It failed", fixes=fixes, **fields))
    return planner


@pytest.mark.parametrize("origin", ["rule", "case", "recall", "model"])
@pytest.mark.parametrize(
    ("flags", "change", "reason"),
    [
        ("", EditArgs(add=["--tokenizer", "acme/other"]), "which model is served"),
        ("", EditArgs(add=["--revision", "old"]), "which model is served"),
        ("--tokenizer ./other", EditArgs(remove=["--tokenizer"]), "which model is served"),
        ("", EditArgs(add=["--load-format", "dummy"]), "does not read"),
        ("", SetModel(path="./other"), "another model"),
        ("--api-key sesame", EditArgs(remove=["--api-key"]), "who reaches"),
        ("--host 127.0.0.1", EditArgs(add=["--host", "0.0.0.0"]), "who reaches"),
        ("", EditJson(file="config.json", set={"num_hidden_layers": 3}), "with fewer"),
        ("", EditTensors(drop=["model.layers.1.mlp.up_proj.weight"]), "lose its weights"),
        ("", FetchFile(file="model.safetensors", repo="acme/other"), "no recorded hash"),
    ],
)
def test_another_model_or_audience_is_refused(model, origin, flags, change, reason):
    tiny(model.path.parent / "other")
    planner = adopt(model, flags, origin, changes=[change])
    assert planner.proposal == [] and reason in planner.refusals[0]


@pytest.mark.parametrize(
    ("flags", "change", "safety"),
    [
        ("--revison v2", EditArgs(remove=["--revison"], add=["--revision", "v2"]), "safe"),
        ("--dtype bf16", EditArgs(add=["--dtype", "bfloat16"]), "safe"),
        ("--dtype bfloat16", EditArgs(add=["--dtype", "float16"]), "tradeoff"),
        ("", EditArgs(add=["--max-model-len", "64"]), "tradeoff"),
        ("", SetEnv(name="LD_PRELOAD", value="./a.so"), "risky"),
    ],
)
def test_safety_follows_from_the_change(model, flags, change, safety):
    assert [step.fix.safety for step in adopt(model, flags, changes=[change]).proposal] == [safety]


def test_what_is_to_be_kept_needs_no_declaration_by_the_fix(model):
    shorter = EditArgs(add=["--max-model-len", "64"])
    assert adopt(model, keep=["context"], changes=[shorter]).proposal == []


def test_a_named_operator_is_expanded_and_judged(model):
    def drop(flag):
        return OperatorCall(name="drop_option", arguments={"flag": flag})

    flags = "--seed 3 --api-key sesame"
    (step,) = adopt(model, flags, operator=drop("--seed")).proposal
    assert step.fix.changes == [EditArgs(remove=["--seed"])]
    assert adopt(model, flags, operator=drop("--api-key")).proposal == []


TOOLS = "--enable-auto-tool-choice --tool-call-parser hermes"


def test_a_loss_is_named_and_needs_its_own_permission(model):
    without = EditArgs(remove=["--enable-auto-tool-choice", "--tool-call-parser"])
    (step,) = adopt(model, TOOLS, changes=[without]).proposal
    assert (step.fix.safety, step.needs) == ("tradeoff", {"loss"})
    assert "tool calls" in step.fix.loses


def test_the_repair_that_keeps_the_service_is_preferred(model):
    planner = adopt(model, TOOLS)
    lossy = edit_args("Drop it", remove=["--enable-auto-tool-choice", "--tool-call-parser"])
    other = edit_args("Another parser", add=["--tool-call-parser", "mistral"])
    fields = {"family": "arguments", "confidence": "likely", "cause": "It failed"}
    assert planner.adopt(Finding(code="ours", fixes=[lossy, other], **fields))
    assert [(step.fix.summary, step.needs) for step in planner.proposal] == [
        ("Another parser", set())
    ]


def test_a_missing_model_is_not_replaced_by_just_any_other(model, tmp_path_factory):
    elsewhere = tiny(tmp_path_factory.mktemp("elsewhere") / "other")
    (model.path / "model.safetensors").unlink()
    planner = adopt(model, changes=[SetModel(path=str(elsewhere.path))])
    assert planner.proposal == [] and "another model" in planner.refusals[0]
