import json
import shlex
from pathlib import Path

import pytest

from tests.support.patients import config_of, tiny
from tests.support.services import CHATML_TOKENS, Launch, write_tokenizer

STANDALONE = "--speculative-algorithm STANDALONE --speculative-draft-model-path ./small"


def speculating(**config):
    config = {"method": "draft_model", "model": "./small", "num_speculative_tokens": 3} | config
    given = {key: value for key, value in config.items() if value is not None}
    return f"--speculative-config {shlex.quote(json.dumps(given))}"


@pytest.fixture
def small(folder):
    copy = tiny(folder / "small", layers=1)
    write_tokenizer(copy.path)
    return copy


def configure(copy, **values):
    (copy.path / "config.json").write_text(json.dumps(config_of(copy) | values))


@pytest.mark.parametrize(
    ("engine", "flags", "codes"),
    [
        ("vllm", speculating(), []),
        ("vllm", speculating(method="ngram", model=None), []),
        ("vllm", speculating(method=None, model="proposers.Mine"), []),
        ("vllm", speculating(model="./absent"), ["draft-not-found"]),
        ("vllm", "--spec-model ./absent --spec-tokens 2", ["draft-not-found"]),
        ("vllm", "--speculative-config.model ./absent --spec-tokens 2", ["draft-not-found"]),
        ("vllm", speculating(num_speculative_tokens=None), ["flags-conflict"]),
        ("sglang", STANDALONE, []),
        ("sglang", STANDALONE.replace("small", "absent"), ["draft-not-found"]),
    ],
)
def test_the_draft_is_found_under_every_spelling(folder, small, engine, flags, codes):
    assert Launch(folder, flags, engine).codes == codes


def test_a_mistyped_draft_is_found_nearby(folder, small):
    assert Launch(folder, speculating(model="./smal")).after_fix().service.draft_model == "./small"


def test_another_vocabulary_keeps_speculation_before_it_gives_it_up(folder, small):
    tensors = small.tensors()
    cut = {
        n: t._replace(shape=(500, 128), data=t.data[: 500 * 256])
        for n, t in tensors.items()
        if t.shape[0] == 1000
    }
    small.save(tensors | cut)
    configure(small, vocab_size=500)
    launch = Launch(folder, speculating())
    assert launch.codes == Launch(folder, STANDALONE, "sglang").codes == ["draft-mismatch"]
    methods = [launch.after_fix(number).service.speculation for number in range(3)]
    assert methods == ["draft_model", "ngram", None]


def test_only_sglang_compares_the_tokens_themselves(folder, small):
    write_tokenizer(small.path, tokens=CHATML_TOKENS[::-1])
    assert Launch(folder, STANDALONE, "sglang").codes == ["draft-mismatch"]
    assert Launch(folder, speculating()).codes == []


@pytest.mark.parametrize(
    "harm",
    [
        lambda small: Path(small.path, "model.safetensors").write_bytes(b""),
        lambda small: Path(small.path, "model.safetensors").unlink(),
        lambda small: configure(small, intermediate_size=64),
        lambda small: configure(small, num_hidden_layers=2),
    ],
)
def test_the_draft_is_checked_as_a_model_of_its_own(folder, small, harm):
    harm(small)
    assert Launch(folder, speculating()).codes == ["draft-damaged"]


def test_an_eagle_head_needs_the_width_and_not_the_vocabulary(folder, small):
    configure(small, vocab_size=500)
    assert Launch(folder, speculating(method="eagle3")).codes == []
    configure(small, hidden_size=64)
    assert Launch(folder, speculating(method="eagle3")).codes == ["draft-mismatch"]
