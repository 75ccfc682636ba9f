"""`doctor plan`: on what, and with which command, a model serves a workload."""

from load_doctor.agent.gpu_plan.answer import Layouts, Wanted
from load_doctor.agent.gpu_plan.gguf import plan_gguf
from load_doctor.agent.gpu_plan.ranks import plan_ranks
from load_doctor.tools.checkpoint.hub import Hub
from load_doctor.tools.checkpoint.source import locate
from load_doctor.tools.checkpoint.weights import format_of
from load_doctor.tools.domain.command import Command
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.engines.catalog import all_engines
from load_doctor.tools.engines.versions import release
from load_doctor.tools.host.gpu_models import describe_machine

__all__ = ["Layouts", "Wanted", "plan"]


def plan(
    model: str,
    gpus: str | None,
    engine: str | None,
    engine_version: str | None,
    wanted: Wanted | None = None,
) -> Layouts:
    """Without `engine`, llama.cpp serves GGUF files and vLLM everything else."""
    engines = {each.name: each for each in all_engines() if not each.server.importing}
    if engine not in (None, *engines):
        raise DoctorError(f"--engine takes {', '.join(sorted(engines))}, not `{engine}`")
    described = describe_machine(gpus) if gpus is not None else None
    if engine is None or engines[engine].loader.uses_ggml:
        here = Command(argv=[model])
        source = locate(model, here, Hub.of(here.environ(), None), None)
        formats = {format_of(name) for name in ([source.file] if source.file else source.files)}
        if engine or formats - {None} == {"gguf"}:
            return plan_gguf(engines[engine or "llama.cpp"], source, described, wanted or Wanted())
    if engine_version is not None and release(engine_version) is None:
        example = "a release such as 0.10.2"
        raise DoctorError(f"--engine-version takes {example}, not `{engine_version}`")
    chosen = engines[engine or "vllm"]
    return plan_ranks(chosen, model, described, engine_version, wanted or Wanted())
