"""What a report states about the engine, the command, the model and the machine."""

import re
import shlex
from contextlib import suppress
from itertools import pairwise

from packaging.utils import canonicalize_name

_VERSION = (
    r"v?(\d{1,4}\.\d{1,4}(?:\.\d{1,4}){0,2}(?:\.?(?:rc|a|b|post|dev)\d{1,10}){0,3}"
    r"(?:\+[\w.]{0,40}\w)?)"
)

# Engines import one another, so the one that runs the others comes first.
_ENGINE_MARKS = {
    "ollama": r"llama runner|\bollama (?:run|serve|pull|create|version)|ollama\[\d|\.ollama\b"
    r"|ollama/"
    r"|OLLAMA_[A-Z]|source=\w+\.go:",
    "tgi": r"text[-_]generation[-_](?:launcher|server|inference|router)|ShardCannotStart",
    "tensorrt-llm": r"tensorrt_llm[/\\.:]|\[TensorRT-LLM\]|\[TRT-LLM\]|trtllm-"
    r"(?:serve|build|bench)",
    "sglang": r"sglang[/\\.](?:srt|launch_server|cli|python)|sglang serve|lmsysorg/sglang"
    r"|launch_server\.py"
    r"|sgl[-_]kernel|sgl-(?:workspace|project)|Scheduler hit an exception|ServerArgs\(|\d TP\d+\]"
    r"|mem[-_]fraction[-_]static|Received sigquit",
    "vllm": r"vllm[/\\.](?:entrypoints|engine|v1|model_executor|worker|config|_C|executor)"
    r"|vllm serve"
    r"|-packages[/\\]vllm|vllm-openai|\((?:EngineCore|APIServer|VllmWorker|Worker_)|vLLM "
    r"(?:API|Version)"
    r"|VLLM_[A-Z]|(?:ERROR|INFO|WARNING) \d\d-\d\d [\d:]{8} \[?\w+\.py|Engine core init"
    r"|api_server\.py"
    r"|gpu[-_]memory[-_]utilization",
    "llama.cpp": r"llama[-_](?:server|cli|cpp|bench|model_load|load_model|init_from|context"
    r"|kv_cache)"
    r"|llama\.?cpp|clip_init|\bggml[-_]|GGML_|gguf_init|common_init",
}
_ENGINE_NAMES = {
    "ollama": r"ollama",
    "tgi": r"tgi|text-generation-inference",
    "tensorrt-llm": r"tensorrt[-_ ]llm|trt-?llm",
    "sglang": r"sglang",
    "vllm": r"vllm(?:-openai)?",
    "llama.cpp": r"llama\.cpp",
}
_BANNERS = {
    "vllm": rf"(?:LLM engine \(|vLLM (?:API )?server version |█ +version ){_VERSION}",
    "ollama": rf"(?:Listening on \S+ \(version |ollama version is ){_VERSION}",
    "llama.cpp": r"(?:\b(?:build|version) ?[:=] ?b?|llama\.cpp\W{1,3}(?:version\W{1,3})?b)"
    r"(\d{3,5})\b(?!\.\d)",
}
_LAUNCH = re.compile(
    r"(?<![\w/.-])(?:[\w./~-]{0,200}/)?(?:(?:vllm|sglang) serve|python[\d.]* (?:-u )?-m [\w.]{0,40}"
    r"(?:vllm|sglang|llama_cpp)[\w.]*|llama-(?:server|cli|bench|mtmd-cli)(?:\.exe)?(?= +-)"
    r"|text-generation-launcher(?= +-)|trtllm-(?:serve|build)|ollama run"
    r"|(?:docker|podman) run(?=.{0,600}(?:vllm|sglang|text-generation|llama)))[ \t]+[^\n`]{1,4000}"
)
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
    rf"(?:==|(?P<loose> {{2,}}|: | )){_VERSION}(?![\w.]*[a-zA-Z%])",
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
    for name, spelled in _ENGINE_NAMES.items():
        if re.search(rf"^\W{{0,3}}engine\W{{1,4}}(?:{spelled})\b", text, re.I | re.M):
            return name
    # An environment dump also lists installed packages that were not used.
    text = re.sub(r"(?m)^(?:\[pip3?\].*|[\w.-]+(?:==|: | {2,})\d[\w.+]*$)", "", text)
    for name, marks in _ENGINE_MARKS.items():
        if re.search(marks, text):
            return name
    lowered = text.lower()
    counts = {n: len(re.findall(rf"\b(?:{s})\b", lowered)) for n, s in _ENGINE_NAMES.items()}
    return max(counts, key=lambda name: counts[name]) if any(counts.values()) else None


def version_of(engine: str | None, text: str) -> str | None:
    if engine is None:
        return None
    if engine == "llama.cpp":
        build = re.search(_BANNERS[engine], text, re.IGNORECASE)
        return f"b{build[1]}" if build else None
    name = f"(?:{_ENGINE_NAMES[engine]})"
    for pattern in (
        _BANNERS.get(engine),
        rf"\b(?:{name}|engine)[ _]version\W{{1,30}}?{_VERSION}",
        rf"\b{name}(?:==|: ?|-| {{2,}}){_VERSION}",
        rf"(?<!to )\b{name} \(?{_VERSION}(?! or )",
    ):
        if pattern and (found := re.search(pattern, text, re.IGNORECASE)):
            return found[1]
    return None


def command_of(text: str) -> list[str]:
    lines = re.sub(r"[ \t]\\[ \t]*\n\s*|\n\s*(?=--[a-z])", " ", text)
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
