import json

import pytest

from load_doctor.knowledge.rules.tokenizer import tokenizer_class
from load_doctor.tools.domain.report import Report, RootError
from load_doctor.tools.inspector import Inspector
from load_doctor.tools.trial.symptoms import DEGENERATE, GARBLED
from tests.support.patients import Patient


@pytest.mark.parametrize(
    ("named", "splitter", "symptom", "severities"),
    [
        ("LlamaTokenizerFast", "ByteLevel", None, ["warning"]),
        ("LlamaTokenizerFast", "ByteLevel", DEGENERATE, ["error"]),
        ("LlamaTokenizerFast", "Metaspace", DEGENERATE, []),
        ("GPT2Tokenizer", "ByteLevel", None, []),
        ("GPT2Tokenizer", "Metaspace", GARBLED, ["error"]),
        ("PreTrainedTokenizerFast", "ByteLevel", GARBLED, []),
    ],
)
def test_the_class_is_blamed_only_for_garbled_text(model, named, splitter, symptom, severities):
    (model.path / "tokenizer_config.json").write_text(json.dumps({"tokenizer_class": named}))
    (model.path / "tokenizer.json").write_text(json.dumps({"pre_tokenizer": {"type": splitter}}))
    inspector = Inspector(Patient(model).command)
    report = symptom and Report(error=RootError(type=symptom, message=""))

    found = list(tokenizer_class.check(inspector.facts((), report)))
    assert [finding.severity for finding in found] == severities
    for finding in found:
        assert not list(tokenizer_class.check(inspector.facts(finding.fixes[0].changes, report)))
