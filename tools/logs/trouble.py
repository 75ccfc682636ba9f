"""The words in which a reporter tells what goes wrong."""

import re
from typing import Literal

from load_doctor.tools.logs.wordings import CRASHED, any_of

Trouble = Literal["garbage", "hang", "failure"]

_REPLY = (
    r"(?:outputs?|repl(?:y|ies)|responses?|answers?|text|tokens?|completions?|generations?|logits"
    r"|results?|content|transcri\w+|embeddings?|characters|symbols)"
)
_WRONG = (
    r"(?:corrupt\w*|meaningless|random|degenerate|junk|wrong|incorrect|broken|empty|blank|invalid"
    r"|degraded|repetitive|repeated|unreadable|non-finite|all-zero|bad|mangled|scrambled)"
)
PATTERNS: dict[Trouble, re.Pattern[str]] = {
    "garbage": any_of(
        r"(?<!!)(?<!encountered )!{6,}(?!!| Segfault)",
        r"\?{6}|/{6}|@{6}|(?-i:G{10}|\bNaNs?\b)|exclamation (?:mark|point)|乱码|胡言乱语",
        r"garbled|gibberish|garbage(?! collect)|nonsens|incoherent|(?:word|token) salad|mojibake",
        r"degenerat(?:es?|ion|ing)\b|numerically (?:invalid|wrong|incorrect)|U\+FFFD|<unused\d",
        rf"\b{_WRONG}\W{{1,3}}(?:[\w/-]+ ){{0,2}}(?:outputs?|repl(?:y|ies)|answers|completions"
        r"|generations?|logits|responses)\b",
        rf"\b(?:corrupt\w*|meaningless|random|junk|repeated|wrong|incorrect) {_REPLY}\b",
        rf"\b{_REPLY} (?:is|are|gets?|becomes?|comes? (?:back|out)) (?:\w+ly )?(?:{_WRONG})\b",
        rf"\b{_REPLY} (?:corruption|degrad\w+|collapses?)|corrupts (?:[\w-]+ ){{0,2}}{_REPLY}",
        r"silent(?:ly)? (?:\w+ )?(?:corrupt|wrong|incorrect)|repetition loop|loops? (?:for ?ever"
        r"|endlessly)|(?:endless|infinite) (?:repetition|\w+ing loop)",
        r"stops after (?:one|a single|a few|the first|\d) tokens?|immediate(?:ly)? (?:\w+ )?EOS",
        r"(?:one|single|same) (?:token|word|phrase|character) (?:is |gets )?(?:repeated|over and)",
        r"\brepeat(?:s|ing) (?:a|the|one|itself)\b|\b(?:emits?|outputs?|prints?|produces?"
        r"|generates?|returns?) (?:only|nothing but|repeated)\b",
        r"(?:accuracy|gsm8k|score)\W+(?:\w+ ){0,3}(?:collaps|drops?\b|degrad|falls?\b|loss"
        r"|regress|0\.0+\b|0%|zero)|perplexity (?:\w+ )?(?:explo|blow)",
    ),
    "hang": any_of(
        r"\b(?:hangs?|hanging|hung|stuck|freez\w+|frozen|stall(?:s|ed)?|(?:dead|live)lock\w*"
        r"|unresponsive|lock.?ups?|wedge[sd]?)\b|卡住|卡死",
        r"never (?:starts|comes up|becomes (?:ready|healthy)|opens|returns|responds|finishes"
        r"|completes|reaches)|(?:waits?|blocks?|sits?|spins?) (?:there )?(?:forever|indefinitely)",
        r"stops? (?:responding|making progress)|no (?:further|forward) progress",
    ),
    "failure": any_of(
        CRASHED.pattern,
        r"\bfail(?:s|ed|ing|ures?)?\b|\b(?:broken|breaks|broke|unusable|unloadable|kills)\b",
        r"(?:cannot|can't|can not|won't|unable to|no longer|(?:does|do|did|will) ?n[o']t) (?:be )?"
        r"(?:start|load|run|work|boot|serve|launch|deploy|initiali[sz]e)|not (?:working|loading)",
        r"illegal.(?:memory|instruction|address)|access (?:fault|violation)|segmentation fault",
        r"\bSIG(?:SEGV|ABRT|ILL|BUS|FPE)\b|0xc0000\w{3}|\bXid \d|device.?lost|core dump",
        r"\b(?:raises?|throws?|asserts|errors out|exits|aborted)\b|\bOOMs?\b|报错|失败",
        r"\berrors? (?:out )?(?:after|when|while|with)\b|HTTP 500|internal server error",
        r"\b(?:following|this|an) (?:error|exception|traceback)\b|\bunstable\b",
        r"(?:shape|size|dtype) mismatch|no longer fits|returns (?:an? )?(?:error|500)",
        r"acceptance(?: rate)?\W+(?:\w+ ){0,2}(?:zero|0(?:\.0+)?%?(?![.\d]))",
        r"^\W*(?:eval |misc\. )?bug\b|\bis (?:wrong|lost|ignored|rejected)\b|\brefuses to\b",
    ),
}
_DENIED = re.compile(
    r"(?:\bno|\bnot|n't|\bwithout|\bnever|\bzero|\bfix(?:es|ed)|\bavoids|\bresolves|\bprevents)"
    r"(?: an?y?| longer| the| more| report an)? $|\bno (?:[\w-]+ ){1,2}(?<!and )(?<!but )$",
    re.IGNORECASE,
)
_WISH = re.compile(r"^\W{0,3}\[(?:feature|rfc|doc|perf)|feature request", re.IGNORECASE)


def affirmed(pattern: re.Pattern[str], text: str) -> re.Match[str] | None:
    """The first match that the words before it do not deny."""
    found = pattern.finditer(text)
    return next(
        (m for m in found if not _DENIED.search(text[max(0, m.start() - 24) : m.start()])), None
    )


def trouble_in(text: str) -> Trouble | None:
    return next((name for name, words in PATTERNS.items() if affirmed(words, text)), None)


def contradicts(title: str, trouble: Trouble) -> bool:
    """Whether a report's title tells of another kind of trouble than one that its text touches."""
    if trouble == "failure" or affirmed(PATTERNS[trouble], title):
        return False
    return bool(CRASHED.search(title) or affirmed(PATTERNS["hang"], title))


def is_wish(prose: str) -> bool:
    return bool(_WISH.search(prose))
