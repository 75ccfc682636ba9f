"""Damage to the JSON that bitsandbytes stores as a byte tensor beside each 4-bit weight."""

from collections.abc import Iterator

from load_doctor.knowledge.operators.quant_state import (
    quant_states,
    restore_quant_states,
    stored_text,
)
from load_doctor.knowledge.rules import Stage
from load_doctor.knowledge.rules.verdict import advice, finding
from load_doctor.tools import units
from load_doctor.tools.domain.findings import Finding
from load_doctor.tools.facts import Facts

STAGE = Stage.FILES
CODES = {"quant-state-damaged": "A bitsandbytes quant_state tensor does not hold its JSON."}


def check(facts: Facts) -> Iterator[Finding]:
    checkpoint = facts.checkpoint
    if not (damaged := [name for name, state in quant_states(checkpoint).items() if not state]):
        return
    files = units.some(sorted({checkpoint.tensors[name].file for name in damaged}))
    raw = stored_text(checkpoint, damaged[0])
    content = "only zeros" if not any(raw) else f"bytes that begin {raw[:8].hex(' ')}"
    by_hand = f"Copy {files} again from where it was made, or quantize the model again"
    yield finding(
        "quant-state-damaged",
        "checkpoint-corrupt",
        f"The quant_state of {units.counted(len(damaged), '4-bit weight')} is not the JSON "
        f"that bitsandbytes wrote: {files} is damaged behind a sound header",
        [f"{checkpoint.tensors[damaged[0]].file}: {damaged[0]} holds {content}"],
        [*restore_quant_states(facts), advice("checkpoint", by_hand)],
    )
