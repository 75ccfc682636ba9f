"""The reporter's own sentences, and what they say about releases and hardware."""

import re
from collections.abc import Iterable, Sequence

from load_doctor.tools.domain.report import Platform
from load_doctor.tools.logs.lines import Line
from load_doctor.tools.logs.wordings import any_of

_MOST_CHARACTERS = 8_000
_WORDS = re.compile(r"[A-Za-z'’]+,? [\w'’.-]+,? [a-z'’]+\b|[\u4e00-\u9fff]{4}|!{6}")  # noqa: RUF001
_NOT_A_SENTENCE = any_of(
    r"^\s*(?:File \"|raise |return |assert |- \[[ x]\]|\w+_\w+: |\$ |Vulnerability |Flags:)",
    r"^[\w.]+(?:Error|Exception|Warning): |^CUDA kernel errors|^Search for|^If this happens",
    r"\w=\S{1,200}, \w+=|Could not collect|= Connection traversing|^\s{4}|^[\w ()/]{4,30} {2,}: ",
)

_NUMBER = r"(?:v?(?:[01]\.\d{1,2}(?:\.\d{1,2})?(?:\.?(?:post|rc)\d)?)|b\d{4,5})(?![\w-]|\.\d)"
_NAME = (
    r"(?:the )?(?:(?:vllm|sglang|llama\.cpp|ollama|version|release|build|image|tag)\W{1,3}){0,2}"
)
_RELEASE = rf"[`*]{{0,2}}{_NAME}(?P<release>{_NUMBER})[`*]{{0,2}}"
_WORKS = (
    r"(?<!not )(?<!n't )(?<!longer )(?<!stopped )\b(?:work(?:s|ed|ing)?|fine|ok(?:ay)?|succe\w+)\b"
)
_CLAUSE = r"(?:(?!\b(?:but|not|fails?|crash\w*|broke\w*|until|after)\b|n't)[^.;\n]|\.(?=\w)){0,90}?"
_WORKED_IN = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"{_WORKS}{_CLAUSE}\b(?:on|in|with|under|using) {_RELEASE}",
        rf"(?:^|[.,;(] ?|\b(?:on|in|with|under|using|but|while|whereas) )"
        rf"{_RELEASE}{_CLAUSE}{_WORKS}",
        rf"\b(?:downgrad|roll|revert|go)\w* (?:back to|(?<!ing )(?<!go )to) {_RELEASE}",
        rf"\bdowngrading to {_RELEASE}",
        rf"\b(?:regress\w+ (?:from|vs\.?)|last (?:known )?(?:good|working)(?: \w+)?:?"
        rf"(?: is| was)?) {_RELEASE}",
        rf"\b(?:upgrad|updat|mov|bump|migrat|switch)\w+ {_NAME}from {_RELEASE} (?:to|->)",
    )
]
_MOVED_TO = re.compile(rf"\bfrom {_NAME}{_NUMBER}\W{{0,2}} (?:to|->) {_RELEASE}", re.IGNORECASE)
_ON_NEWEST = any_of(
    r"(?<!upgrade to )(?<!upgrade to the )(?<!update to the )(?<!try the )"
    r"\b(?:latest|newest|most recent|current|today's) (?:stable |official )?"
    r"(?:release|version|build|nightly|main|master|commit|vllm|sglang|llama\.cpp|ollama)\b"
    r"(?! of (?!vllm|sglang|llama|ollama))",
    r"\b(?:on|with|tried|using|and) (?:the |a )?nightly\b|\bnightly (?:\w+ )?(?:fails|too|as well)",
)

_SETTING = re.compile(r"(?<![\w-])(?:--[a-z][\w-]+|[A-Z]{3,}(?:_[A-Z0-9]+)+(?==))")
_IN_VAIN = any_of(
    r"(?:not|n't) (?:help|fix|work|change)|no (?:effect|difference|change|luck)",
    r"same (?:error|result)",
    r"\bstill\b|\beven with\b|regardless|also (?:fails|crashes|happens|reproduces)|\btried\b",
)
_TAKEN_OUT = r"\b(?:without|remov\w+|disabl\w+|dropp\w+|omitt\w+|turn\w* off)\b"
_CURED = re.compile(
    rf"(?:{_WORKS}|\b(?:starts|loads|runs) (?:normally|correctly))[^.;\n]{{0,40}}?"
    rf"{_TAKEN_OUT}([^.,;\n]{{3,60}})"
    rf"|{_TAKEN_OUT}([^.,;\n]{{3,60}})[^.;\n]{{0,40}}?"
    rf"(?:{_WORKS}|\b(?:fixes|avoids|resolves|goes away)\b)",
    re.IGNORECASE,
)

_NOT_OF_THE_FAILURE = any_of(_WORKS, _TAKEN_OUT, r"\b(?:try|please|consider|should|workaround)\b")
_WITH_VALUE = re.compile(
    rf"({_SETTING.pattern})(?:=([\w.,:-]*\w)| ([\w.,:-]*\w)(?=`| --)| (\d+|[a-z]+[\d_]\w*)\b)?"
)

_NVIDIA = re.compile(r"NVIDIA|Tesla|Quadro|GeForce|[RG]TX|^(?:G?[ABH]|[LVPT])\d")
_PLATFORMS: dict[Platform, re.Pattern[str]] = {
    "rocm": any_of(
        r"\+rocm\d|ROCM (?:used to build PyTorch|Version) *: *\d|\bgfx(?:9[0-5]\w|1[0-2]\d\d)\b",
        r"found \d+ ROCm devices|HIP out of memory|detected platform rocm|\brocm/(?:vllm|sgl)",
        r"\bInstinct\b|\bMI(?:50|[1-3]\d\d)[AX]?\b|\b(?:on|with|using) ROCm\b|openai-rocm",
    ),
    "other": any_of(
        r"vllm[_-](?:ascend|gaudi|metal)|torch_npu|\+xpu\b|detected platform (?:xpu|tpu|cpu)",
        r"ggml_metal_|\bApple M\d|ggml_vulkan: Found|\[SYCL\]|Intel(?:\(R\))? Arc\b",
    ),
}


def prose_of(lines: Iterable[Line]) -> str:
    """The lines that read like sentences, and that no program logged."""
    own = (line.text[:2000] for line in lines if not (line.level or line.time or line.process))
    sentences = (text for text in own if _WORDS.search(text) and not _NOT_A_SENTENCE.search(text))
    return "\n".join(sentences)[:_MOST_CHARACTERS]


def working_release(prose: str) -> str | None:
    """A release of the engine with which the reporter says that the same launch works."""
    found = next(filter(None, (pattern.search(prose) for pattern in _WORKED_IN)), None)
    return found and found["release"].lower().removeprefix("v")


def upgraded_to(prose: str) -> str | None:
    found = _MOVED_TO.search(prose)
    return found and found["release"].lower().removeprefix("v")


def claims_newest(prose: str, text: str) -> bool:
    """In a sentence, or by a ticked box of an issue form."""
    return bool(
        _ON_NEWEST.search(prose) or re.search(r"(?i)\[x\].{0,50}in the latest version", text)
    )


def tried_in_vain(prose: str) -> list[str]:
    """Flags and variables that the reporter has tried, to no effect."""
    vain = (s for s in _sentences(prose) if _IN_VAIN.search(s) and not re.search(_WORKS, s))
    return sorted({name for sentence in vain for name in _SETTING.findall(sentence)})


def settings_used(prose: str) -> dict[str, str]:
    """Flags and variables that the reporter names as part of the launch that fails."""
    own = (
        s for s in _sentences(prose) if not (_NOT_OF_THE_FAILURE.search(s) or _IN_VAIN.search(s))
    )
    return {name: "".join(values) for s in own for name, *values in _WITH_VALUE.findall(s)}


def without_working(prose: str) -> str:
    """Leaves out the clauses that say with what the launch does work."""
    return re.sub(rf"{_WORKS} (?:with|using) [^.,;\n]*", "", prose, flags=re.IGNORECASE)


def _sentences(prose: str) -> list[str]:
    return re.split(r"\n|(?<=[.;]) |, but ", prose)


def works_without(prose: str) -> list[str]:
    """The reporter's words for what the launch works without."""
    found = (m for m in _CURED.finditer(prose) if not _IN_VAIN.search(m[0]))
    return [(match[1] or match[2]).strip() for match in found][:5]


def platform_of(text: str, gpus: Sequence[str]) -> Platform | None:
    stated = next((name for name, signs in _PLATFORMS.items() if signs.search(text)), None)
    # A report from an AMD machine may say that an H100 works, so torch's own build decides first.
    if any(map(_NVIDIA.search, gpus)) and "+rocm" not in text and "+xpu" not in text:
        return "cuda"
    return stated or ("rocm" if any(re.match("AMD|Radeon|RX|MI", gpu) for gpu in gpus) else None)
