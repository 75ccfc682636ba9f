"""Operators on the parallel layout of a launch."""

from collections.abc import Iterator

from load_doctor.knowledge.operators import operator
from load_doctor.knowledge.operators.options import edit_variables
from load_doctor.knowledge.sizing.cpu_binding import rebinding
from load_doctor.knowledge.sizing.launch import Launch
from load_doctor.knowledge.sizing.memory import Memory
from load_doctor.knowledge.sizing.solver import nearest
from load_doctor.tools import units
from load_doctor.tools.domain.change import EditArgs, EditLaunch, SetEnv
from load_doctor.tools.domain.findings import Fix, Keep
from load_doctor.tools.facts import Facts


@operator
def lay_out_again(facts: Facts) -> list[Fix]:
    """Choose the nearest parallel sizes that divide the model and fit the devices."""
    if (launch := Launch.of(facts)) is None:
        return []
    options = [option for option in nearest(launch) if option != launch or rebinding(option)]
    flat = [option for option in options if option.layout.pp == 1]
    same_ranks = [option for option in options if option.layout.ranks == launch.layout.ranks]
    chosen: list[Launch] = []
    for kind in (options, flat, same_ranks):
        roomy = (o for o in kind if not (memory := Memory(o)).is_known or memory.holds_weights)
        best = next(roomy, kind[0] if kind and not chosen else None)
        if best and best not in chosen:
            chosen.append(best)
    return [as_fix(launch, option) for option in chosen]


@operator
def expose_gpus(facts: Facts, count: int) -> list[Fix]:
    """Let the engine see at least so many GPUs, where a container or a variable hides some."""
    name = facts.machine.gpus.chosen_by
    summary = f"Unset {name}: the hidden GPUs may be meant for other work"
    fix = edit_variables(summary, {name: None}, "tradeoff", keep="gpus")
    if name.startswith("--"):
        change = EditArgs(remove=[name])
        summary = summary.replace("Unset", "Drop")
        fix = fix.model_copy(update={"kind": "args", "summary": summary, "changes": [change]})
    elif facts.form and (site := facts.form.site):
        summary = f"Give the {site.kind} {count} GPUs, if its machine has them"
        more = EditLaunch(gpus=count)
        if facts.form.pools_gpus and site.gpus:
            more = EditLaunch(machines=-(-count // site.gpus))
            summary = f"Spread the model over {more.machines} machines of {site.gpus} GPUs"
        update = {"kind": "hardware", "summary": summary, "changes": [more]}
        return [fix.model_copy(update=update)]
    return [fix] if facts.machine.gpus.installed >= count else []


def as_fix(old: Launch, new: Launch) -> Fix:
    binding = rebinding(new) or []
    changes = [*new.changes_from(old), *binding]
    steps = list(_steps(old, new))
    if any(change.value for change in binding):
        steps.append((f"set {binding[0].name}={binding[0].value}", "ranks share a NUMA node", None))
    action = " and ".join(step for step, _, _ in steps)
    costs = "; ".join(cost for _, cost, _ in steps)
    return Fix(
        kind="env" if all(isinstance(change, SetEnv) for change in changes) else "args",
        safety="tradeoff",
        summary=f"{action[:1].upper()}{action[1:]}: {costs}",
        changes=changes,
        gives_up=next((kept for _, _, kept in steps if kept), None),
    )


def _steps(old: Launch, new: Launch) -> Iterator[tuple[str, str, Keep | None]]:
    """Each changed setting: the action, its cost, and the --keep value that forbids it."""
    if new.context != old.context:
        yield f"limit the context to {new.context} tokens", "longer requests are refused", "context"
    if new.layout != old.layout:
        same = new.layout.ranks == old.layout.ranks
        yield f"use {new.layout.spelled()}", _layout_cost(old, new), None if same else "gpus"
    if new.gpus != old.gpus:
        indices = units.some((gpu.index for gpu in new.gpus), 8)
        yield f"run on GPU {indices}", "it is idle now, and may be meant for other work", "gpus"
    if new.cache_bytes != old.cache_bytes:
        grows = old.cache_bytes is not None and (new.cache_bytes or 0) > old.cache_bytes
        cost = "the engine takes more memory" if grows else "fewer requests run at once"
        yield f"give the KV cache {units.size(new.cache_bytes or 0)}", cost, None
    if new.fraction != old.fraction:
        grows = Memory(new).share > Memory(old).share
        cost = "less is left for peaks" if grows else "fewer requests run at once"
        yield f"set the memory fraction to {new.fraction}", cost, None
    if new.sequences != old.sequences:
        yield f"run at most {new.sequences} requests at once", "further ones wait", None
    if new.cache_dtype != old.cache_dtype:
        yield "keep the KV cache in FP8", "answers may differ slightly", "dtype"


def _layout_cost(old: Launch, new: Launch) -> str:
    was, now, noun = old.layout, new.layout, "rank" if old.on_cpu else "GPU"
    costs = []
    if now.ranks != was.ranks:
        costs.append(f"it runs on {units.counted(now.ranks, noun)}, not {was.ranks}")
    if now.ranks * 2 <= was.ranks <= len(old.gpus) * was.nodes:
        costs.append("the others can run replicas")
    if now.pp > was.pp:
        costs.append("the stages share the weights, with less speed-up per request")
    if bool(now.ep) != bool(was.ep) and new.model.shape.experts:
        costs.append("experts stay whole, so load may be uneven" if now.ep else "experts are split")
    if was.nodes > 1:
        costs.append("every node needs the same change")
    return "; ".join(costs) or "the same devices are used"
