"""Operators that rename, drop or regroup tensors. None of them changes a value."""

from load_doctor.knowledge.operators import operator
from load_doctor.knowledge.operators.files import edit_files
from load_doctor.tools.domain.change import EditTensors
from load_doctor.tools.domain.findings import Fix, Safety
from load_doctor.tools.facts import Facts

FUSED_EXPERTS = ".mlp.experts.gate_up_proj"


@operator
def rename_tensors(facts: Facts, names: dict[str, str]) -> list[Fix]:
    """Rename tensors: each stored name to its new one."""
    summary = "Rename it" if len(names) == 1 else "Rename them; no value changes"
    return [edit_files(summary, [EditTensors(rename=names)])]


def leave_out(names: list[str], summary: str, safety: Safety = "safe") -> Fix:
    return edit_files(summary, [EditTensors(drop=names)], safety)


@operator
def drop_tensors(facts: Facts, names: list[str]) -> list[Fix]:
    """Drop tensors that inference never reads, such as optimizer state or a value head."""
    return [leave_out(names, "Leave them out")]


@operator
def split_experts(facts: Facts) -> list[Fix]:
    """Cut the fused experts that Transformers 5 saves into one tensor for each expert."""
    fused = (name for name in facts.checkpoint.tensors if name.endswith(FUSED_EXPERTS))
    layers = [_cuts(facts, name.removesuffix(".gate_up_proj")) for name in fused]
    if layers and all(layers) and facts.checkpoint.format == "safetensors":
        change = EditTensors(
            split={whole: parts for cuts in layers for whole, parts in cuts.items()}
        )
        return [edit_files("Cut them into a tensor for each expert; no value changes", [change])]
    summary = "Save it again with save_pretrained, which writes a tensor for each expert"
    return [edit_files(summary, [], "manual")]


def _cuts(facts: Facts, stem: str) -> dict[str, dict[str, list[int]]]:
    """Nothing unless both tensors are plain floats, with each expert's rows together."""
    wide, narrow = (facts.checkpoint.tensors.get(f"{stem}.{p}_proj") for p in ("gate_up", "down"))
    if not wide or not narrow or len(narrow.shape) != 3 or wide.dtype not in ("BF16", "F16", "F32"):
        return {}
    count, hidden, width = narrow.shape
    if wide.shape != (count, 2 * width, hidden) or hidden != facts.shape.hidden or not width:
        return {}
    return {
        f"{stem}.{'_'.join(parts)}_proj": {
            f"{stem}.{number}.{part}_proj.weight": shape
            for number in range(count)
            for part in parts
        }
        for parts, shape in ((("gate", "up"), [width, hidden]), (("down",), [hidden, width]))
    }
