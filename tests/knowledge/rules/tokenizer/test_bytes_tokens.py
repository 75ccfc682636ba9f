import json

import pytest

from load_doctor.knowledge.rules.tokenizer import bytes_tokens
from load_doctor.tools.domain.report import Report
from tests.support.launches import SMOL, Trial, installed

ADAPTER = "vllm/model_executor/guided_logits_processors.py"
OLD = "if token.startswith(SPIECE_UNDERLINE) or other: pass"
NEW = "if (type(token) is str and token.startswith(SPIECE_UNDERLINE)\n or other): pass"
BYTES = "def get_vocab(self) -> Dict[bytes, int]:\n    return self.ranks"
TEXT = "def get_vocab(self) -> Dict[str, int]:\n    return self.ranks"
CRASH = Report(text="TypeError: startswith first arg must be bytes or a tuple of bytes, not str")


@pytest.mark.parametrize(
    ("tokenizer", "adapter", "report", "codes"),
    [
        (BYTES, OLD, None, ["bytes-tokens?"]),
        (BYTES, OLD, CRASH, ["bytes-tokens"]),
        (BYTES, NEW, CRASH, []),
        (TEXT, OLD, None, []),
    ],
)
def test_needs_both_the_tokenizer_and_the_adapter(tmp_path, tokenizer, adapter, report, codes):
    classes = {"auto_map": {"AutoTokenizer": ["tokenization_x.Tokenizer", None]}}
    (tmp_path / "tokenizer_config.json").write_text(json.dumps(classes))
    (tmp_path / "tokenization_x.py").write_text(tokenizer)
    environment = installed(tmp_path / "site", {}, {ADAPTER: adapter})
    trial = Trial(bytes_tokens, tmp_path, SMOL, environment=environment, report=report)
    assert trial.codes == codes
    assert not codes or trial.repairs()
