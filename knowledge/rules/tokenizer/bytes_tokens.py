"""A tokenizer whose tokens are bytes, under a guided-decoding adapter that expects text."""

import re
from collections.abc import Iterator
from contextlib import suppress

from load_doctor.knowledge.rules import Stage
from load_doctor.tools.domain.change import PatchSource
from load_doctor.tools.domain.findings import Finding, Fix
from load_doctor.tools.facts import Facts

STAGE = Stage.HOST
CODES = {"bytes-tokens": "Guided decoding crashes on a tokenizer whose tokens are bytes."}
_ADAPTERS = (
    "vllm/model_executor/guided_logits_processors.py",
    "vllm/model_executor/guided_decoding/outlines_logits_processors.py",
)
_UNGUARDED = "if token.startswith(SPIECE_UNDERLINE) or"
_GUARDED = "if isinstance(token, str) and token.startswith(SPIECE_UNDERLINE) or"
# tiktoken's table of ranks is keyed by bytes.
_BYTES_VOCABULARY = re.compile(
    r"def get_vocab\(self\)(\s*->\s*[\w.]*[dD]ict\[bytes\b|[^:]*:\s+return self\.mergeable_ranks\b)"
)


def check(facts: Facts) -> Iterator[Finding]:
    if facts.engine.name != "vllm":
        return
    adapter = next((p for p in _ADAPTERS if facts.environment.text(p).count(_UNGUARDED) == 1), None)
    if adapter is None:
        return
    failed = facts.report is not None and "startswith first arg must be bytes" in facts.report.text
    tokenizer = _bytes_tokenizer(facts)
    if not tokenizer and not failed:
        return
    patch = PatchSource(path=adapter, old=_UNGUARDED, new=_GUARDED)
    yield Finding(
        code="bytes-tokens",
        family="engine-bug",
        confidence="proven",
        severity="error" if failed else "warning",
        cause="The tokenizer's tokens are bytes, and vLLM's adapter for outlines compares them "
        "with text: the server starts, and the first guided request fails",
        evidence=[
            f"{tokenizer}: get_vocab returns bytes" if tokenizer else "log: a token was bytes",
            f"{adapter}: token.startswith(SPIECE_UNDERLINE), with no check of the type",
        ],
        fixes=[
            Fix(
                kind="source",
                safety="risky",
                summary="Add a type guard to the adapter, as vLLM 0.6.6 did",
                changes=[patch],
            ),
            Fix(
                kind="package",
                safety="manual",
                summary="Upgrade to vLLM 0.6.6 or later; 0.23.0 is the last that runs Qwen-1",
            ),
        ],
    )


def _bytes_tokenizer(facts: Facts) -> str | None:
    """The file of the checkpoint's own tokenizer class, which is read and never run."""
    classes = facts.checkpoint.document("tokenizer_config.json").data.get("auto_map")
    classes = classes.get("AutoTokenizer") if isinstance(classes, dict) else classes
    if facts.call.get("tokenizer") or not isinstance(classes, list):
        return None
    for name in (
        f"{c.rpartition('--')[2].rpartition('.')[0]}.py" for c in classes if type(c) is str
    ):
        with suppress(OSError):
            entry = facts.checkpoint.files.get(name)
            if entry and _BYTES_VOCABULARY.search(entry.read(0, 1 << 20).decode(errors="replace")):
                return name
    return None
