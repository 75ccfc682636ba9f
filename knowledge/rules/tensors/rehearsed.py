"""What the engine's own code said when the load was rehearsed.

This rule runs after the others and sees their findings. Where it has a verdict on the tensors, it
overrules the rules that only have our tables of tensor names to go by.
"""

from collections.abc import Iterable, Iterator

from load_doctor.knowledge.models.leftovers import IGNORED, is_leftover
from load_doctor.knowledge.operators import named
from load_doctor.knowledge.operators.files import restore_by_hand
from load_doctor.knowledge.rules import Stage
from load_doctor.knowledge.rules.verdict import finding
from load_doctor.tools import units
from load_doctor.tools.domain.coverage import Coverage
from load_doctor.tools.domain.findings import Family, Finding, Fix
from load_doctor.tools.domain.rehearsal import LoadStage, Refusal, Rehearsal
from load_doctor.tools.facts import Facts

STAGE = Stage.TENSORS
REFUSED = "engine-refuses"
CODES = {
    REFUSED: "In a rehearsal, the engine raised an error on the flags, config or tokenizer.",
    "tensors-misnamed": "The engine finds no use for some tensors, and lacks others.",
    "tensors-misshapen": "Tensors have another shape than the engine's model needs.",
    "tensors-unexpected": "The engine's loader raises an error on tensors that it does not know.",
}
_FROM_TABLES = {
    *("tensors-missing", "tensors-extra", "tensors-foreign", "tensor-names-wrapped"),
    *("tensor-shapes-differ", "config-dimension-wrong", "config-count-wrong"),
}
# These also cover tensors that a loader skips silently, although the model was trained with them.
_ABOUT_SKIPPED = {"tensors-foreign", "config-count-wrong"}
_STAGES: dict[LoadStage, tuple[Family, str, str]] = {
    "flags": ("arguments", "flags", "refuses these flags"),
    "config": ("model-config", "config", "refuses this configuration"),
    "tokenizer": ("tokenizer", "tokenizer", "cannot load the tokenizer"),
    "model": ("model-config", "architecture", "cannot build the model"),
    "tensors": ("checkpoint-mismatch", "tensors", "cannot load the weights"),
}
"""Each with its family, its aspect of the coverage, and what the engine does."""


def check(facts: Facts) -> Iterator[Finding]:
    rehearsal = facts.rehearsal
    if not rehearsal.faults:
        return
    refusal = rehearsal.refusal
    early = refusal is not None and refusal.stage != "tensors"
    found = (
        _refused(facts, refusal)
        if refusal and (early or not rehearsal.lists_faults)
        else _tensors(facts)
    )
    fixes = [*(fix for fix in _candidates(facts) if not _harms(facts, fix)), *found.fixes]
    update: dict[str, object] = {"origin": "rehearsal", "fixes": fixes}
    if not rehearsal.exact:
        caveat = "rehearsal: ran without the checkpoint's own code, which may define other defaults"
        update |= {"confidence": "likely", "severity": "warning"}
        update["evidence"] = [*found.evidence, caveat]
    yield found.model_copy(update=update)


def review(facts: Facts, findings: list[Finding]) -> list[Finding]:
    """The other rules' findings with this one's, less those that the rehearsal disproves."""
    blockers = [found for found in findings if found.blocks_launch]
    guesses = [found for found in blockers if found.code in _FROM_TABLES]
    # The engine would only repeat such a fault, and less clearly. Once it is repaired, we ask.
    if any(f not in guesses and f.family not in ("memory", "distributed") for f in blockers):
        return findings
    rehearsal = facts.rehearsal
    if "tensors" not in rehearsal.checked or not rehearsal.exact:
        return findings if guesses else [*findings, *check(facts)]
    others = [found for found in findings if found not in guesses]
    upheld = [kept for found in guesses if (kept := _upheld(facts, found))]
    fixes = (fix for found in upheld for fix in found.fixes if fix.changes)
    if any(facts.rehearse(fix.changes).improves_on(rehearsal) for fix in fixes):
        return [*upheld, *others]
    own = list(check(facts))
    if any(fix.changes for found in own for fix in found.fixes):
        return [*own, *others]
    # The tables can say more about a cause, but they may not name every tensor.
    same = {found.code for found in own} & {found.code for found in upheld}
    advice = [fix for found in upheld if found.code in same for fix in found.fixes]
    own = [found.model_copy(update={"fixes": advice or found.fixes}) for found in own]
    return [*own, *(found for found in upheld if found.code not in same), *others]


def coverage(facts: Facts) -> Iterator[Coverage]:
    rehearsal = facts.rehearsal
    for stage in rehearsal.checked if rehearsal.exact else ():
        yield Coverage(aspect=_STAGES[stage][1], checked=True, why="rehearsed in the engine")
    whole = "tensors" in rehearsal.checked or rehearsal.refusal is not None
    why = "" if whole else rehearsal.why_not
    if not rehearsal.exact:
        whole, why = False, "the launch runs the checkpoint's own code, and a rehearsal does not"
    yield Coverage(aspect="rehearsal", checked=whole, why=why)


def _upheld(facts: Facts, found: Finding) -> Finding | None:
    """A finding from the tables, without the fixes that make things worse. None if it is wrong."""
    rehearsal = facts.rehearsal
    if not rehearsal.faults:
        # An engine may log the tensors that it skips, and the launch is then not accepted.
        about_skipped = found.code in _ABOUT_SKIPPED or facts.report is not None
        return found if about_skipped and _strays(rehearsal) else None
    fixes = [fix for fix in found.fixes if not _harms(facts, fix)]
    if any(fix.changes for fix in found.fixes) and not any(fix.changes for fix in fixes):
        return None
    if found.code == "tensors-missing" and not rehearsal.missing and rehearsal.lists_faults:
        return None
    return found.model_copy(update={"fixes": fixes})


def _harms(facts: Facts, fix: Fix) -> bool:
    after = facts.rehearse(fix.changes) if fix.changes else Rehearsal()
    return bool(after.faults) and facts.rehearsal.improves_on(after)


def _candidates(facts: Facts) -> Iterable[Fix]:
    operators = (
        named().get(name) for name in ("align_tensors", "reconcile_config", "reconcile_gguf")
    )
    return [fix for operator in operators if operator for fix in operator(facts)]


def _strays(rehearsal: Rehearsal) -> list[str]:
    """Stored tensors that go unused, other than those that always do."""
    ignored = (n for n in rehearsal.ignored if not IGNORED.search(n) and "lm_head" not in n)
    return [*rehearsal.unexpected, *ignored]


def _raised(refusal: Refusal | None) -> list[str]:
    if refusal is None:
        return []
    return [f"{frame.file}:{frame.line}: {frame.code}" for frame in refusal.frames[-1:]]


def _refused(facts: Facts, refusal: Refusal) -> Finding:
    family, _, does = _STAGES[refusal.stage]
    family = "dependency" if refusal.type == "ModuleNotFoundError" else family
    cause = f"{facts.engine.title} {does}: {refusal}"
    return finding(REFUSED, family, cause, _raised(refusal))


def _tensors(facts: Facts) -> Finding:
    rehearsal, stored = facts.rehearsal, facts.checkpoint.tensors
    missing, refusal = rehearsal.missing, rehearsal.refusal
    model = facts.architecture or "The model"
    strays = [name for name in _strays(rehearsal) if not is_leftover(name)]
    evidence = [
        f"{name}: stored as {list(stored[name].shape)}, needed as {list(shape)}"
        for name, shape in list(rehearsal.misshapen.items())[:3]
    ]
    evidence += [f"missing: {units.some(missing)}"] if missing else []
    unused = strays if missing else rehearsal.unexpected
    evidence += [f"not used: {units.some(unused)}"] if unused else []
    if refusal:
        evidence.append(f"{facts.engine.title}: {_shortened(str(refusal))}")
    silent = "" if refusal else f". {facts.engine.title} would start anyway, on wrong weights"
    restore = [restore_by_hand(facts, "the weights")]
    if rehearsal.misshapen:
        cause = f"{model} needs another shape for {units.some(rehearsal.misshapen, 1)}{silent}"
        return finding("tensors-misshapen", "checkpoint-mismatch", cause, evidence, restore)
    if not missing:
        cause = f"{model} has no place for {units.some(rehearsal.unexpected, 1)}"
        return finding("tensors-unexpected", "checkpoint-mismatch", cause, evidence)
    shapes = {tuple(sorted(shape)) for shape in missing.values()}
    alike = (n for n in strays if tuple(sorted(stored[n].shape)) in shapes)
    # Prediction layers are skipped by design, and have the same shapes as the other layers.
    misnamed = len(strays) <= 3 * len(missing) and any(alike)
    if misnamed or set(strays) & set(rehearsal.unexpected):
        needed, unneeded = units.some(missing, 1), units.some(strays, 1)
        cause = f"{model} needs {needed}, and has no use for {unneeded}"
        return finding("tensors-misnamed", "checkpoint-mismatch", cause + silent, evidence, restore)
    cause = f"No file holds {units.some(missing, 2)}{silent}"
    return finding("tensors-missing", "checkpoint-corrupt", cause, evidence[1:], restore)


def _shortened(message: str) -> str:
    return message if len(message) <= 160 else f"{message[:157]}..."
