"""Plans for the engines that split a model over ranks: vLLM and SGLang."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from functools import cached_property

from load_doctor.agent.gpu_plan.answer import Alternative, Layouts, Option, Wanted
from load_doctor.agent.result import EngineId
from load_doctor.knowledge.rules.config import precision
from load_doctor.knowledge.sizing import workload
from load_doctor.knowledge.sizing.launch import Launch
from load_doctor.knowledge.sizing.memory import Memory
from load_doctor.knowledge.sizing.workload import Workload, fewest_gpus, plans
from load_doctor.tools.domain.command import Command
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.domain.findings import Finding
from load_doctor.tools.engines.base import Engine
from load_doctor.tools.host.gpu_models import describe_machine
from load_doctor.tools.host.machine import Machine, read_machine
from load_doctor.tools.inspector import Inspector
from load_doctor.tools.units import counted

COMMON_GPUS = ("L4", "RTX4090", "L40S", "A100", "H100", "H200", "B200", "MI300X")
_CACHE_DTYPES = ("auto", "bfloat16", "fp8", "fp8_e4m3", "fp8_e5m2")
_WHILE_LOADING = ("fp8", "bitsandbytes")
"""The methods that quantize plain weights. Any other needs a checkpoint made with it."""


@dataclass(frozen=True)
class Question:
    inspector: Inspector
    wanted: Wanted

    def varied(self, gpus: str | None = None, **changed: object) -> "Question":
        described = describe_machine(gpus) if gpus else self.inspector.described
        wanted = replace(self.wanted, **changed)  # type: ignore[arg-type]
        return Question(replace(self.inspector, described=described), wanted)

    @cached_property
    def launch(self) -> Launch:
        wanted, call = self.wanted, self.inspector.original
        traits = self.inspector.facts().traits
        short = wanted.kv_cache_dtype == "fp8"
        dtype = traits.memory.fp8_cache if traits and short else wanted.kv_cache_dtype
        edit = call.setting(kv_dtype=dtype, quantization=wanted.quantization)
        facts = self.inspector.facts([edit])
        source, config = facts.checkpoint.source, facts.checkpoint.document("config.json")
        if source.problem or config.damage or not config.data:
            damage = config.damage
            why = f"its config.json {damage.detail}" if damage else "it has no config.json"
            why = (source.detail or "there is no such folder") if source.problem else why
            raise DoctorError(f"cannot plan for {source.reference}: {why}")
        launch = Launch.of(facts)
        if launch is None or not launch.model.is_sized:
            lacking = "does not state its layers, width and heads"
            raise DoctorError(f"the config.json of {source.reference} {lacking}")
        return launch

    @property
    def workload(self) -> Workload:
        return Workload(self.wanted.context, self.wanted.concurrency)

    @cached_property
    def findings(self) -> list[Finding]:
        """A method that needs another checkpoint is judged as that checkpoint would be."""
        hypothetical = self.wanted.quantization not in (None, *_WHILE_LOADING)
        found = precision.check(self.launch.facts)
        return [f for f in found if not hypothetical or f.code == "gpu-too-old"]

    @property
    def is_possible(self) -> bool:
        within = self.wanted.context <= (self.launch.context or self.wanted.context)
        return within and not any(finding.blocks_launch for finding in self.findings)

    def layouts(self) -> list[Option]:
        return self._options(plans(self.launch, self.workload) if self.is_possible else [])

    def smallest(self) -> list[Option]:
        """The best layout on the fewest GPUs of this model."""
        return self._options(fewest_gpus(self.launch, self.workload)[:1] * self.is_possible)

    def _options(self, found: list[Memory]) -> list[Option]:
        return [_option(self.launch, plan, self.wanted) for plan in found]


def plan_ranks(
    engine: Engine, model: str, described: Machine | None, version: str | None, wanted: Wanted
) -> Layouts:
    if wanted.kv_cache_dtype not in (None, *_CACHE_DTYPES):
        choices = ", ".join(_CACHE_DTYPES)
        raise DoctorError(f"--kv-cache-dtype takes {choices}, not `{wanted.kv_cache_dtype}`")
    command = Command(argv=[*engine.syntax.launcher, model])
    machine = described or _idle(read_machine(command.environ()))
    has_gpus = bool(machine.gpus.visible) and all(gpu.total for gpu in machine.gpus.visible)
    asked = Question(Inspector(command, "headers", machine, version), wanted)
    asked = asked if has_gpus else asked.varied("H100")
    launch = _with_known_method(asked)
    if has_gpus:
        layouts = asked.layouts()
    else:
        layouts = [option for gpu in COMMON_GPUS for option in asked.varied(gpu).smallest()]
        layouts.sort(key=lambda option: (-(option.context - 1).bit_length(), option.gpus))
        most = max(workload.NODE, 2 * layouts[0].gpus) if layouts else 0
        layouts = [option for option in layouts if option.gpus <= most]
    alternatives = [] if layouts or asked.findings else list(_alternatives(asked))
    return Layouts(
        model=model,
        engine=EngineId(name=engine.name, version=launch.facts.version),
        gpus=[gpu.name for gpu in launch.gpus] if has_gpus else [],
        weights_bytes=int(launch.weigh().total),
        context_limit=launch.context or None,
        layouts=layouts,
        alternatives=alternatives,
        findings=asked.findings,
        notes=list(_notes(asked, layouts, alternatives, has_gpus)),
    )


def _idle(machine: Machine) -> Machine:
    """The plan is for the GPUs themselves, whatever runs on them at this moment."""
    visible = tuple(replace(gpu, free=gpu.total, holders=()) for gpu in machine.gpus.visible)
    return replace(machine, gpus=replace(machine.gpus, visible=visible), here=False)


def _with_known_method(asked: Question) -> Launch:
    launch, method = asked.launch, asked.wanted.quantization
    own, known = launch.model.quantization, (*_WHILE_LOADING, "awq", "gptq")
    if method and own and own.method != method:
        raise DoctorError(f"the checkpoint is already quantized with {own.method}, not {method}")
    if method and not own and method not in known:
        raise DoctorError(f"--quantization takes {', '.join(known)}, not `{method}`")
    return launch


def _option(base: Launch, plan: Memory, wanted: Wanted) -> Option:
    launch, layout, servers = plan.launch, plan.launch.layout, workload.servers(plan.launch)
    # A context that was asked for is always written, since the default may differ by release.
    start = replace(base, context=0 if wanted.context else base.context, gpus=launch.gpus)
    names = Counter(gpu.name for gpu in launch.gpus)
    return Option(
        **asdict(layout) | {"ep": layout.ep or 1},
        name=str(layout),
        servers=servers,
        gpus=servers * layout.ranks,
        hardware="+".join(f"{count}x{name}" for name, count in names.items()),
        weights_bytes=int(max(stage.weights for stage in plan.stages)),
        cache_bytes=int(plan.cache),
        context=launch.context,
        concurrency=workload.concurrency(plan),
        command=base.facts.call.edited(launch.changes_from(start)).command.argv,
    )


def _alternatives(asked: Question) -> Iterator[Alternative]:
    """Each changes one thing about the question."""
    launch, wanted = asked.launch, asked.wanted
    for more in asked.smallest():
        yield Alternative(summary=f"It fits on {more.gpus} such GPUs", layout=more)
    if all(gpu.has_fp8 for gpu in launch.gpus):
        if not wanted.kv_cache_dtype and not launch.model.latent:
            for option in asked.varied(kv_cache_dtype="fp8").layouts()[:1]:
                yield Alternative(summary="It fits with an FP8 KV cache", layout=option)
        if not wanted.quantization and not launch.model.quantization:
            for option in asked.varied(quantization="fp8").layouts()[:1]:
                yield Alternative(summary="It fits with FP8 weights", layout=option)
    if wanted.concurrency > 1 and wanted.context and (one := asked.varied(concurrency=1).layouts()):
        most = max(one, key=lambda option: option.concurrency)
        fewer = f"It holds {counted(most.concurrency, 'request')} of {most.context:,} tokens"
        yield Alternative(summary=fewer, layout=most)
    if wanted.context and (shorter := asked.varied(context=0).layouts()):
        best = max(shorter, key=lambda option: option.context)
        summary = f"It holds {counted(wanted.concurrency, 'request')} of {best.context:,} tokens"
        yield Alternative(summary=summary, layout=best)


def _notes(
    asked: Question, layouts: list[Option], alternatives: list[Alternative], has_gpus: bool
) -> Iterator[str]:
    launch, wanted = asked.launch, asked.wanted
    if not layouts and not asked.findings:
        length = f" of {wanted.context:,} tokens" if wanted.context else ""
        requests = counted(wanted.concurrency, "request")
        lacks = f"No layout both divides the model and holds {requests}"
        beyond = f"The model's context ends at {launch.context:,} tokens."
        would = "".join(f" {alternative.summary}." for alternative in alternatives[:1])
        yield (f"{lacks}{length}." if asked.is_possible else beyond) + would
    if layouts and not has_gpus:
        yield "No GPU was given or found, so this is the fewest of each common GPU that will do."
    if any(option.nodes > 1 for option in layouts[: 1 if has_gpus else None]):
        yield "Run a command with --nnodes on every node, with its rank and the first's address."
    if wanted.quantization not in (None, *_WHILE_LOADING) and not launch.model.quantization:
        yield f"The command needs a checkpoint that was quantized with {wanted.quantization}."
    if not launch.weigh().measured:
        yield "The size of the weights is worked out from config.json."
    if not (launch.model.is_standard or launch.model.structure.confirmed):
        yield f"The sizes may be rough: what a {launch.model.type} layer holds is guessed."
