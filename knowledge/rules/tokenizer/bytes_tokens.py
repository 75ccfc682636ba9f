"""A tokenizer whose tokens are bytes, under a guided-decoding adapter that expects text."""

import re
from collections.abc import Iterator

from load_doctor.knowledge.operators.packages import patch_source
from load_doctor.knowledge.rules import Stage
from load_doctor.knowledge.rules.verdict import advice, finding
from load_doctor.tools.domain.findings import Finding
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
_BYTES_VOCABULARY = (
    r"def get_vocab\(self\)(\s*->\s*[\w.]*[dD]ict\[bytes\b|[^:]*:\s+return self\.mergeable_ranks\b)"
)


def check(facts: Facts) -> Iterator[Finding]:
    own = (path for path in _ADAPTERS if path.startswith(f"{facts.engine.package}/"))
    adapter = next((p for p in own if facts.environment.text(p).count(_UNGUARDED) == 1), None)
    if adapter is None:
        return
    failed = facts.report is not None and "startswith first arg must be bytes" in facts.report.text
    tokenizer = _bytes_tokenizer(facts)
    if not tokenizer and not failed:
        return
    summary = "Add a type guard to the adapter, as vLLM 0.6.6 did"
    upgrade = "Upgrade to vLLM 0.6.6 or later; 0.23.0 is the last that runs Qwen-1"
    yield finding(
        "bytes-tokens",
        "engine-bug",
        "The tokenizer's tokens are bytes, and vLLM's adapter for outlines compares them "
        "with text: the server starts, and the first guided request fails",
        [
            f"{tokenizer}: get_vocab returns bytes" if tokenizer else "log: a token was bytes",
            f"{adapter}: token.startswith(SPIECE_UNDERLINE), with no check of the type",
        ],
        [patch_source(summary, adapter, _UNGUARDED, _GUARDED), advice("package", upgrade)],
        severity="error" if failed else "warning",
    )


def _bytes_tokenizer(facts: Facts) -> str | None:
    """The file of the checkpoint's own tokenizer class, which is read and never run."""
    classes = facts.checkpoint.document("tokenizer_config.json").data.get("auto_map")
    classes = classes.get("AutoTokenizer") if isinstance(classes, dict) else classes
    if facts.call.get("tokenizer") or not isinstance(classes, list):
        return None
    names = (f"{c.rpartition('--')[2].rpartition('.')[0]}.py" for c in classes if type(c) is str)
    sources = ((name, facts.checkpoint.read(name).decode(errors="replace")) for name in names)
    return next((name for name, source in sources if re.search(_BYTES_VOCABULARY, source)), None)
