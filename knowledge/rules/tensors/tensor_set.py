"""Tensors that the model needs and lacks, and tensors that it has no place for."""

import re
from collections import Counter
from collections.abc import Iterator

from load_doctor.knowledge.models.leftovers import IGNORED, TRAINING
from load_doctor.knowledge.models.tensor_layout import HEAD, TensorLayout, tensor_layout_of
from load_doctor.knowledge.operators.files import restore_by_hand
from load_doctor.knowledge.operators.tensors import drop_unread
from load_doctor.knowledge.rules import Stage
from load_doctor.knowledge.rules.tensors.tensor_names import is_wrapped
from load_doctor.knowledge.rules.verdict import advice, finding
from load_doctor.tools import units
from load_doctor.tools.domain.findings import Finding
from load_doctor.tools.facts import Facts
from load_doctor.tools.trial.symptoms import SKIPPED

STAGE = Stage.TENSORS
CODES = {
    "tensors-missing": "Weights that the model needs are in no file.",
    "tensors-extra": "The files hold tensors that inference never reads, and the engine refuses.",
    "tensors-foreign": "The layers hold tensors that this architecture has no place for.",
}
_NAME_ITS_ARCHITECTURE = (
    "Name the architecture that it was trained as in config.json, or serve it with its own "
    "code. These tensors take part in its computation, so dropping them makes another model"
)
_PROJECTION = re.compile(r"\b(([qo]|up|down|out)_proj|fc[12]|dense\w*|query_key_value)\.")
_LAYER = re.compile(r"(.*?\.(?:layers|h|blocks)\.)(\d+)\.(.*)")


def check(facts: Facts) -> Iterator[Finding]:
    checkpoint = facts.checkpoint
    if not checkpoint.complete or checkpoint.format == "gguf" or is_wrapped(facts):
        return
    layout = tensor_layout_of(facts)
    if missing := list(layout.missing()) if layout else _gaps(facts):
        yield lost(facts, f"No file holds {units.some(missing, 2)}")
    yield from _extra(facts, layout)


def lost(facts: Facts, cause: str, *evidence: str) -> Finding:
    cause += ". The engine may start all the same, on uninitialized memory"
    fix = restore_by_hand(facts, "the weights")
    return finding("tensors-missing", "checkpoint-corrupt", cause, evidence, [fix])


def _gaps(facts: Facts) -> list[str]:
    """For any architecture: tensors that the index lists, or that all other layers have."""
    tensors = facts.checkpoint.tensors
    promised = [n for n in facts.checkpoint.index if n not in tensors and _LAYER.match(n)]
    if promised := [name for name in promised if not IGNORED.search(name)]:
        return promised
    stacks: dict[str, dict[int, set[str]]] = {}
    prefix, inside = "\0", set[str]()
    for name in tensors:
        # A layer's tensors come together, so most names need no match.
        if not name.startswith(prefix):
            if not (match := _LAYER.match(name)):
                continue
            prefix = name[: match.start(3)]
            inside = stacks.setdefault(match[1], {}).setdefault(int(match[2]), set())
        inside.add(name.removeprefix(prefix))
    for start, layers in stacks.items():
        (usual, count), *_ = Counter(map(frozenset, layers.values())).most_common()
        odd = next((number for number, names in layers.items() if names < usual), None)
        if odd is None or not count == len(layers) - 1 > 2:
            continue
        absent = sorted(usual - layers[odd])
        # The first and last layers often go without a norm or a gate, but not a projection.
        if 0 < odd < max(layers) or all(map(_PROJECTION.search, absent)):
            return [f"{start}{odd}.{name}" for name in absent]
    return []


def _extra(facts: Facts, layout: TensorLayout | None) -> Iterator[Finding]:
    tensors, error = facts.checkpoint.tensors, facts.report and facts.report.error
    heads = ("v_head.", "value_head.", "optimizer.") if facts.generates else ()
    extra, foreign = [name for name in tensors if name.startswith(heads)], []
    if layout:
        marked = (n for n in tensors if not n.endswith((".weight", ".bias")) and TRAINING.search(n))
        strange = dict(layout.unexpected()) | dict.fromkeys([*marked, *layout.predicting], False)
        extra = [name for name in strange if not IGNORED.search(name)]
        learnt = (
            n for n in extra if not TRAINING.search(n) and tensors[n].dtype.startswith(("F", "BF"))
        )
        foreign = [name for name in learnt if strange[name]]
        # An output matrix under another name must not be dropped.
        if not layout.tied and not layout.has(HEAD):
            foreign += [
                n for n in extra if tensors[n].shape == (facts.shape.vocab, facts.shape.hidden)
            ]
    if foreign:
        cause = f"The model has parts that {facts.architecture} has no place for"
        seen, fix = f"tensors: {units.some(foreign)}", advice("config", _NAME_ITS_ARCHITECTURE)
        yield finding("tensors-foreign", "checkpoint-mismatch", cause, [seen], [fix])
    # An engine that only warns of skipped tensors still fails verification.
    elif extra and (facts.engine.loader.refuses_extra_tensors or (error and error.type == SKIPPED)):
        cause = f"{facts.architecture} never reads {units.counted(len(extra), 'tensor')}, "
        cause += "and the engine refuses what it cannot place"
        seen = f"tensors: {units.some(extra)}"
        yield finding(
            "tensors-extra", "checkpoint-mismatch", cause, [seen], [drop_unread(facts, extra)]
        )
