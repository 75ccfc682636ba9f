"""Operators on how the tokenizer encodes and decodes, and on which one is used."""

from typing import Any

from load_doctor.knowledge.operators import operator
from load_doctor.knowledge.operators.options import edit_settings
from load_doctor.knowledge.operators.tokenizer import has_vocabulary
from load_doctor.tools.domain.change import EditJson
from load_doctor.tools.domain.findings import Fix
from load_doctor.tools.facts import Facts
from load_doctor.tools.tokenizer.round_trip import SAMPLE, round_trip
from load_doctor.tools.tokenizer.stored import FILE

_BYTES = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": True, "use_regex": True}
_SPACES = [
    {"type": "Replace", "pattern": {"String": "\u2581"}, "content": " "},
    {"type": "ByteFallback"},
    {"type": "Fuse"},
    {"type": "Strip", "content": " ", "start": 1, "stop": 0},
]
_PIPELINES: dict[str, dict[str, Any]] = {
    "a byte-level decoder": {"decoder": _BYTES},
    "a SentencePiece decoder": {"decoder": {"type": "Sequence", "decoders": _SPACES}},
    "a byte-level pre-tokenizer and decoder": {"pre_tokenizer": _BYTES, "decoder": _BYTES},
}


def _edit(facts: Facts, summary: str, values: dict[str, Any], safety: str = "safe") -> list[Fix]:
    if facts.companions.separate_tokenizer:
        return []  # Only the model's own folder has an overlay.
    change = EditJson(file=FILE, set=values)
    return [
        Fix.model_validate(
            {"kind": "config", "safety": safety, "summary": summary, "changes": [change]}
        )
    ]


@operator
def repair_decoder(facts: Facts) -> list[Fix]:
    """Give tokenizer.json the decoder with which a text survives being encoded and decoded."""
    stored = facts.companions.tokenizer.alphabet
    for name, steps in _PIPELINES.items() if stored else ():
        if round_trip({**(stored or {}), **steps}) == SAMPLE:
            # The round trip proves a decoder. It does not prove how words were split in training.
            safety = "tradeoff" if "pre_tokenizer" in steps else "safe"
            return _edit(
                facts, f"Give {FILE} {name}, with which the text comes back", steps, safety
            )
    return []


def add_one_bos(facts: Facts) -> list[Fix]:
    """Make the post-processor of tokenizer.json add each leading special token once."""

    def once(step: dict[str, Any]) -> dict[str, Any]:
        if "processors" in step:
            return step | {"processors": [once(inner) for inner in step["processors"]]}
        lists = {key: step[key] for key in ("single", "pair") if key in step}
        return step | {
            k: [p for n, p in enumerate(v) if not n or p != v[n - 1]] for k, v in lists.items()
        }

    step = once(facts.companions.tokenizer.pipeline["post_processor"])
    return _edit(facts, f"Let {FILE} add it once", {"post_processor": step})


def use_own_tokenizer(facts: Facts) -> list[Fix]:
    fix = edit_settings(facts, "Use the checkpoint's own tokenizer", "tradeoff", tokenizer=None)
    return [fix] if has_vocabulary(facts.checkpoint.files) else []
