"""Faults in how a script or a manifest is written, whatever the engine's flags are."""

from collections.abc import Iterator
from pathlib import Path

from load_doctor.knowledge.operators.launch import mend
from load_doctor.knowledge.rules import Stage
from load_doctor.knowledge.rules.verdict import finding
from load_doctor.tools.domain.findings import Finding
from load_doctor.tools.facts import Facts

STAGE = Stage.COMMAND
CODES = {
    "script-line-ends": "A shell script has Windows line ends.",
    "script-encoding": "A shell script is saved as UTF-16, or with a byte-order mark.",
    "space-after-backslash": "A space after a backslash ends the command early.",
    "command-cut-short": "Flags stand on a line that is not part of the command.",
    "service-sets-vllm-port": "A Kubernetes Service named vllm gives every pod a bad VLLM_PORT.",
    "gpu-list-unquoted": "Docker's --gpus has a list of devices without its inner quotes.",
}
_TEXTS = {
    "gpu-list-unquoted": (
        "Docker splits --gpus at commas, takes the last number for a count, and refuses to start",
        "Put the list in double quotes that reach Docker",
    ),
    "script-line-ends": (
        "The script has Windows line ends, which a shell on Linux takes as part of each line",
        "Save it with LF line ends",
    ),
    "script-encoding": (
        "A shell cannot read UTF-16, and takes a byte-order mark as part of the first line",
        "Save it as UTF-8 without a byte-order mark",
    ),
    "space-after-backslash": (
        "A space follows a backslash, so the command ends there and loses the flags below",
        "Remove the space",
    ),
    "command-cut-short": (
        "The command ends before this line, so the engine never gets these flags",
        "End each line of the command with a backslash, with no comment or blank line between",
    ),
    "service-sets-vllm-port": (
        "A Service named vllm makes Kubernetes set VLLM_PORT=tcp://..., which vLLM refuses",
        "Switch the variables of Services off for this pod; their DNS names still work",
    ),
}


def check(facts: Facts) -> Iterator[Finding]:
    for flaw in facts.form.launch.flaws if facts.form else ():
        if flaw.kind == "service-sets-vllm-port" and facts.engine.variable_prefix != "VLLM_":
            continue
        (cause, summary), where = _TEXTS[flaw.kind], flaw.location
        shown = [f"{Path(where.path).name}:{where.line}: {flaw.shown}"]
        fixes, level = mend(flaw, summary), "error" if flaw.fatal else "warning"
        yield finding(flaw.kind, "arguments", cause, shown, fixes, severity=level, location=where)
