"""Parallel sizes that do not divide the model or do not fit the devices."""

from collections.abc import Iterator
from dataclasses import replace

from load_doctor.knowledge.operators.layout import expose_gpus, lay_out_again
from load_doctor.knowledge.operators.packages import install_packages
from load_doctor.knowledge.rules import Stage
from load_doctor.knowledge.rules.verdict import advice, verdict
from load_doctor.knowledge.sizing.cpu_binding import binding_problem, bound_to
from load_doctor.knowledge.sizing.divisibility import DENSE, Violation
from load_doctor.knowledge.sizing.launch import Launch
from load_doctor.knowledge.sizing.solver import MOST_TP, devices, valid
from load_doctor.tools import units
from load_doctor.tools.domain.findings import Family, Finding, Fix
from load_doctor.tools.engines.syntax import Setting
from load_doctor.tools.engines.versions import since
from load_doctor.tools.facts import Facts

STAGE = Stage.LAYOUT
CODES = {
    "heads-not-divisible": "The tensor-parallel size does not divide the attention heads.",
    "kv-heads-not-divisible": "The KV heads can be neither split nor replicated over the ranks.",
    "zero-kv-heads": "More ranks than KV heads, on a release that does not replicate them.",
    "width-not-divisible": "The ranks do not divide a dense or expert width.",
    "vocab-not-divisible": "The ranks do not divide the padded vocabulary.",
    "block-not-divisible": "A rank's share of a matrix is not whole FP8 blocks.",
    "group-not-divisible": "A rank's share of a matrix is not whole quantization groups.",
    "quantization-not-splittable": "The quantization allows no tensor parallelism.",
    "experts-not-divisible": "The experts cannot be dealt out to the ranks.",
    "groups-not-divisible": "The attention or expert groups do not divide the ranks.",
    "no-experts": "Expert parallelism is on for a dense model.",
    "pipeline-unsupported": "The engine cannot run the architecture as a pipeline.",
    "pipeline-without-warm-up": "A pipeline on a CPU skips its warm-up and dies on a request.",
    "more-stages-than-layers": "Some pipeline stages would have no layer.",
    "too-few-gpus": "The layout has more ranks than there are GPUs.",
    "too-few-numa-nodes": "Ranks on a CPU have no cores to be bound to.",
}
_SIZES: tuple[Setting, ...] = ("tp", "pp", "dp", "ep", "nodes")


def check(facts: Facts) -> Iterator[Finding]:
    launch = Launch.of(facts)
    if launch is None:
        return
    faults = [*launch.violations(), *_placement(launch)]
    if not faults:
        return
    fixes = lay_out_again(facts)
    asked = " ".join(filter(None, map(facts.call.shown, _SIZES)))
    no_layout = (
        f"No layout divides this checkpoint for {facts.engine.title}: use another quantization"
    )
    for fault in faults:
        of_model = not fault.evidence.startswith(("machine:", "command:"))
        evidence = [f"config.json: {fault.evidence}" if of_model else fault.evidence]
        evidence += [f"command: {asked}"] if asked else []
        evidence += _valid_sizes(launch) if of_model else []
        split = launch.layout.ranks > 1 or launch.layout.ep
        ways = [*fixes, *_other_ways(launch, fault)] or [advice("other-model", no_layout)]
        family: Family = "parallelism" if split else "quantization"
        yield verdict(fault.code, family, fault.cause, evidence, ways, certain=fault.certain)


def _placement(launch: Launch) -> Iterator[Violation]:
    facts, ranks, reach = launch.facts, launch.layout.ranks, devices(launch)
    if reach and ranks > reach:
        gpus = facts.machine.gpus
        hidden = gpus.installed - len(gpus.visible)
        seen = f"{len(gpus.visible)} x {gpus.visible[0].name}"
        seen += f", and {hidden} more hidden by {gpus.chosen_by}" if hidden > 0 else ""
        # Older releases fall back to Ray when there are too few local GPUs.
        certain = launch.traits.current or "RAY_ADDRESS" not in facts.call.command.environ()
        certain = certain and not gpus.unreadable
        cause = f"the layout needs {ranks} GPUs, and the engine can see {reach}"
        yield Violation("too-few-gpus", cause, f"machine: {seen}", certain)
    if unbound := binding_problem(launch):
        seen = f"machine: {launch.traits.bind_variable} is {bound_to(launch) or 'not set'}"
        alone = launch.layout.dp == 1 or not launch.traits.experts_span_replicas
        yield Violation("too-few-numa-nodes", unbound, seen, launch.traits.current and alone)
    skips_warm_up = launch.on_cpu and launch.cache_bytes and facts.call.is_on("eager")
    if launch.layout.pp > 1 and skips_warm_up and launch.traits.current:
        cause = (
            "on a CPU, an eager launch with a fixed cache skips the warm-up that prepares the "
            "later pipeline stages, so the first request kills the engine"
        )
        certain = not since(facts.version, "0.33.1") and not facts.environment.version("triton-cpu")
        yield Violation(
            "pipeline-without-warm-up", cause, f"command: {facts.call.shown('eager')}", certain
        )


def _valid_sizes(launch: Launch) -> list[str]:
    most = min(launch.model.shape.heads, MOST_TP)
    plain = replace(launch, layout=replace(launch.layout, attention_dp=1))
    options = (option.layout for option in valid(plain, most, range(1, 2)))
    sizes = sorted({layout.tp for layout in options if not layout.ep})
    return [f"valid: tensor-parallel sizes {units.some(sizes, 12)}"] if sizes else []


def _other_ways(launch: Launch, fault: Violation) -> Iterator[Fix]:
    facts = launch.facts
    if fault.code == "zero-kv-heads":
        (upgrade,) = install_packages(facts, ["vllm>=0.2.2"])
        summary = "Upgrade to vLLM 0.2.2 or later, which replicates KV heads"
        changes = upgrade.changes if facts.machine.here else []
        yield upgrade.model_copy(update={"summary": summary, "changes": changes})
    elif fault.code == "too-few-gpus":
        yield from expose_gpus(facts, launch.local_ranks)
    elif (
        (remedy := launch.traits.dense_layers_advice)
        and launch.model.shape.experts
        and DENSE in fault.cause
    ):
        yield advice("args", remedy)
