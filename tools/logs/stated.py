"""What a report states about the engine, the command, the model and the machine."""

import re
import shlex
from contextlib import suppress
from itertools import pairwise

from packaging.utils import canonicalize_name

from load_doctor.tools.engines.catalog import all_profiles, profile_named
from load_doctor.tools.engines.profile import VERSION

_LAUNCH = re.compile(
    r"(?<![\w/.-])(?:[\w./~-]{0,200}/)?(?:(?:vllm|sglang) serve|python[\d.]* (?:-u )?-m [\w.]{0,40}"
    r"(?:vllm|sglang|llama_cpp)[\w.]*|llama-(?:server|cli|bench|mtmd-cli)(?:\.exe)?(?= +-)"
    r"|text-generation-launcher(?= +-)|trtllm-(?:serve|build)|ollama run|llama serve(?= +-)"
    r"|(?:docker|podman) run(?=.{0,600}(?:vllm|sglang|text-generation|llama)))[ \t]+[^\n`]{1,4000}"
)
# For a report that never names its engine: that project's issue form, or a word of its own.
_HINTS = {
    "llama.cpp": r"^\W*(?:Eval|Misc\.) bug:|GGML backends|\bGGML_[A-Z]|\bsrv +\w+(?:\(\))?: ",
    "sglang": r"\bSGLANG_[A-Z]|--(?:mem-fraction-static|speculative-algorithm|[tp]p-size)\b"
    r"|--model-path\b|\bHiCache\b|I searched related issues but",
    "vllm": r"\bVLLM_[A-Z]|--(?:gpu-memory-utilization|max-model-len|speculative-config)\b"
    r"|--enforce-eager\b|^\W*Your current environment",
}
_COMMAND_END = re.compile(r"\s(?:\d?>|\||&|;|#|Traceback |File \"|[\w.]+Error: )")
_MODEL_FLAGS = {"--model", "--model-path", "--model_path", "--model-id", "-m", "-hf", "--hf-repo"}
_MODEL = re.compile(
    r"(?:\b(?:model(?:_path|_tag|_id)?)['\"]?(?:=|: ) ?['\"]|^\W{0,3}model(?: name)?\W{0,2}: +"
    r"(?!Intel|AMD|\d+$)"
    r"|Starting to load model |loading model (?:from )?'|tensors from )([\w./~:@\\-]{2,300}?)"
    r"(?:\.\.\.)?(?:['\"\s,]|$)",
    re.MULTILINE,
)
_LISTED_GPU = re.compile(
    r"\b(?:GPU|Device) (\d{1,2}(?:, ?\d{1,2}){0,15}) ?: "
    r"((?:NVIDIA|Tesla|Quadro|AMD|Radeon|Intel|GeForce)"
    r"(?: (?!GPU\b|Nvidia\b|Device\b)[\w-]+){1,7})"
)
_NAMED_GPU = re.compile(
    r"(?:\b(\d{1,2}) ?[x\u00d7*] ?|(?<![\w/-]))(?:NVIDIA |Tesla |GeForce ){0,2}"
    r"((?:G?[BH][1-3]00|[AH]800|A100|H20"
    r"|A10G?|A[34]0|L4|L[24]0S?|[VP]100|P40|T4|GB10|MI\d{2,3}X?)(?:-[\w-]{1,20})?"
    r"|[RG]TX ?(?:PRO |A)?\d{4}(?: ?Ti)?|RX ?\d{4}(?: ?XTX?)?|Apple M\d)s?\b"
)
_PACKAGE = re.compile(
    rf"(?:^\[(?:pip3?|conda)\] |^|(?<=[ ,]))([A-Za-z][\w.-]{{1,50}})"
    rf"(?:==|(?P<loose> {{2,}}|: | )){VERSION}(?![\w.]*[a-zA-Z%])",
    re.MULTILINE,
)
_KNOWN_PACKAGE = re.compile(
    r"vllm|sglang|sgl-kernel|(?:py)?torch\w*|transformers|tokenizers|triton|flashinfer.*"
    r"|flash-attn|ray"
    r"|numpy|xformers|bitsandbytes|pydantic|outlines|xgrammar|safetensors|huggingface-hub|nvidia-.*"
    r"|compressed-tensors|llama-cpp-python|tensorrt.*|python|mistral-common|peft|accelerate"
)


def engine_of(text: str) -> str | None:
    """`text` still has its prefixes, which tell engines apart."""
    engines = sorted(all_profiles(), key=lambda engine: -engine.logs.precedence)
    for engine in engines:
        if re.search(rf"^\W{{0,3}}engine\W{{1,4}}(?:{engine.logs.names})\b", text, re.I | re.M):
            return engine.name
    # An environment dump also lists installed packages that were not used.
    text = re.sub(r"(?m)^(?:\[pip3?\].*|[\w.-]+(?:==|: | {2,})\d[\w.+]*$)", "", text)
    for engine in engines:
        if re.search(engine.logs.marks, text):
            return engine.name
    # One engine has kernels that are named after another.
    text = re.sub(r"--[\w-]+-backend[ =]\S+", "", text)
    # A reporter names the engine that fails before those that they compare it with.
    named = {
        e.name: re.search(rf"(?<!_)\b(?:{e.logs.names})(?![a-z_])", text, re.I) for e in engines
    }
    starts = {name: found.start() for name, found in named.items() if found}
    hinted = (name for name, hint in _HINTS.items() if re.search(hint, text, re.MULTILINE))
    return min(starts, key=lambda name: starts[name]) if starts else next(hinted, None)


def version_of(engine: str | None, text: str) -> str | None:
    if (profile := profile_named(engine)) is None:
        return None
    if profile.logs.counts_builds:
        build = re.search(profile.logs.banner or "", text, re.IGNORECASE)
        return f"b{build[1]}" if build else None
    name = f"(?:{profile.logs.names})"
    for pattern in (
        profile.logs.banner,
        rf"\b(?:{name}|engine)[ _]version\W{{1,30}}?{VERSION}",
        rf"\b{name}(?:==|: ?|-| {{2,}}){VERSION}",
        rf"(?<!to )\b{name}:? [(`*]{{0,2}}{VERSION}(?! or )",
    ):
        if pattern and (found := re.search(pattern, text, re.IGNORECASE)):
            return found[1]
    return None


def command_of(text: str) -> list[str]:
    lines = re.sub(r"[ \t][\\^`][ \t]*\n\s*|\n\s*(?=--[a-z]|-[a-z]{1,5} \S)", " ", text)
    commands = [
        _words(_COMMAND_END.split(found[0], maxsplit=1)[0])
        for found in _LAUNCH.finditer(lines)
        if not lines.endswith(("usage: ", "Usage: "), 0, found.start())
    ]
    return next((words for words in commands if words), [])


def model_of(command: list[str], text: str) -> str | None:
    words = [part for word in command for part in word.split("=", 1)]
    for index, (word, following) in enumerate(pairwise(words)):
        is_module = word == "-m" and any("python" in w for w in words[max(0, index - 2) : index])
        is_ollama = words[index - 1 : index + 1] == ["ollama", "run"]
        is_positional = is_ollama or word in {"serve", "trtllm-serve"}
        if (word in _MODEL_FLAGS or is_positional) and not is_module and following[:1] != "-":
            return following
    found = _MODEL.search(text)
    return found[1] if found else None


def gpus_of(text: str) -> list[str]:
    """One entry for each GPU, where the report counts them."""
    listed = {
        int(number): name
        for numbers, name in _LISTED_GPU.findall(text)
        for number in numbers.split(",")
    }
    if listed:
        return [listed[number] for number in sorted(listed)]
    named = _NAMED_GPU.search(text)
    return [named[2]] * (int(named[1] or 1) or 1) if named else []


def packages_of(text: str) -> dict[str, str]:
    text = re.sub(r"(?i) version *:", ":", text)
    packages: dict[str, str] = {}
    for spelled, loose, version in _PACKAGE.findall(text)[:2000]:
        name = canonicalize_name(spelled)
        if not loose or _KNOWN_PACKAGE.fullmatch(name):
            packages.setdefault("torch" if name == "pytorch" else name, version)
    return packages


def _words(line: str) -> list[str]:
    with suppress(ValueError):
        # The backslashes of a Windows path are not escapes.
        return shlex.split(re.sub(r"\\(?=[\w.])", r"\\\\", line) if ":\\" in line else line)
    return line.split()
