import json

import pytest

from load_doctor.knowledge.rules.tokenizer import added_tokens
from load_doctor.tools.domain.report import Report, RootError
from load_doctor.tools.inspector import Inspector
from load_doctor.tools.trial.symptoms import REQUEST
from tests.support.patients import Patient


def found(model, past_the_last_row, symptom=None, **settings):
    rows = model.tensors()["model.embed_tokens.weight"].shape[0]
    added = {str(rows - 1 + past_the_last_row): {"content": "<|turn|>"}}
    settings = {"added_tokens_decoder": added, "pad_token": "<|turn|>", **settings}
    (model.path / "tokenizer_config.json").write_text(json.dumps(settings))
    report = symptom and Report(error=RootError(type=symptom, message=""))
    facts = Inspector(Patient(model).command).facts((), report)
    return [finding.severity for finding in added_tokens.check(facts)]


@pytest.mark.parametrize(
    ("past", "symptom", "settings", "severities"),
    [
        (1, None, {"chat_template": "<|turn|>user"}, ["warning"]),
        (1, REQUEST, {"chat_template": "<|turn|>user"}, ["error"]),
        (1, None, {"chat_template": "{{ eos_token }}", "eos_token": "<|turn|>"}, ["warning"]),
        (0, REQUEST, {"chat_template": "<|turn|>user"}, []),
        (1, REQUEST, {"chat_template": "user"}, []),
    ],
)
def test_only_a_token_that_chats_use_is_blamed(model, past, symptom, settings, severities):
    assert found(model, past, symptom, **settings) == severities


def test_a_template_file_goes_before_the_settings(model):
    (model.path / "chat_template.jinja").write_text("<|turn|>user")
    assert found(model, 1, chat_template="user") == ["warning"]
