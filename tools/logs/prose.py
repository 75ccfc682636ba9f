"""The reporter's own sentences, and what they say about releases and hardware."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain

from load_doctor.tools.domain.report import Platform, RootError
from load_doctor.tools.logs.lines import Line
from load_doctor.tools.logs.observations import observations
from load_doctor.tools.logs.trouble import affirmed
from load_doctor.tools.logs.wordings import TITLE, any_of

_MOST_CHARACTERS = 8_000
_WORDS = re.compile(r"[A-Za-z'’]+,? [\w'’.-]+,? [a-z'’]+\b|[\u4e00-\u9fff]{4}|!{6}")  # noqa: RUF001
_A_RESULT = re.compile(
    r"(?<!HTTP/1.1. 200 )\b(?:OK|[Ww]orks|[Ff]ails|[Cc]rash\w*|[Bb]roken|[Hh]angs)\b"
)
_A_FACT = re.compile(r"^ ?[-*] [^:]{2,40}: |`--[a-z]|\S \W?(?:VLLM|SGLANG|GGML)_[A-Z_]+=")
_NOT_A_SENTENCE = any_of(
    r"^\s*(?:File \"|raise |return |assert |- \[[ x]\]|\w+_\w+: |\$ |Vulnerability |Flags:)",
    r"^[\w.]+(?:Error|Exception|Warning): |^CUDA kernel errors|^Search for|^If this happens",
    r"\w=\S{1,200}, \w+=|Could not collect|= Connection traversing|^\s{4}|^[\w ()/]{4,30} {2,}: ",
)

_NUMBER = r"(?:v?(?:[01]\.\d{1,2}(?:\.\d{1,2})?(?:\.?(?:post|rc)\d)?)|b\d{4,5})(?![\w-]|\.\d)"
_NAME = (
    r"(?:the )?(?:(?:vllm|sglang|llama\.cpp|ollama|version|release|build|image|tag)\W{1,3}){0,2}"
    r"(?:(?:vllm/)?vllm-openai:|lmsysorg/sglang:)?"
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
        rf"\b(?:roll|fall)back to {_RELEASE}",
        rf"{_RELEASE} (?:is|was) the last (?:good|working|\w+ that (?:start|load|run|work))",
        rf"{_RELEASE} ?(?:\(|: |= |-> )(?:work(?:s|ing)|good|ok|clean)\b",
        rf"\b(?:regress\w+ (?:from|vs\.?)|last (?:known )?(?:good|working)(?: \w+)?:?"
        rf"(?: is| was)?) {_RELEASE}",
        rf"\b(?:upgrad|updat|mov|bump|migrat|switch)\w+ {_NAME}from {_RELEASE} (?:to|->)",
    )
]
_A_RELEASE = re.compile(
    r"(?:^\W*|\b(?:vllm|sglang|llama\.cpp|openai|version|release|build|image|tag|on|in|with|to"
    r"|and)\W{1,3})(?P<release>v?0\.\d{1,2}\.\d{1,2}(?:\.post\d)?|b\d{4,5})(?!\w|\.\d)",
    re.IGNORECASE,
)
_BROKE_IN = re.compile(
    r"\b(?:since|(?:start(?:ing|ed|s)|beginning) (?:with|from|in|at)"
    r"|(?:regress\w+|(?<!\()introduced|broke\w*) in"
    rf"|(?:upgrad|updat)(?:ing|ed?) {_NAME}to|first bad \w+\W*|versions?(?= \S+\+))"
    rf" ?{_RELEASE}",
    re.IGNORECASE,
)
_REGRESSED = any_of(
    r"(?:after|since) (?:\w+ ){0,2}(?:updat|upgrad|pull)(?:e|ed|ing)?\b(?! (?:\w+ ){0,2}driver)",
    r"\bregress(?:ion|ed)\b(?! test)|used to work|(?:previous|older|earlier) (?:build|version"
    r"|release|image)s? (?:\w+ )?work|worked (?:\w+ )?(?:before|previously|until)",
    r"since commit|bisected to|is the first bad commit",
)
_BUILD_NUMBER = re.compile(
    r"(?:llama-\w+ )?\bbuild(?: number)?:? #?(\d{4,5})\b(?![.-]\d)", re.IGNORECASE
)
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
    r"same (?:error|result|way)",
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
_SHORT_FLAG = r"(?<![\w-])-(?:sm|fa|ct[kv]|ub|np|ngl|dev|fit|ot|ncmoe|md)\b"
_USUAL_VALUE = (
    r"on|off|none|layer|row|tensor|triton|marlin|cutlass|flashinfer|auto|(?-i:[A-Z_]{4,})"
)
_WITH_VALUE = re.compile(
    rf"({_SETTING.pattern}|{_SHORT_FLAG})(?:=([\w.,:-]*\w)| ([\w.,:-]*\w)(?=`| --)"
    rf"| (\d+(?:\.\d+)?|[a-z]+[\d_]\w*|{_USUAL_VALUE})\b)?"
)

_LONGEST_BARE_ERROR = 24
_NARRATION = any_of(
    r"\*\*|`[^`]+`.*`[^`]+`|\b(?:vllm|sglang|llama\.cpp|llama-server)\b[ :,]",
    TITLE.pattern,
    r"\b(?:crash(?:es|ing)|fails|hangs|produces|returns|works|we|our)\b",
)
_LOGGED = any_of(
    r"^\S+: (?:error|failed)|^\W*error\b|^\w+_\w+: |\.(?:cpp|cu|c):\d+|\{[\"']|GGML_ASSERT\("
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
    signs = (_WORDS, _A_RESULT, _A_FACT, TITLE)
    worded = (text for text in own if any(sign.search(text) for sign in signs))
    sentences = (text for text in worded if not _NOT_A_SENTENCE.search(text))
    return "\n".join(sentences)[:_MOST_CHARACTERS]


def working_release(prose: str) -> str | None:
    """A release of the engine with which the reporter says that the same launch works."""
    prose = _as_tags(prose)
    stated = (pattern.search(prose) for pattern in _WORKED_IN)
    beside = map(_A_RELEASE.search, observations(prose).working)
    found = next(filter(None, chain(stated, beside)), None)
    return found and found["release"].lower().removeprefix("v")


def first_broken(prose: str) -> str | None:
    """The release with which the trouble began, or "" if the reporter only says that one did."""
    if found := _BROKE_IN.search(_as_tags(prose)):
        return found["release"].lower().removeprefix("v")
    return "" if affirmed(_REGRESSED, prose) else None


def failing_release(prose: str) -> str | None:
    beside = map(_A_RELEASE.search, observations(prose).failing)
    found = next(filter(None, chain([_MOVED_TO.search(prose)], beside)), None)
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


def settings_in(clause: str) -> dict[str, str]:
    return {name: "".join(values) for name, *values in _WITH_VALUE.findall(clause)}


def narrates(error: RootError, prose: str) -> bool:
    """Whether what looks like an error is one of the reporter's own sentences."""
    message = error.message
    if error.type or error.frames or _LOGGED.search(message):
        return False
    told = _NARRATION.search(message) or len(message.split()) > _LONGEST_BARE_ERROR
    return bool(told) and message[:200] in prose


def _as_tags(prose: str) -> str:
    """Writes llama.cpp's build numbers as its tags."""
    return _BUILD_NUMBER.sub(r"b\1", prose)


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
