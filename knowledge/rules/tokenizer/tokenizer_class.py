"""A tokenizer class from which Transformers 5 builds another tokenizer than tokenizer.json."""

from collections.abc import Iterator

from load_doctor.knowledge.rules import Stage
from load_doctor.tools.domain.change import EditJson
from load_doctor.tools.domain.findings import Finding, Fix
from load_doctor.tools.facts import Facts
from load_doctor.tools.trial.symptoms import DEGENERATE, GARBLED

STAGE = Stage.SILENT
CODES = {"tokenizer-class-wrong": "The tokenizer's class splits text unlike its tokenizer.json."}
SETTINGS = "tokenizer_config.json"
_PLAIN = "PreTrainedTokenizerFast"


def check(facts: Facts) -> Iterator[Finding]:
    checkpoint = facts.checkpoint
    stored = checkpoint.files.get("tokenizer.json")
    if not stored or not stored.path or facts.call.get("tokenizer"):
        return
    settings = checkpoint.document(SETTINGS).data
    named = settings.get("tokenizer_class")
    if named in (None, _PLAIN, "TokenizersBackend") or "auto_map" in settings:
        return
    symptom = facts.report and facts.report.error and facts.report.error.type
    # SGLang puts the stored steps back, and Transformers overrules the class for many other types.
    exposed = facts.engine.name == "vllm" and facts.config.get("model_type") == "llama"
    rebuilds = exposed and facts.environment.major("transformers") >= 5
    # Its steps stand before the vocabulary, and after the added tokens.
    foreign = rebuilds and "Llama" in str(named) and b'"ByteLevel"' in stored.read(0, 4 << 20)
    seen = symptom == GARBLED or (foreign and symptom == DEGENERATE)
    if not (seen or foreign):
        return
    change = EditJson(file=SETTINGS, set={"tokenizer_class": _PLAIN})
    summary = "Have tokenizer.json read as it stands"
    yield Finding(
        code="tokenizer-class-wrong",
        family="tokenizer",
        # Transformers also corrects some models by their name.
        confidence="likely" if seen else "possible",
        severity="error" if seen else "warning",
        cause=f"{named} brings its own rules for spaces, which may not suit this vocabulary",
        evidence=[
            f"{SETTINGS}: tokenizer_class = {named}",
            *(["tokenizer.json: a byte-level tokenizer"] if foreign else []),
        ],
        fixes=[Fix(kind="config", safety="safe", summary=summary, changes=[change])],
    )
