"""A tokenizer_class that makes Transformers 5 replace the pre-tokenizer of tokenizer.json."""

from collections.abc import Iterator

from load_doctor.knowledge.operators.config import set_config
from load_doctor.knowledge.operators.tokenizer import SETTINGS
from load_doctor.knowledge.rules import Stage
from load_doctor.knowledge.rules.evidence import symptom
from load_doctor.knowledge.rules.verdict import advice, finding
from load_doctor.tools.domain.findings import Finding
from load_doctor.tools.facts import Facts
from load_doctor.tools.tokenizer.classes import pre_tokenizer_of
from load_doctor.tools.trial.symptoms import DEGENERATE, GARBLED

STAGE = Stage.SILENT
CODES = {"tokenizer-class-wrong": "The tokenizer's class splits text unlike its tokenizer.json."}
_PLAIN = "PreTrainedTokenizerFast"
_KINDS = {"ByteLevel": "byte-level", "Metaspace": "SentencePiece-style"}


def check(facts: Facts) -> Iterator[Finding]:
    companions, tokenizer = facts.companions, facts.companions.tokenizer
    named = tokenizer.settings.get("tokenizer_class")
    if not tokenizer.outline.parses or "auto_map" in tokenizer.settings:
        return
    if named in (None, _PLAIN, "TokenizersBackend"):
        return
    # SGLang puts the stored steps back, so only the verifier can show a fault there.
    built = companions.tokenizer_class if facts.engine.loader.obeys_tokenizer_class else None
    is_named = built == str(named).removesuffix("Fast")
    own = pre_tokenizer_of(facts.environment, built) if built and is_named else None
    stored = next((kind for kind in _KINDS if tokenizer.splits_with(kind)), None)
    stored = stored or ("Metaspace" if tokenizer.splits_with("\u2581") else None)
    foreign = bool(own and stored and own != stored)
    seen = symptom(facts) == GARBLED or (foreign and symptom(facts) == DEGENERATE)
    if not (seen or foreign):
        return
    # Without the vocabulary at hand, it is not proven that its tokens are of the stored kind.
    certain = foreign and tokenizer.has_vocabulary
    cause = f"{named} brings its own rules for spaces, which may not suit this vocabulary"
    if own and stored and foreign:
        cause = f"{named} is a {_KINDS[own]} tokenizer, and garbles a {_KINDS[stored]} vocabulary"
    fixes = set_config(facts, {"tokenizer_class": _PLAIN}, SETTINGS)
    yield finding(
        "tokenizer-class-wrong",
        "tokenizer",
        cause,
        [f"{SETTINGS}: tokenizer_class = {named}", *[f"tokenizer.json: {stored}"] * foreign],
        [advice("config", fixes[0].summary)] if companions.separate_tokenizer else fixes,
        confidence="proven" if certain else "likely" if seen else "possible",
        severity="error" if seen or certain else "warning",
    )
