"""The verifiers on real llama.cpp."""

import numpy as np
import pytest
from gguf import GGUFWriter

from load_doctor.evals.models import smollm
from load_doctor.evals.models.gguf import convert
from load_doctor.evals.models.gguf_writer import finish
from load_doctor.evals.models.tiny import Tiny
from load_doctor.tools.trial import symptoms
from tests.support.verdicts import outcomes, tool_model, verdicts

pytestmark = pytest.mark.engine


@pytest.fixture(scope="module")
def agent(tmp_path_factory):
    folder = tmp_path_factory.mktemp("agent")
    convert(tool_model(folder).path, folder / "model/model.gguf", "Q8_0")
    return folder


@pytest.fixture
def smol(tmp_path):
    (tmp_path / "model").mkdir()
    (tmp_path / "model/model.gguf").symlink_to(smollm.as_gguf())
    return tmp_path


@pytest.fixture
def tiny(tmp_path):
    (tmp_path / "model").mkdir()
    Tiny().save_gguf(tmp_path / "model/model.gguf")
    return tmp_path


def write_adapter(path, strength):
    writer, random = GGUFWriter(path, "llama"), np.random.default_rng(0)
    writer.add_type("adapter")
    writer.add_string("adapter.type", "lora")
    writer.add_float32("adapter.lora.alpha", 4)
    for layer in range(30):
        for half, shape, scale in (("a", (4, 576), 576**-0.5), ("b", (192, 4), strength / 2)):
            values = random.normal(0, scale, shape).astype(np.float32)
            writer.add_tensor(f"blk.{layer}.attn_v.weight.lora_{half}", values)
    finish(writer)


def test_an_agents_launch_passes(agent):
    flags = "--jinja --alias one,two --reasoning-format deepseek "
    flags += "--spec-type ngram-simple --spec-ngram-simple-size-n 3 --spec-ngram-simple-size-m 4"
    found = outcomes(verdicts("llama.cpp", agent, flags, structured_output=True))
    assert set(found.values()) == {"passed"}
    assert found.keys() >= {"likelihood", "chat", "tool calls", "context", "served name two"}


def test_a_launch_that_lost_parts_of_its_service_fails_them(agent):
    flags = "--no-jinja --override-kv llama.rope.freq_base=float:3"
    promises = {"tool_calls": True, "speculation": "draft", "inputs": frozenset({"image"})}
    found = outcomes(verdicts("llama.cpp", agent, flags, context=1024, **promises))
    assert {part: outcome for part, outcome in found.items() if outcome != "passed"} == {
        "likelihood": symptoms.DEGENERATE,
        "tool calls": symptoms.TOOLS,
        "speculative decoding": symptoms.SPECULATION,
        "image input": symptoms.IMAGE,
        "context": symptoms.LISTING,
    }


def test_another_models_template_fails_chat(smol):
    found = verdicts("llama.cpp", smol, "--no-jinja --chat-template llama3", untrained=True)
    assert found["chat"].symptom == symptoms.CHAT
    assert "ends a turn with <|eot_id|>, and this model's turns end with <|im_end|>" in (
        found["chat"].evidence
    )


@pytest.mark.parametrize(
    ("template", "symptom"),
    [
        ("{% for m in messages %}{{ m.content }}<|endoftext|>{% endfor %}", None),
        ("{% for m in messages %}{{ m.role }}<|endoftext|>{% endfor %}", symptoms.CHAT),
    ],
    ids=["sound", "drops-the-message"],
)
def test_random_weights_are_judged_by_their_template(tiny, template, symptom):
    found = verdicts("llama.cpp", tiny, f"--chat-template '{template}'", untrained=True)
    assert outcomes(found)["chat"] == (symptom or "passed")


def test_a_turn_marker_that_is_no_stop_token_fails_chat(smol):
    template = "{% for m in messages %}{{ m.content }}<issue_closed>{% endfor %}"
    found = verdicts("llama.cpp", smol, f"--chat-template '{template}'", untrained=True)
    assert outcomes(found)["chat"] == symptoms.ENDLESS


def test_a_base_model_passes_with_a_warning(tiny):
    found = verdicts("llama.cpp", tiny, untrained=True)
    assert (found["chat"].outcome, found["chat"].symptom) == ("not checked", symptoms.NO_CHAT)
    assert found["completion"].outcome == "passed"


@pytest.mark.slow
def test_each_adapter_is_judged_by_itself(smol):
    for name, strength in (("sound", 0.1), ("garbage", 10), ("blank", 0)):
        write_adapter(smol / f"{name}.gguf", strength)
    found = verdicts("llama.cpp", smol, "--lora sound.gguf,garbage.gguf --lora blank.gguf")
    assert [outcomes(found)[part] for part in ("likelihood", "adapter 0", "adapter 1")] == [
        "passed",
        "passed",
        symptoms.ADAPTER_DEGENERATE,
    ]
    assert (found["adapter 2"].outcome, found["adapter 2"].symptom) == (
        "passed",
        symptoms.ADAPTER_BLANK,
    )
