"""Faults of a model that an engine imports into its own store, as that engine reports them."""

from collections.abc import Iterator

from load_doctor.knowledge.models.gguf_model import GgufModel
from load_doctor.knowledge.operators.companions import from_edit
from load_doctor.knowledge.rules import Stage
from load_doctor.knowledge.rules.verdict import advice, verdict
from load_doctor.tools.domain.coverage import Coverage
from load_doctor.tools.domain.findings import Family, Finding
from load_doctor.tools.engines.extras import Inspected
from load_doctor.tools.facts import Facts

STAGE = Stage.MEMORY
CODES = {
    "store-damaged": "A blob or manifest in Ollama's store is missing or damaged.",
    "import-architecture-unknown": "The installed Ollama does not know the architecture.",
    "import-template-missing": "A Modelfile has no TEMPLATE, and Ollama finds none in the model.",
    "import-stop-missing": "A Modelfile's TEMPLATE ends an answer with a token that is no stop.",
    "import-context-too-large": "The KV cache for a Modelfile's num_ctx exceeds all memory.",
}
_FAMILIES: dict[str, Family] = {
    "store-damaged": "checkpoint-corrupt",
    "import-architecture-unknown": "architecture",
    "import-context-too-large": "memory",
}


def coverage(facts: Facts) -> Iterator[Coverage]:
    if facts.engine.extras.import_faults and facts.environment.program and GgufModel.of(facts):
        yield Coverage(aspect="architecture", checked=True)


def check(facts: Facts) -> Iterator[Finding]:
    if (faults := facts.engine.extras.import_faults) is None:
        return
    model, companions = GgufModel.of(facts), facts.companions
    seen = Inspected(
        metadata=model.metadata if model else {},
        end_token=lambda: companions.tokenizer.special_tokens.get("eos_token", ""),
        token_id=lambda token: companions.tokenizer.id_of(token),
        program=facts.environment.program,
        machine=facts.machine,
        deep=facts.checkpoint.depth == "deep",
    )
    for fault in faults(facts.call, seen):
        family = _FAMILIES.get(fault.code, "tokenizer")
        if isinstance(fault.fix, str):
            fix = advice("other", fault.fix)
        else:
            fix = from_edit(fault.fix, "tradeoff" if fault.tradeoff else "safe")
            fix = fix.model_copy(update={"gives_up": "context"}) if family == "memory" else fix
        evidence = [f"command: {facts.call.shown('model')}"]
        yield verdict(fault.code, family, fault.cause, evidence, [fix], certain=fault.certain)
