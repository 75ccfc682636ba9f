"""Faults of a GGUF file, of any architecture, that llama.cpp's error points to."""

import re
from collections.abc import Iterator

from load_doctor.knowledge.models.gguf_model import GgufModel
from load_doctor.knowledge.operators.gguf_reconcile import (
    cut_gguf_vocabulary,
    pad_gguf_vocabulary,
    restore_gguf_key,
    restore_gguf_settings,
    retype_gguf_key,
    widen_gguf_vectors,
)
from load_doctor.knowledge.rules import Stage
from load_doctor.knowledge.rules.verdict import finding
from load_doctor.tools.domain.findings import Family, Finding, Fix
from load_doctor.tools.facts import Facts
from load_doctor.tools.trial.symptoms import DEGENERATE

STAGE = Stage.SILENT
CODES = {
    "gguf-vector-type": "Norms or biases are stored in 16 bits, and ggml needs F32.",
    "gguf-not-as-converted": "The output is nonsense, and the metadata is not the config's.",
}


def check(facts: Facts) -> Iterator[Finding]:
    error, model = facts.report and facts.report.error, GgufModel.of(facts)
    if not facts.report or not error or not model:
        return

    def found(code: str, family: Family, cause: str, fixes: list[Fix]) -> list[Finding]:
        return [finding(code, family, cause, fixes=fixes, confidence="likely")] if fixes else []

    if said := re.search(r"key not found in model: ([\w.-]+)", error.message):
        cause = f"{model.file} lacks {said[1]}, which llama.cpp needs"
        yield from found(
            "gguf-key-missing", "model-config", cause, restore_gguf_key(facts, said[1])
        )
    elif said := re.search(
        r"key (\S+) has wrong type (\w+) but expected type (\w+)", error.message
    ):
        cause = f"{said[1]} is stored as {said[2]}, and llama.cpp reads it only as {said[3]}"
        yield from found(
            "gguf-key-type", "model-config", cause, retype_gguf_key(facts, said[1], said[3])
        )
    elif "token_embd.weight' has wrong shape" in error.message:
        cause = f"The embedding of {model.file} does not have one row for each token"
        fixes = [*pad_gguf_vocabulary(facts), *cut_gguf_vocabulary(facts)]
        yield from found("gguf-tensor-shape", "checkpoint-mismatch", cause, fixes)
    elif error.type == DEGENERATE:
        cause = f"The metadata of {model.file} differs from the config.json beside it"
        yield from found(
            "gguf-not-as-converted", "model-config", cause, restore_gguf_settings(facts)
        )
    elif re.search(
        r"unsupported types|GGML_TYPE_F32|binary-ops|sizeof\(float\)", facts.report.text
    ):
        cause = f"{model.file} stores its norms or biases in 16 bits"
        yield from found(
            "gguf-vector-type", "checkpoint-mismatch", cause, widen_gguf_vectors(facts)
        )
