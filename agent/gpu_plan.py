"""The layouts in which a model fits some GPUs: the answer of `doctor plan`."""

from dataclasses import asdict, replace

from pydantic import BaseModel, ConfigDict, Field

from load_doctor.agent.result import EngineId
from load_doctor.knowledge.rules.config import precision
from load_doctor.knowledge.sizing.launch import Launch
from load_doctor.knowledge.sizing.memory import Memory
from load_doctor.knowledge.sizing.solver import fewest_gpus, plans
from load_doctor.tools.domain.command import Command
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.domain.findings import Finding
from load_doctor.tools.engines.catalog import all_engines
from load_doctor.tools.engines.versions import release
from load_doctor.tools.facts import Facts
from load_doctor.tools.host.gpu_models import describe_machine
from load_doctor.tools.inspector import Inspector


class Option(BaseModel, frozen=True):
    name: str
    tp: int
    pp: int
    dp: int
    ep: int
    nodes: int
    servers: int
    """Copies of the command that the GPUs have room for."""
    gpus: int
    weights_bytes: int
    """On the fullest GPU, as is the cache."""
    cache_bytes: int
    context: int
    command: list[str]


class Layouts(BaseModel):
    model_config = ConfigDict(serialize_by_alias=True, populate_by_name=True)

    schema_version: int = Field(default=1, alias="schema")
    model: str
    engine: EngineId
    gpus: list[str]
    weights_bytes: int
    context_limit: int | None
    layouts: list[Option]
    """Best first."""
    findings: list[Finding]
    """Faults that no layout avoids."""
    notes: list[str]


def plan(model: str, gpus: str | None, engine: str, engine_version: str | None) -> Layouts:
    facts = _inspect(model, gpus, engine, engine_version)
    launch = Launch.of(facts)
    if launch is None or not launch.model.is_sized:
        raise DoctorError(f"the config.json of {model} does not state its layers, width and heads")
    if not launch.gpus or not Memory(launch).is_known:
        raise DoctorError("no GPU of a known size is here; describe some, as in --gpus 8xH100")
    # The plan is for the GPUs themselves, whatever runs on them at this moment.
    launch = replace(launch, gpus=tuple(replace(gpu, free=gpu.total) for gpu in launch.gpus))
    findings = list(precision.check(facts))
    fitting = [] if any(finding.blocks_launch for finding in findings) else plans(launch)
    return Layouts(
        model=model,
        engine=EngineId(name=engine, version=facts.version),
        gpus=[gpu.name for gpu in launch.gpus],
        weights_bytes=int(launch.weigh().total),
        context_limit=launch.context or None,
        layouts=[_option(launch, found) for found in fitting],
        findings=findings,
        notes=_notes(launch, fitting, findings),
    )


def _inspect(model: str, gpus: str | None, engine: str, version: str | None) -> Facts:
    launchers = {e.name: e.syntax.launcher for e in all_engines() if not e.loader.uses_ggml}
    if engine not in launchers:
        raise DoctorError(f"--engine takes {' or '.join(launchers)}, not `{engine}`")
    if version is not None and release(version) is None:
        raise DoctorError(f"--engine-version takes a release such as 0.10.2, not `{version}`")
    described = describe_machine(gpus) if gpus is not None else None
    command = Command(argv=[*launchers[engine], model])
    facts = Inspector(command, "headers", described, version).facts()
    source, config = facts.checkpoint.source, facts.checkpoint.document("config.json")
    if source.problem or config.damage or not config.data:
        damage = config.damage
        why = f"its config.json {damage.detail}" if damage else "it has no config.json"
        why = (source.detail or "there is no such folder") if source.problem else why
        raise DoctorError(f"cannot plan for {model}: {why}")
    return facts


def _option(base: Launch, found: Memory) -> Option:
    layout, call = found.launch.layout, base.facts.call
    servers = len(base.gpus) // layout.ranks
    return Option(
        **asdict(layout) | {"ep": layout.ep or 1},
        name=str(layout),
        servers=servers,
        gpus=servers * layout.ranks,
        weights_bytes=int(found.weights),
        cache_bytes=int(found.cache),
        context=found.launch.context,
        command=call.edited(found.launch.changes_from(base)).command.argv,
    )


def _notes(launch: Launch, fitting: list[Memory], findings: list[Finding]) -> list[str]:
    notes = []
    if not fitting and not findings:
        enough = f" It fits on {count} such GPUs." if (count := fewest_gpus(launch)) else ""
        notes.append(f"No layout both divides the model and leaves room for a KV cache.{enough}")
    if fitting and fitting[0].launch.layout.nodes > 1:
        notes.append("Run the command on every node, with its rank and the first node's address.")
    if not launch.weigh().measured:
        notes.append("The size of the weights is worked out from config.json.")
    if not launch.model.is_standard:
        notes.append(f"The sizes are rough: {launch.model.type} is taken for a usual decoder.")
    return notes
