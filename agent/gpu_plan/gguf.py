"""Plans for llama.cpp: which GGUF file of a folder or repository fits, and with how many layers."""

from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

from load_doctor.agent.gpu_plan.answer import Layouts, Option, Wanted
from load_doctor.agent.result import EngineId
from load_doctor.knowledge.models.gguf_model import GgufModel
from load_doctor.knowledge.sizing.offload import CACHE_WIDTHS, GgufSizes
from load_doctor.tools.checkpoint.checkpoint import SHARD, Checkpoint
from load_doctor.tools.checkpoint.source import Source
from load_doctor.tools.checkpoint.weights import format_of
from load_doctor.tools.domain.command import Command
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.engines.abilities import Abilities
from load_doctor.tools.engines.base import Engine
from load_doctor.tools.engines.invocation import Invocation
from load_doctor.tools.facts import Facts
from load_doctor.tools.host.environment import Environment
from load_doctor.tools.host.machine import Machine, read_machine
from load_doctor.tools.units import size

USUAL_CONTEXT = 8192


def plan_gguf(engine: Engine, source: Source, described: Machine | None, wanted: Wanted) -> Layouts:
    cache_type = wanted.kv_cache_dtype or "f16"
    if cache_type not in CACHE_WIDTHS:
        raise DoctorError(f"--kv-cache-dtype takes {', '.join(CACHE_WIDTHS)} for {engine.title}")
    call = Invocation(engine, Abilities(), Command(argv=[engine.syntax.launcher[0]]))
    machine = described or read_machine(call.command.environ())
    files = _files(source, wanted.quantization)
    read = _read(call, source, machine, files)
    limit = min(model_limit for _, model_limit in read.values())
    context = wanted.context or min(limit or USUAL_CONTEXT, USUAL_CONTEXT)
    wanted = replace(wanted, context=context, kv_cache_dtype=cache_type)
    options = [
        _option(call, source, machine, name, sizes, wanted) for name, (sizes, _) in read.items()
    ]
    # The largest file that the GPUs hold whole, then those with the most layers on them.
    options.sort(key=lambda o: ((o.layers or 0) - (o.gpu_layers or 0), -files[o.name]))
    room = min(machine.memory_total or 1 << 62, machine.cgroup_limit or 1 << 62)
    fitting = [o for o in options if (o.host_bytes or 0) <= room and context <= (limit or context)]
    notes = [] if machine.gpus.visible else ["No GPU was given or found, so it runs on this CPU."]
    if limit and context > limit:
        notes = [f"The model's context ends at {limit:,} tokens."]
    elif not fitting:
        least = min(option.host_bytes or 0 for option in options)
        notes.append(f"No file fits: the smallest needs {size(least)} of the host's {size(room)}.")
    if source.repo and len(read) > 1:
        notes.append("One file's header was read, and the others are sized in proportion.")
    return Layouts(
        model=source.reference,
        engine=EngineId(name=engine.name),
        gpus=[gpu.name for gpu in machine.gpus.visible],
        weights_bytes=files[(fitting or options)[0].name],
        context_limit=limit or None,
        layouts=fitting,
        notes=notes,
    )


def _files(source: Source, quantization: str | None) -> dict[str, int]:
    """The first part of each model, with the size of all its parts. The smallest comes first."""
    if source.problem:
        why = source.detail or "there is no such file or folder"
        raise DoctorError(f"cannot plan for {source.reference}: {why}")
    series: defaultdict[str, list[str]] = defaultdict(list)
    for name in sorted(source.files):
        if name == source.file or (format_of(name) == "gguf" and "mmproj" not in name.lower()):
            series[part["stem"] if (part := SHARD.fullmatch(name)) else name].append(name)
    sizes = {
        parts[0]: sum(source.files[name].size for name in parts)
        for parts in series.values()
        if source.file in (None, *parts) and (quantization or "").lower() in parts[0].lower()
    }
    return dict(sorted(sizes.items(), key=lambda item: item[1]))


def _read(
    call: Invocation, source: Source, machine: Machine, files: dict[str, int]
) -> dict[str, tuple[GgufSizes, int]]:
    """The sizes and the context limit of each file that is a model."""
    found: dict[str, tuple[GgufSizes, int]] = {}
    for name in reversed(files):
        # A header holds the whole tokenizer, so one is enough to fetch.
        if source.files[name].remote and found:
            first, (sizes, limit) = next(iter(found.items()))
            if files[name] > files[first] / 25:
                found[name] = sizes.scaled(files[name] / files[first]), limit
            continue
        checkpoint = Checkpoint(replace(source, file=name), source.files, "headers")
        model = GgufModel.of(Facts(call, Environment(), machine, checkpoint))
        if model and checkpoint.complete and model.number("block_count"):
            found[name] = GgufSizes.of(model), model.number("context_length")
    if not found:
        raise DoctorError(f"cannot plan for {source.reference}: no intact GGUF model there matches")
    return found


def _option(
    call: Invocation, source: Source, machine: Machine, name: str, sizes: GgufSizes, wanted: Wanted
) -> Option:
    gpus, cache_type = machine.gpus.visible, wanted.kv_cache_dtype or "f16"
    tokens = wanted.context * wanted.concurrency
    count, caches = sizes.offloaded(gpus, tokens, cache_type), sizes.caches(tokens, cache_type)
    path = source.reference if source.file == name else str(Path(source.root or "", name))
    words = ["--hf-repo", source.repo, "--hf-file", name] if source.repo else ["--model", path]
    words += ["--n-gpu-layers", str(count), "--ctx-size", str(tokens)]
    words += ["--parallel", str(wanted.concurrency)]
    if cache_type != "f16":
        words += ["--cache-type-k", cache_type, "--cache-type-v", cache_type]
    on_host = sizes.embeddings + sizes.compute + sum(sizes.weights[count:]) + sum(caches[count:])
    return Option(
        name=name,
        gpus=len(gpus),
        hardware="+".join(f"{n}x{gpu}" for gpu, n in Counter(gpu.name for gpu in gpus).items()),
        weights_bytes=int(sum(sizes.weights[:count])),
        cache_bytes=int(sum(caches[:count])),
        context=wanted.context,
        concurrency=wanted.concurrency,
        gpu_layers=count,
        layers=len(sizes.weights),
        host_bytes=int(on_host),
        command=[*call.command.argv, *words],
    )
