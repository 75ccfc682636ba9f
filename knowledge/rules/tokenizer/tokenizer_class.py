"""A tokenizer_class that makes Transformers 5 replace the pre-tokenizer of tokenizer.json."""

from collections.abc import Iterator

from load_doctor.knowledge.operators.config import set_config
from load_doctor.knowledge.operators.tokenizer import SETTINGS
from load_doctor.knowledge.rules import Stage
from load_doctor.knowledge.rules.verdict import finding
from load_doctor.tools.domain.findings import Finding
from load_doctor.tools.facts import Facts
from load_doctor.tools.trial.symptoms import DEGENERATE, GARBLED

STAGE = Stage.SILENT
CODES = {"tokenizer-class-wrong": "The tokenizer's class splits text unlike its tokenizer.json."}
_FILE = "tokenizer.json"
_PLAIN = "PreTrainedTokenizerFast"


def check(facts: Facts) -> Iterator[Finding]:
    checkpoint = facts.checkpoint
    stored = checkpoint.files.get(_FILE)
    if not stored or not stored.path or facts.call.get("tokenizer"):
        return
    settings = checkpoint.document(SETTINGS).data
    named = settings.get("tokenizer_class")
    if named in (None, _PLAIN, "TokenizersBackend") or "auto_map" in settings:
        return
    symptom = facts.report and facts.report.error and facts.report.error.type
    # SGLang restores the stored pre-tokenizer, and Transformers ignores the class for other types.
    exposed = (
        facts.engine.loader.obeys_tokenizer_class and facts.config.get("model_type") == "llama"
    )
    rebuilds = exposed and facts.environment.major("transformers") >= 5
    # The pre-tokenizer comes before the vocabulary in tokenizer.json, so 4 MB is enough to find it.
    suspect = rebuilds and "Llama" in str(named)
    foreign = suspect and b'"ByteLevel"' in checkpoint.read(_FILE, 0, 4 << 20)
    seen = symptom == GARBLED or (foreign and symptom == DEGENERATE)
    if not (seen or foreign):
        return
    yield finding(
        "tokenizer-class-wrong",
        "tokenizer",
        f"{named} brings its own rules for spaces, which may not suit this vocabulary",
        [f"{SETTINGS}: tokenizer_class = {named}", *[f"{_FILE}: a byte-level tokenizer"] * foreign],
        set_config(facts, {"tokenizer_class": _PLAIN}, SETTINGS),
        # Transformers also corrects some models by their name.
        confidence="likely" if seen else "possible",
        severity="error" if seen else "warning",
    )
