import json

import numpy as np
import pytest

from load_doctor.evals.models.editable import Copy, Stored
from load_doctor.knowledge.models.lora import loras
from load_doctor.knowledge.policy import Refusal
from load_doctor.knowledge.policy.judge import judge
from load_doctor.tools.checkpoint.edits.shards import tensors_in
from load_doctor.tools.domain.change import EditCompanion, HideFile, PlainAdapter, Recipe
from load_doctor.tools.domain.findings import Fix
from tests.support.services import Launch

FLAGS = {"vllm": "--enable-lora --lora-modules a=./tuned", "sglang": "--lora-paths a=./tuned"}
PEFT = "base_model.model.model.layers.{}.self_attn.q_proj.lora_{}.weight"
SETTINGS = {"peft_type": "LORA", "r": 4, "lora_alpha": 8, "target_modules": ["q_proj"]}


def write(folder, names=PEFT, ranks=(4, 4), settings=SETTINGS, more=(), mlx=False):
    """Returns B times A for each layer."""
    folder.mkdir(parents=True)
    rng, tensors, products = np.random.default_rng(0), dict(more), []
    for layer, rank in enumerate(ranks):
        down, up = rng.random((rank, 128), np.float32), rng.random((128, rank), np.float32)
        products.append(up @ down)
        for factor, values in zip("ab" if mlx else "AB", (down, up), strict=True):
            values = values.T if mlx else values
            tensors[names.format(layer, factor)] = Stored("F32", values.shape, values.tobytes())
    Copy(folder).save(tensors)
    name = "adapters.safetensors" if mlx else "adapter_model.safetensors"
    (folder / "model.safetensors").rename(folder / name)
    if settings:
        (folder / "adapter_config.json").write_text(json.dumps(settings))
    return products


def updates(facts):
    """What an engine that knows only r and lora_alpha adds to each layer."""
    (lora,) = loras(facts)
    tensors = tensors_in(lora.file, lora.stored.files[lora.file], lora.weights)
    assert set(tensors) == {PEFT.format(layer, factor) for layer in (0, 1) for factor in "AB"}
    scale = lora.settings["lora_alpha"] / lora.settings["r"]
    return [
        scale
        * tensors[PEFT.format(layer, "B")].floats()
        @ tensors[PEFT.format(layer, "A")].floats()
        for layer in (0, 1)
    ]


@pytest.mark.parametrize(
    ("engine", "adapter", "scales"),
    [
        ("vllm", {"names": PEFT.replace(".weight", ".default.weight")}, (2, 2)),
        ("vllm", {"names": f"_orig_mod.{PEFT}"}, (2, 2)),
        ("vllm", {"names": PEFT.replace("model.layers", "language_model.layers")}, (2, 2)),
        ("vllm", {"names": PEFT.replace(".self", "._checkpoint_wrapped_module.self")}, (2, 2)),
        ("vllm", {"settings": {"lora_alpha": 8}}, (2, 2)),
        ("vllm", {"settings": SETTINGS | {"r": 2}}, (2, 2)),
        (
            "vllm",
            {
                "names": "model.layers.{}.self_attn.q_proj.lora_{}",
                "settings": {"lora_parameters": {"rank": 4, "scale": 20.0}},
                "mlx": True,
            },
            (20, 20),
        ),
        ("sglang", {"settings": SETTINGS | {"use_rslora": True}}, (4, 4)),
        ("sglang", {"settings": SETTINGS | {"target_modules": ".*q_proj"}}, (2, 2)),
        (
            "sglang",
            {
                "ranks": (4, 16),
                "settings": SETTINGS | {"rank_pattern": {"1.self_attn.q_proj": 16}},
            },
            (2, 0.5),
        ),
        ("sglang", {"settings": SETTINGS | {"alpha_pattern": {"0.self_attn.q_proj": 2}}}, (0.5, 2)),
    ],
)
def test_the_rewritten_adapter_has_the_trained_effect(folder, engine, adapter, scales):
    products = write(folder / "tuned", **adapter)
    launch = Launch(folder, FLAGS[engine], engine)
    assert launch.findings[0].fixes[0].safety == "safe"
    for found, product, scale in zip(updates(launch.after_fix()), products, scales, strict=True):
        np.testing.assert_allclose(found, product * scale, rtol=1e-5)


def test_the_settings_come_from_the_same_training_run(folder):
    products = write(folder / "run/checkpoint-5", settings=None)
    flags = "--enable-lora --lora-modules a=./run/checkpoint-5"
    assert Launch(folder, flags).findings[0].fixes[0].safety == "manual"
    (folder / "run/adapter_config.json").write_text(json.dumps(SETTINGS))
    np.testing.assert_allclose(updates(Launch(folder, flags).after_fix())[0], products[0] * 2, 1e-5)


@pytest.mark.parametrize("trained", [False, True])
def test_a_saved_module_is_dropped_only_if_it_is_the_models_own(folder, trained):
    own = Launch(folder).facts.checkpoint
    tensor = own.tensors["model.embed_tokens.weight"]
    data = own.files[tensor.file].read(tensor.start, tensor.end - tensor.start)
    data = bytes(4) + data[4:] if trained else data
    more = {"base_model.model.model.embed_tokens.weight": Stored(tensor.dtype, tensor.shape, data)}
    write(folder / "tuned", settings=SETTINGS | {"modules_to_save": ["embed_tokens"]}, more=more)
    (found,) = Launch(folder, FLAGS["vllm"]).findings
    assert found.fixes[0].safety == ("manual" if trained else "safe")


@pytest.mark.parametrize("settings", [{"r": 4}, SETTINGS | {"init_lora_weights": "pissa"}])
def test_no_scale_and_no_base_is_guessed(folder, settings):
    write(folder / "tuned", settings=settings)
    (found,) = Launch(folder, FLAGS["vllm"]).findings
    assert [fix.safety for fix in found.fixes] == ["manual", "tradeoff"]


@pytest.mark.parametrize(
    ("path", "change", "why"),
    [
        ("./tuned", HideFile(file="adapter_model.safetensors"), "would lose its weights"),
        (
            "./tuned",
            PlainAdapter(
                file="adapter_model.safetensors", recipes=[Recipe(read=[PEFT.format(0, "{*}")])]
            ),
            "would lose its weights",
        ),
        ("./model", HideFile(file="config.json"), "no adapter or draft"),
    ],
)
def test_the_policy_keeps_the_adapter_whole(folder, path, change, why):
    write(folder / "tuned")
    launch = Launch(folder, FLAGS["vllm"])
    changes = [EditCompanion(path=path, changes=[change])]
    fix = Fix(kind="checkpoint", safety="safe", summary="", changes=changes)
    with pytest.raises(Refusal, match=why):
        judge(fix, launch.facts, lambda: launch.inspector.facts(changes))
