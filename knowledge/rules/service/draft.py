"""A draft model for speculative decoding that is absent, damaged, or not made for its target."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from load_doctor.knowledge import rules
from load_doctor.knowledge.models.companion_files import UNSEEN, absence, damage
from load_doctor.knowledge.operators.companions import (
    in_companion,
    replace_draft,
    resolve_companion,
)
from load_doctor.knowledge.operators.config import CONFIG
from load_doctor.knowledge.rules import Stage
from load_doctor.knowledge.rules.verdict import advice, finding
from load_doctor.tools.checkpoint.checkpoint import Checkpoint
from load_doctor.tools.checkpoint.shape import Shape
from load_doctor.tools.domain.coverage import Coverage
from load_doctor.tools.domain.findings import Finding
from load_doctor.tools.engines.extras import Drafting
from load_doctor.tools.facts import Facts

STAGE = Stage.LAYOUT
CODES = {
    "draft-not-found": "The draft model's path or Hub id leads to no model.",
    "draft-damaged": "The draft model would not load by itself.",
    "draft-mismatch": "The draft model has another vocabulary or width than its target needs.",
}
# llama.cpp allows vocabularies to differ by this many tokens, and does not compare the first few.
GGUF_SLACK, GGUF_FIRST = 128, 5


def _draft(facts: Facts) -> tuple[Drafting, Checkpoint | None]:
    drafting, path = facts.engine.extras.drafting(facts.call), facts.service.draft_model
    return drafting, facts.companions.load(
        path, drafting.revision
    ) if path and drafting.kind else None


def check(facts: Facts) -> Iterator[Finding]:
    drafting, draft = _draft(facts)
    if draft and draft.source.problem != "opaque":
        yield from islice(_faults(facts, drafting, draft), 1)


def _faults(facts: Facts, drafting: Drafting, draft: Checkpoint) -> Iterator[Finding]:
    path, ggml = draft.source.reference, facts.engine.loader.uses_ggml
    named, otherwise = f"The draft model {path}", replace_draft(facts)
    if ggml and draft.source.problem:
        return  # side_files reports it.
    is_model = (
        draft.source.file and draft.format == "gguf"
        if ggml
        else {CONFIG, "params.json"} & draft.files.keys()
    )
    if not is_model:
        wrong = absence(draft) or ("is not a GGUF file" if ggml else f"holds no {CONFIG}")
        fixes = [] if ggml else resolve_companion(facts, path, CONFIG)
        yield finding("draft-not-found", "access", f"{named} {wrong}", (), [*fixes, *otherwise])
    own = next(_own_faults(facts, draft), None) if drafting.kind == "model" else None
    if broken := own.cause if own else damage(draft):
        fix = advice(
            "checkpoint", f"Repair or download it again; `doctor fix` can serve {path} alone"
        )
        family, evidence = (own.family, own.evidence) if own else ("checkpoint-corrupt", [])
        cause = f"{named} would not load: {broken}"
        repairs = in_companion(path, own.fixes) if own else []
        yield finding("draft-damaged", family, cause, evidence, [*repairs, fix, *otherwise])
    width, wanted = Shape.of(draft.config).hidden, facts.shape.hidden
    width = draft.config.get("target_hidden_size") or width
    by_hand = advice("other-model", "Use a draft model that was made for this target")
    if drafting.kind == "head" and width and wanted and width != wanted:
        cause = f"{named} reads hidden states of size {width}, and the model's have {wanted}"
        yield finding("draft-mismatch", "checkpoint-mismatch", cause, (), [by_hand, *otherwise])
    if (
        drafting.kind == "model"
        and drafting.same_vocabulary
        and (other := _vocabulary(facts, drafting, draft))
    ):
        has_tokenizer = bool(facts.companions.tokenizer_of(draft).vocabulary)
        fixes = [by_hand, *replace_draft(facts, other_vocabulary=has_tokenizer)]
        cause = f"{named} has another vocabulary than its target: {other}"
        yield finding("draft-mismatch", "checkpoint-mismatch", cause, (), fixes)


def _own_faults(facts: Facts, draft: Checkpoint) -> Iterator[Finding]:
    """What the rules on files, config and tensors find when the draft is taken as the model."""
    call, command = facts.call, facts.call.command
    bare = replace(call, command=command.model_copy(update={"argv": command.argv[: call.start]}))
    settings = bare.setting(
        model=draft.source.reference,
        skip_tokenizer=True,
        trust_remote_code=call.is_on("trust_remote_code") or None,
    )
    alone = Facts(bare.edited([settings]), facts.environment, facts.machine, draft, facts.version)
    alone, reads_tokenizer = replace(alone, is_companion=True), facts.engine.loader.uses_ggml
    for rule in rules.modules(facts.engine.loader.uses_ggml):
        if Stage.FILES <= rule.STAGE <= Stage.TENSORS:
            found = (each for each in rule.check(alone) if each.blocks_launch)
            yield from (each for each in found if reads_tokenizer or each.family != "tokenizer")


def _vocabulary(facts: Facts, drafting: Drafting, draft: Checkpoint) -> str | None:
    ggml, sizes = facts.engine.loader.uses_ggml, (Shape.of(draft.config).vocab, facts.shape.vocab)
    if not ggml and all(sizes) and sizes[0] != sizes[1]:
        return f"vocab_size is {sizes[0]:,}, and the target's is {sizes[1]:,}"
    if not drafting.same_tokens:
        return None
    own, target = (
        facts.companions.tokenizer_of(draft).vocabulary,
        facts.companions.tokenizer.vocabulary,
    )
    if own and target and abs(len(own) - len(target)) > GGUF_SLACK * ggml:
        return f"it has {len(own):,} tokens, and the target has {len(target):,}"
    compared = range(GGUF_FIRST * ggml, min(len(own), len(target)))
    moved = (
        token for token, number in own.items() if number in compared and target.get(token) != number
    )
    token = next(moved, None)
    return None if token is None else f"token {own[token]} is {token!r} in the draft only"


def coverage(facts: Facts) -> Iterator[Coverage]:
    if facts.service.draft_model and facts.service.draft_model not in ("ngram", "[ngram]"):
        _, draft = _draft(facts)
        why = "" if draft else f"no rule knows the drafts of the method {facts.service.speculation}"
        why = UNSEEN if draft and draft.source.problem == "opaque" else why
        yield Coverage(aspect="draft model", checked=not why, why=why)
