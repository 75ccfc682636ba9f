"""Each fault is made with NumPy, and one of the fixes must give back the very tensors."""

import re

import numpy as np
import pytest

from load_doctor.knowledge.models.misfit import Misfit
from load_doctor.knowledge.operators.align import alignments
from load_doctor.knowledge.operators.reorder import reorder_tensors
from load_doctor.tools.inspector import Inspector
from tests.support.arrays import arrays, stored, written
from tests.support.patients import Patient, tiny

META = {
    "model.embed_tokens": "tok_embeddings",
    "lm_head": "output",
    "model.": "",
    "input_layernorm": "attention_norm",
    "post_attention_layernorm": "ffn_norm",
    **{f"self_attn.{part}_proj": f"attention.w{part}" for part in "qkvo"},
    **{f"mlp.{p}_proj": f"feed_forward.w{n}" for n, p in enumerate(("gate", "down", "up"), 1)},
}


def renamed(pairs):
    def name_of(name):
        for old, new in pairs.items():
            name = name.replace(old, new, 1)
        return name

    return lambda values: {name_of(name): array for name, array in values.items()}


def changed(pattern, change):
    return lambda values: {n: change(a) if re.search(pattern, n) else a for n, a in values.items()}


def in_pairs(rows):
    return rows.reshape(-1, 2, 16, 128).swapaxes(1, 2).reshape(rows.shape)


def fused(parts, whole, groups=1):
    def fault(values):
        values = dict(values)
        for name in [name for name in values if parts[0] in name]:
            each = [values.pop(name.replace(parts[0], part)) for part in parts]
            joined = np.concatenate([a.reshape(groups, -1, *a.shape[1:]) for a in each], 1)
            values[name.replace(parts[0], whole)] = joined.reshape(-1, *each[0].shape[1:])
        return values

    return fault


def stacked(values):
    values = dict(values)
    for name in [name for name in values if ".experts.0." in name]:
        each = [values.pop(name.replace(".experts.0.", f".experts.{n}.")) for n in range(4)]
        values[name.replace(".experts.0.", ".experts.").removesuffix(".weight")] = np.stack(each)
    return values


def then(*faults):
    def fault(values):
        for step in faults:
            values = step(values)
        return values

    return fault


QKV = ("q_proj", "k_proj", "v_proj")
EXPERTS = then(fused(("w1", "w3"), "gate_up_proj"), renamed({"w2": "down_proj"}), stacked)
FAULTS = {
    "prefix": ("mixtral", renamed({"": "actor.net."})),
    "inner wrapper": ("llama", renamed({".mlp.": ".mlp.inner."})),
    "other stack": (
        "llama",
        renamed({"model.layers": "transformer.blocks", "model.": "transformer."}),
    ),
    "misnamed module": ("llama", renamed({"o_proj": "out_proj", "input_layernorm": "ln_1"})),
    "one layer misnamed": ("llama", renamed({"2.mlp.down_proj": "2.mlp.anything"})),
    "meta": ("llama", then(changed("[qk]_proj", in_pairs), renamed(META))),
    "transposed once": ("llama", changed("1.mlp.down_proj", np.transpose)),
    "transposed everywhere": ("llama", changed("_proj", np.transpose)),
    "one expert transposed": ("mixtral", changed(r"1\.block.*experts.2.w1", np.transpose)),
    "extra axis": ("llama", changed("norm", lambda array: array[None])),
    "fused": ("qwen2", fused(QKV, "W_pack")),
    "fused by head": ("qwen2", fused(QKV, "query_key_value", groups=2)),
    "stacked experts": ("mixtral", EXPERTS),
    "stacked and transposed": (
        "mixtral",
        then(EXPERTS, changed("experts", lambda a: a.swapaxes(1, 2))),
    ),
    "pruned": ("llama", renamed({"layers.3.": "layers.7.", "layers.2.": "layers.5."})),
}
UNUSUAL = {
    "fused and transposed": ("llama", then(fused(QKV, "c_attn"), changed("c_attn", np.transpose))),
    "meta without its permutation": ("llama", renamed(META)),
    "by head under a plain name": ("llama", fused(QKV, "W_pack", groups=2)),
    "up before gate": ("llama", fused(("up_proj", "gate_proj"), "fc1")),
    "squares left alone": ("llama", changed("(mlp.*|[kv])_proj", np.transpose)),
    "names that say nothing": ("llama", renamed({"gate_proj": "b", "up_proj": "a"})),
}


def repairs(model, wanted):
    """The checkpoints that Align offers, for a model that needs exactly the tensors `wanted`."""
    facts = Inspector(Patient(model).command).facts()

    def misfit(changes):
        held = facts.checkpoint.after(changes).tensors
        missing = {name: a.shape for name, a in wanted.items() if name not in held}
        odd = {n: a.shape for n, a in wanted.items() if n in held and held[n].shape != a.shape}
        return Misfit(held, missing, odd, [name for name in held if name not in wanted])

    return outcomes(model, alignments(facts, misfit))


def outcomes(model, fixes):
    folders = (model.path.parent / f"overlay{number}" for number in range(len(fixes)))
    return [
        written(model.path, f.changes, at).tensors() for f, at in zip(fixes, folders, strict=True)
    ]


@pytest.mark.parametrize("name", FAULTS)
def test_the_first_fix_gives_the_original_tensors(tmp_path, hub, name):
    kind, fault = FAULTS[name]
    model = tiny(tmp_path / "model", kind)
    healthy = arrays(model)
    model.save(stored(fault(healthy)), 3)
    assert repairs(model, healthy)[0] == stored(healthy)


@pytest.mark.parametrize(
    "name", ["fused", "fused by head", "stacked experts", "transposed everywhere"]
)
def test_the_opposite_direction(tmp_path, hub, name):
    kind, fault = FAULTS[name]
    model = tiny(tmp_path / "model", kind)
    wanted = fault(arrays(model))
    model.reshard(5)
    assert repairs(model, wanted)[0] == stored(wanted)


@pytest.mark.parametrize("name", UNUSUAL)
def test_an_unusual_order_is_among_the_fixes(tmp_path, hub, name):
    kind, fault = UNUSUAL[name]
    model = tiny(tmp_path / "model", kind)
    healthy = arrays(model)
    model.save(stored(fault(healthy)))
    offered = repairs(model, healthy)
    assert len(offered) > 1 and offered.count(stored(healthy)) == 1


@pytest.mark.parametrize(
    "fault",
    [
        renamed({"model.layers.1.self_attn.v_proj": "mtp.layers.1.self_attn.v_proj"}),
        renamed({"model.layers.1.self_attn.v_proj": "model.layers.4.self_attn.v_proj"}),
        renamed({"lm_head": "ema.lm_head"}),
        renamed({"model.norm": "v_head.summary"}),
        renamed({"1.self_attn.v_proj": "1.self_attn.wk"}),
        lambda values: renamed({"": "one."})(values) | renamed({"": "two."})(values),
    ],
    ids=["draft", "other layer", "average", "value head", "other role", "two copies"],
)
def test_another_tensor_never_stands_in_for_a_lost_one(model, fault):
    healthy = arrays(model)
    model.save(stored(fault(healthy)))
    assert repairs(model, healthy) == []


@pytest.mark.parametrize("name", ["meta", "transposed everywhere", "fused by head", "pruned"])
def test_a_plain_check_aligns_the_well_known_types(tmp_path, hub, name):
    kind, fault = FAULTS[name]
    model = tiny(tmp_path / "model", kind)
    healthy = arrays(model)
    model.save(stored(fault(healthy)), 2)
    (found,) = Patient(model).check().findings
    assert found.code == "tensors-misaligned"
    assert outcomes(model, found.fixes[:1]) == [stored(healthy)]


def test_a_change_does_not_grow_with_the_layers(tmp_path, hub):
    model = tiny(tmp_path / "model", "mixtral", layers=12)
    model.save(stored(renamed({"": "policy."})(arrays(model))))
    ((change,),) = (found.fixes[0].changes for found in Patient(model).check().findings)
    assert [(recipe.read, recipe.write) for recipe in change.recipes] == [(["policy.{*}"], ["{*}"])]


@pytest.mark.parametrize(
    ("whole", "fault"),
    [
        (dict, changed("[qk]_proj", in_pairs)),
        (fused(QKV, "qkv_proj"), fused(QKV, "qkv_proj", groups=2)),
        (
            fused(("gate_proj", "up_proj"), "gate_up_proj"),
            fused(("up_proj", "gate_proj"), "gate_up_proj"),
        ),
    ],
    ids=["rotary", "by head", "gate"],
)
def test_an_order_that_no_shape_shows_can_be_undone(model, whole, fault):
    healthy = arrays(model)
    model.save(stored(fault(healthy)))
    fixes = reorder_tensors(Inspector(Patient(model).command).facts())
    assert stored(whole(healthy)) in outcomes(model, fixes)
