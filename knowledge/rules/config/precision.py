"""Quantization and dtype against what the engine, its plugins and the GPU can run."""

from collections.abc import Iterator

from load_doctor.knowledge.operators.options import edit_args, edit_settings
from load_doctor.knowledge.operators.packages import install_packages
from load_doctor.knowledge.rules import Stage
from load_doctor.knowledge.rules.verdict import advice, verdict
from load_doctor.knowledge.sizing.quantization import Quantization, quantization_of
from load_doctor.tools.domain.findings import Family, Finding, Fix
from load_doctor.tools.engines.abilities import Abilities, Needs
from load_doctor.tools.engines.traits import Kernels
from load_doctor.tools.facts import Facts
from load_doctor.tools.host.gpu import Gpu

STAGE = Stage.TENSORS
CODES = {
    "quantization-unknown": "The engine has no loader for the checkpoint's quantization.",
    "quantization-needs-package": "The quantization needs a package that is not installed.",
    "quantization-variant": "The engine has the method, but not with these settings.",
    "quantization-deprecated": "The engine loads this method only when asked to.",
    "gpu-too-old": "The GPU's compute capability is below what the launch needs.",
    "dtype-unsupported": "The dtype does not go with the GPU, the model or the quantization.",
}
ANY = ("bfloat16", "float16", "float32")
_SPELLINGS = {"half": "float16", "float": "float32"}
_NEVER_BUILT_IN = ("quip", "exl2", "exl3", "eetq", "higgs", "vptq", "spqr", "quanto")
# Names that engines translate before they look for a loader.
_TRANSLATED = ("auto-round", "auto_round", "modelopt", "mxfp", "nvfp", "fp8", "gptq", "awq", "w8a8")
# Methods that an engine switches to by itself, where the GPU allows, unless a flag names one.
_UPGRADES = {
    "awq": ("auto_awq", "awq_marlin"),
    "gptq": ("auto_gptq", "gptq_marlin"),
    "mxfp4": ("gpt_oss_mxfp4",),
}
# ModelOpt checkpoints share one quant_method, and quant_algo selects the kernels.
_MODELOPT = {"FP4": "modelopt_fp4", "MXFP8": "modelopt_mxfp8", "MIXED": "modelopt_mixed"}


def check(facts: Facts) -> Iterator[Finding]:
    traits = facts.traits
    if traits is None:
        return
    quantization = quantization_of(facts)
    method = quantization.method if quantization else ""
    gpus = facts.machine.gpus.visible if facts.device == "cuda" else ()
    # The engines check the compute capability of the first GPU only.
    known = gpus and gpus[0].capability and not facts.machine.gpus.order_is_guessed
    gpu = gpus[0] if known else None
    kernels = traits.kernels
    if quantization and method:
        yield from _loader(facts, quantization, kernels)
        yield from _deprecated(facts, quantization)
        if kernels.refuses_variants:
            yield from _variant(facts, quantization)
    method = method or facts.call.get("quantization") or ""
    needs = _needs(facts, method, quantization, gpu) if method else None
    yield from _capability(facts, gpu, method, needs, kernels)
    yield from _dtype(facts, gpu, method, needs, kernels)


def _described(facts: Facts) -> Abilities:
    """The engine's own abilities, or else those of the nearest known release."""
    if facts.abilities.quantization_needs:
        return facts.abilities
    return facts.releases.abilities(facts.releases.nearest(facts.version)) or facts.abilities


def _needs(
    facts: Facts, method: str, quantization: Quantization | None, gpu: Gpu | None
) -> Needs | None:
    """What the most lenient of the kernels that the engine may choose needs."""
    known, asked = _described(facts).quantization_needs, facts.call.get("quantization")
    if quantization and method == "modelopt":
        algorithm = str(quantization.settings.get("quant_algo"))
        names = [next((m for mark, m in _MODELOPT.items() if mark in algorithm), method)]
    else:
        names = [asked] if asked and asked in known else [method, *_UPGRADES.get(method, ())]
    choices = [known[name] for name in names if name in known]
    # The class of the stored method may lie in another package, where it was not read.
    if not choices or (names[0] not in known and names[0] in _described(facts).quantizations):
        return None
    least = min(choice.capability for choice in choices)
    has = max(least, gpu.capability or 0) if gpu else None
    usable = [choice for choice in choices if has is None or choice.capability <= has]
    return Needs(least, tuple(d for d in ANY if any(d in choice.dtypes for choice in usable)))


def _other_checkpoint(kind: str) -> Fix:
    return advice("other-model", f"Use a checkpoint of this model {kind}")


def _loader(facts: Facts, quantization: Quantization, kernels: Kernels) -> Iterator[Finding]:
    method, known, title = quantization.method, facts.abilities.quantizations, facts.engine.title
    stated = [f"config.json: {quantization.key}.quant_method = {method}"]
    other = _other_checkpoint("in AWQ, GPTQ, FP8 or 16 bits")
    if method == "bitsandbytes" and facts.environment.has(facts.engine.package):
        plugin = kernels.bitsandbytes_plugin if known and method not in known else None
        package = plugin or "bitsandbytes"
        if not facts.environment.version(package) and package not in facts.environment.moving:
            cause = f"{title} loads bitsandbytes weights through {package}, which is not installed"
            code, fixes = "quantization-needs-package", [*install_packages(facts, [package]), other]
            certain = not plugin or not facts.abilities.plugins
            yield verdict(code, "quantization", cause, stated, fixes, certain=certain)
    elif method in _NEVER_BUILT_IN if not known else _is_foreign(method, known):
        # An installation whose list could not be read may be a fork that has the method.
        forked = not known and facts.environment.has(facts.engine.package)
        cause = f"{title} has no loader for {method} weights"
        code, certain = "quantization-unknown", not facts.abilities.plugins
        if not forked:
            yield verdict(code, "quantization", cause, stated, [other], certain=certain)


def _is_foreign(method: str, known: list[str]) -> bool:
    return method not in known and not method.startswith(_TRANSLATED)


def _deprecated(facts: Facts, quantization: Quantization) -> Iterator[Finding]:
    method = quantization.method
    where, switch = f"config.json: {quantization.key}", "--allow-deprecated-quantization"
    if method in _described(facts).deprecated_quantizations and not facts.call.named(switch):
        cause = f"vLLM has deprecated {method} and refuses it without {switch}"
        seen, fix = f"{where}.quant_method = {method}", edit_args(f"Add {switch}", add=[switch])
        yield verdict("quantization-deprecated", "quantization", cause, [seen], [fix])


def _variant(facts: Facts, quantization: Quantization) -> Iterator[Finding]:
    method, bits, settings = quantization.method, quantization.bits, quantization.settings
    where = f"config.json: {quantization.key}"
    # Another back end may take what the default one refuses.
    if facts.call.get("quantization") in ("humming", "moe_wna16", "inc") or facts.abilities.plugins:
        return
    refused = {
        "bits": bits and bits not in {"gptq": (4, 8), "awq": (4,)}.get(method, (bits,)),
        "sym": method == "gptq" and settings.get("sym") is False,
        "desc_act": method == "gptq" and settings.get("desc_act") is True and quantization.group,
    }
    if stated := [f"{key} = {settings.get(key, bits)}" for key, bad in refused.items() if bad]:
        cause = f"this vLLM cannot load {method.upper()} weights with {' and '.join(stated)}"
        fix = _other_checkpoint("in 4-bit AWQ, or in symmetric GPTQ without activation order")
        yield verdict(
            "quantization-variant", "quantization", cause, [f"{where}.{s}" for s in stated], [fix]
        )


def _named(gpu: Gpu) -> str:
    return f"gpu{gpu.index}: {gpu.name}, compute capability {(gpu.capability or 0) / 10}"


def _capability(
    facts: Facts, gpu: Gpu | None, method: str, needs: Needs | None, kernels: Kernels
) -> Iterator[Finding]:
    floor = kernels.least_capability
    least = max(floor, needs.capability if needs else 0)
    if gpu is None or (has := gpu.capability or 0) >= least:
        return
    short = f"compute capability {least / 10}, and the GPU has {has / 10}"
    newer = advice("hardware", f"Use a GPU of compute capability {least / 10} or above")
    if has < floor:
        cause = f"{facts.engine.title} needs {short}"
        yield verdict("gpu-too-old", "device", cause, [_named(gpu)], [newer])
    else:
        cause, fixes = f"the {method} kernels need {short}", [_other_checkpoint("in GPTQ"), newer]
        certain = facts.call.get("quantization") in (None, method)
        yield verdict("gpu-too-old", "quantization", cause, [_named(gpu)], fixes, certain=certain)


def _dtype(
    facts: Facts, gpu: Gpu | None, method: str, needs: Needs | None, kernels: Kernels
) -> Iterator[Finding]:
    asked = facts.call.get("dtype") or "auto"
    asked, evidence = _SPELLINGS.get(asked, asked), [f"command: {facts.call.shown('dtype')}"]
    # Later releases pick a dtype that suits the GPU and the model.
    if asked == "auto" and kernels.auto_keeps_bfloat16:
        stored = facts.config.get("dtype") or facts.config.get("torch_dtype")
        asked = "bfloat16" if stored == "bfloat16" else "float16"
        evidence = [f"config.json: torch_dtype = {stored}"]
    refusals = dict(_refusals(facts, gpu, method, needs, kernels))
    if asked not in refusals:
        return
    family, reason = refusals[asked]
    usable = [_switch_to(facts, dtype) for dtype in ANY if dtype not in refusals]
    evidence += [_named(gpu)] if gpu and family == "device" else []
    fixes = usable[:1] or [_other_checkpoint("in 16 bits")]
    yield verdict(
        "dtype-unsupported", family, f"the dtype cannot be {asked}: {reason}", evidence, fixes
    )


def _refusals(
    facts: Facts, gpu: Gpu | None, method: str, needs: Needs | None, kernels: Kernels
) -> Iterator[tuple[str, tuple[Family, str]]]:
    """Dtypes that would be refused, each with the reason."""
    kind = facts.config.get("model_type")
    lacks_bfloat16 = gpu and (gpu.capability or 0) < 80
    if needs and needs.dtypes and not (lacks_bfloat16 and kernels.falls_back_to_float16):
        reason = f"the {method} kernels take {' or '.join(needs.dtypes)}"
        yield from ((d, ("quantization", reason)) for d in ANY if d not in needs.dtypes)
    if lacks_bfloat16 and not kernels.falls_back_to_float16:
        yield "bfloat16", ("device", "it needs compute capability 8.0")
    if kind in kernels.overflow_in_float16:
        yield "float16", ("arguments", f"{kind} models overflow in it")


def _switch_to(facts: Facts, dtype: str) -> Fix:
    cost = (
        "the weights take twice the memory" if dtype == "float32" else "answers may differ slightly"
    )
    return edit_settings(facts, f"Run in {dtype}: {cost}", "tradeoff", dtype=dtype)
