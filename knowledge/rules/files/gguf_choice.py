"""Whether the engine was given a file that it reads, and the right one of several."""

import re
import shlex
from collections.abc import Iterator

from load_doctor.knowledge.models.gguf_model import beside, is_model
from load_doctor.knowledge.operators.find import use_local_copy
from load_doctor.knowledge.operators.gguf import (
    use_as_adapter,
    use_file,
)
from load_doctor.knowledge.operators.options import edit_args
from load_doctor.knowledge.operators.packages import install_packages
from load_doctor.knowledge.operators.paths import point_at
from load_doctor.knowledge.operators.to_gguf import convert_to_gguf
from load_doctor.knowledge.rules import Stage
from load_doctor.knowledge.rules.verdict import advice, finding
from load_doctor.tools import units
from load_doctor.tools.checkpoint.checkpoint import SHARD
from load_doctor.tools.checkpoint.hub import REPO_ID
from load_doctor.tools.checkpoint.weights import WeightFile, format_of
from load_doctor.tools.domain.findings import Finding, Fix
from load_doctor.tools.facts import Facts

STAGE = Stage.PATH
CODES = {
    "gguf-needs-a-file": "The command names a folder where one GGUF file is needed.",
    "gguf-not-found": "The file that llama.cpp is given does not exist.",
    "gguf-required": "llama.cpp was given weights that are not GGUF.",
    "gguf-unsupported": "A GGUF file was given to an engine that cannot read one.",
    "gguf-not-a-model": "The GGUF file is a projector, an adapter or an importance matrix.",
}
PLUGIN = "vllm-gguf-plugin"
_OTHER_WEIGHTS = {"safetensors": "safetensors weights", "pickle": "PyTorch weights"}
_NO_DOWNLOAD = r"(?i)offline|failed to (download|resolve)|HTTPLIB failed|no GGUF files"
_GGML_MAGICS = (b"lmgg", b"fmgg", b"tjgg")


def check(facts: Facts) -> Iterator[Finding]:
    checkpoint = facts.checkpoint
    source, is_gguf = checkpoint.source, checkpoint.format == "gguf"
    if source.problem:
        if source.problem == "no-path" and facts.engine.loader.uses_ggml:
            yield _absent(facts)
        elif facts.report and re.search(_NO_DOWNLOAD, facts.report.text) and facts.local_copies:
            cause = f"{source.reference} could not be downloaded, and is not in the cache"
            fixes = use_local_copy(facts)
            yield finding("gguf-not-found", "access", cause, fixes=fixes, confidence="likely")
    elif not facts.engine.loader.uses_ggml:
        if is_gguf and not _reads_gguf(facts):
            yield _unsupported(facts)
        elif is_gguf and not source.file and not source.repo:
            yield _needs_a_file(facts)
    elif source.file and is_gguf:
        stored = checkpoint.weights[source.file]
        if not is_model(stored):
            yield _not_a_model(facts, source.file, stored)
    elif not source.file and any(format_of(name) == "gguf" for name in checkpoint.files):
        yield _needs_a_file(facts)
    else:
        yield _required(facts)


def _models_here(facts: Facts) -> list[str]:
    """The GGUF models in the folder: single files, and the first parts of split ones."""
    names = [name for name in facts.checkpoint.files if format_of(name) == "gguf"]
    firsts = [n for n in names if not (part := SHARD.fullmatch(n)) or int(part["number"]) == 1]
    return [name for name in firsts if is_model(facts.checkpoint.header(name))]


def _pick(facts: Facts) -> list[Fix]:
    names = _models_here(facts)
    if len(names) == 1:
        return [use_file(facts, names[0])]
    summary = f"Name one of {units.some(names, 6)}" if names else "Name the model's own GGUF file"
    return [advice("args", summary)]


def _absent(facts: Facts) -> Finding:
    reference, found = facts.checkpoint.source.reference, facts.nearby
    cause, named = f"{reference} does not exist", f"command: {facts.call.shown('model')}"
    summary = f"Name one of {units.some(found)}" if found else "Give the path of a GGUF file"
    fix = advice("args", summary)
    repo, _, tag = reference.partition(":")
    if len(found) == 1:
        fix = point_at(found[0], f"Load {found[0]}")
    elif REPO_ID.fullmatch(repo) and "/" in repo and (tag or repo.upper().endswith("-GGUF")):
        cause += ": -m takes a path, and this looks like a Hub id"
        summary = f"Name it with -hf, which downloads its {tag or 'Q4_K_M'} file"
        fix = edit_args(summary, ["--model"], ["-hf", reference], "tradeoff")
    return finding("gguf-not-found", "access", cause, [named], [fix])


def _needs_a_file(facts: Facts) -> Finding:
    reference, named = facts.checkpoint.source.reference, f"command: {facts.call.shown('model')}"
    cause = f"{facts.engine.title} needs the path of one GGUF file, and {reference} is a folder"
    return finding("gguf-needs-a-file", "arguments", cause, [named], _pick(facts))


def _required(facts: Facts) -> Finding:
    source, named = facts.checkpoint.source, f"command: {facts.call.shown('model')}"
    if source.file and facts.checkpoint.unchanged.read(source.file, 0, 4) in _GGML_MAGICS:
        cause = f"{source.file} is in the GGML format, which llama.cpp dropped for GGUF in 2023"
        summary = "Download this model as GGUF, or convert it with convert_llama_ggml_to_gguf.py"
        fix = advice("checkpoint", summary)
        return finding("gguf-required", "checkpoint-mismatch", cause, [named], [fix])
    formats = {format_of(name) for name in ([source.file] if source.file else source.files)}
    held = next((what for kind, what in _OTHER_WEIGHTS.items() if kind in formats), None)
    cause = f"llama.cpp reads only GGUF, and {source.reference} holds {held or 'none'}"
    fixes = []
    if names := _models_here(facts):
        # Nothing proves that a GGUF file nearby holds these weights.
        summary = f"If it is the same model, name {units.some(beside(facts, n) for n in names)}"
        fixes.append(advice("args", summary))
    if held:
        fixes = [*convert_to_gguf(facts), *fixes]
        convert = (
            f"python convert_hf_to_gguf.py {shlex.quote(beside(facts, '.'))} --outfile model.gguf"
        )
        summary = "Convert it with llama.cpp's script, or serve it as it is with vLLM or SGLang"
        fixes.append(Fix(kind="checkpoint", safety="manual", summary=summary, command=convert))
    return finding("gguf-required", "checkpoint-mismatch", cause, [named], fixes or _pick(facts))


def _reads_gguf(facts: Facts) -> bool:
    """Also true if the engine's load formats could not be read."""
    abilities = facts.abilities
    known = (*facts.engine.loader.formats, *abilities.load_formats, *abilities.quantizations)
    return not abilities.quantizations or any("gguf" in n for n in (*known, *abilities.plugins))


def _unsupported(facts: Facts) -> Finding:
    source, engine = facts.checkpoint.source, f"{facts.engine.title} {facts.version}"
    served = ["-hf", source.repo] if source.repo else ["-m", source.reference]
    summary = "Serve it with llama.cpp, or use the model's safetensors release"
    command = shlex.join(["llama-server", *served])
    by_hand = Fix(kind="other", safety="manual", summary=summary, command=command)
    fixes = [*install_packages(facts, [PLUGIN]), by_hand]
    cause = f"{source.reference} is GGUF, which {engine} reads only with a plugin"
    return finding("gguf-unsupported", "quantization", cause, ["plugins: none reads GGUF"], fixes)


def _not_a_model(facts: Facts, file: str, stored: WeightFile) -> Finding:
    kind = str(stored.metadata.get("general.type"))
    what, flag = {"adapter": ("an adapter", "--lora"), "imatrix": ("an importance matrix", "")}.get(
        kind, ("a multimodal projector", "--mmproj")
    )
    use = f", and this one with {flag}" if flag else ""
    models = units.some(beside(facts, name) for name in _models_here(facts))
    summary = f"Name the model{f' ({models})' if models else ''} with -m{use}"
    architecture = stored.metadata.get("general.architecture")
    evidence = f"{file}: general.type = {kind}, general.architecture = {architecture}"
    fixes = [advice("args", summary)]
    names, base = _models_here(facts), stored.metadata.get("general.base_model.0.name")
    bases = [n for n in names if facts.checkpoint.header(n).metadata.get("general.name") == base]
    if flag == "--lora" and base and len(bases) == 1 and not facts.call.named(flag):
        summary = f"Load it onto {base}, which it names as its base"
        fixes.insert(0, use_as_adapter(facts, file, bases[0], summary))
    elif flag == "--mmproj" and len(names) == 1:
        summary = f"Load {models}, the only model beside it; images need --mmproj as well"
        fixes.insert(0, use_file(facts, names[0], summary, "tradeoff"))
    cause = f"{file} is {what}, not a model"
    return finding("gguf-not-a-model", "arguments", cause, [evidence], fixes)
