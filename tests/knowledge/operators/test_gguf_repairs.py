"""Each file fails in real llama.cpp, and `doctor fix` gets it to answer."""

import json

import gguf
import pytest

from load_doctor.agent import api
from load_doctor.agent.state import Options
from load_doctor.evals.models.catalog import place
from load_doctor.evals.models.gguf_writer import rewrite
from load_doctor.tools.apply.overlay import write_overlay
from load_doctor.tools.domain.change import EditMetadata, MapTensors, Recipe
from load_doctor.tools.domain.command import Command
from load_doctor.tools.inspector import Inspector
from tests.support.ggufs import LLAMA_SERVER
from tests.support.loopback import free_port
from tests.support.patients import Yes

pytestmark = pytest.mark.engine
EPSILON = "llama.attention.layer_norm_rms_epsilon"
TOKENS, TYPES, MERGES = (f"tokenizer.ggml.{key}" for key in ("tokens", "token_type", "merges"))


@pytest.fixture
def file(tmp_path):
    place("tiny-llama.gguf", tmp_path / "healthy")
    return tmp_path / "healthy/model.gguf"


def command(file):
    return Command(argv=[str(LLAMA_SERVER), "-m", str(file), "-t", "1", "--port", str(free_port())])


def contents(file):
    reader = gguf.GGUFReader(file)
    tensors = {tensor.name: tensor.data.tobytes() for tensor in reader.tensors}
    return {key: field.contents() for key, field in reader.fields.items()}, tensors


def spoilt(file, change):
    folder = file.parent.with_name("model")
    write_overlay(Inspector(command(file)).facts([change]).checkpoint, folder, lambda *_: None)
    return folder / file.name


def fixed(file):
    result = api.fix(command(file), Options(untrained=True), Yes())
    assert result.status == "fixed", result.findings
    return result.command


@pytest.mark.parametrize(
    "recipe",
    [
        Recipe(
            read=["blk.{layer}.ffn_up.weight"], write=["model.layers.{layer}.mlp.up_proj.weight"]
        ),
        Recipe(read=["blk.{n}.ffn_down.weight"], write=["blk.{n}.ffn_down.weight"], transpose=True),
        Recipe(read=["{*}"], write=["module.{*}"]),
    ],
    ids=["misnamed", "transposed", "wrapped"],
)
def test_tensors_are_aligned(file, recipe):
    repaired = fixed(spoilt(file, MapTensors(recipes=[recipe])))[2]
    assert contents(repaired)[1] == contents(file)[1]


def test_norms_in_half_precision_are_widened(file):
    halved = Recipe(read=["{*}norm.weight"], write=["{*}norm.weight"], dtype="F16")
    repaired = fixed(spoilt(file, MapTensors(recipes=[halved])))[2]
    assert {tensor.tensor_type.name for tensor in gguf.GGUFReader(repaired).tensors} == {"F32"}


@pytest.mark.parametrize(
    "metadata",
    [{EPSILON: "0.0001"}, {EPSILON: None, EPSILON.replace("llama", "mistral"): 1e-4}],
    ids=["type", "prefix"],
)
def test_a_key_is_recovered_from_the_file_itself(file, metadata):
    rewrite(file, metadata=metadata)
    key, _, value = fixed(file)[-1].partition("=float:")
    assert (key, float(value)) == (EPSILON, pytest.approx(1e-4))


def test_a_vocabulary_is_padded_to_the_embedding(file):
    healthy, _ = contents(file)
    rewrite(
        file,
        tensors={
            name: [len(healthy[TOKENS]) + 8, 128] for name in ("token_embd.weight", "output.weight")
        },
    )
    tokens = contents(fixed(file)[2])[0][TOKENS]
    assert tokens[:-8] == healthy[TOKENS] and tokens[-1].startswith("[PAD")


@pytest.mark.parametrize("own", [True, False])
def test_merges_come_only_from_the_models_own_tokenizer(file, own):
    healthy, _ = contents(file)
    damaged = spoilt(file, EditMetadata(file=file.name, remove=[MERGES]))
    vocabulary = {token: n for n, token in enumerate(healthy[TOKENS][:: 1 if own else -1])}
    tokenizer = {"model": {"vocab": vocabulary, "merges": healthy[MERGES]}, "added_tokens": []}
    damaged.with_name("tokenizer.json").write_text(
        json.dumps(tokenizer | {"pre_tokenizer": None, "decoder": None})
    )
    if own:
        assert contents(fixed(damaged)[2])[0][MERGES] == healthy[MERGES]
    else:
        assert api.fix(command(damaged), Options(untrained=True), Yes()).status == "not-fixed"


@pytest.mark.slow
def test_the_likelihood_finds_the_order_of_the_rotary_rows(tmp_path):
    """The permutation was made twice, so the usual repair is refuted and the next one is right."""
    place("smollm.gguf", tmp_path / "healthy")
    file, names = tmp_path / "healthy/model.gguf", [f"blk.{{n}}.attn_{p}.weight" for p in "qk"]
    twice = [Recipe(read=[name], write=[name], rotary="pairs", head_size=64) for name in names]
    result = api.fix(command(spoilt(file, MapTensors(recipes=twice))), Options(), Yes())
    assert [attempt.outcome for attempt in result.attempts] == ["unverified"] * 2 + ["verified"]
    assert contents(result.command[2])[1] == contents(file)[1]


@pytest.mark.parametrize("role", ["padding", "eos"])
def test_an_added_token_without_a_row_is_cut_unless_the_model_needs_it(file, role):
    healthy, _ = contents(file)
    added = {TOKENS: [*healthy[TOKENS], "<extra>"]}
    added[f"tokenizer.ggml.{role}_token_id"] = len(healthy[TOKENS])
    damaged = spoilt(file, EditMetadata(file=file.name, set=added))
    if role == "padding":
        assert contents(fixed(damaged)[2])[0][TOKENS] == healthy[TOKENS]
    else:
        assert api.fix(command(damaged), Options(untrained=True), Yes()).status == "not-fixed"


@pytest.mark.parametrize(
    ("stored", "original", "severities"),
    [
        (None, 5e5, ["error"]),
        (1e6, 5e5, ["warning"]),
        (1e4, 5e5, ["error"]),
        (None, 1e4, []),
        (5e5, 5e5, []),
    ],
)
def test_the_rope_base_is_held_against_the_config_beside_the_file(
    file, stored, original, severities
):
    keys, _ = contents(file)
    config = {"model_type": "llama", "rope_theta": original}
    config["num_hidden_layers"] = keys["llama.block_count"]
    config["hidden_size"] = keys["llama.embedding_length"]
    config["num_attention_heads"] = keys["llama.attention.head_count"]
    file.with_name("config.json").write_text(json.dumps(config))
    rewrite(file, metadata={"llama.rope.freq_base": stored})
    result = api.check(command(file))
    assert [
        f.severity for f in result.findings if f.code == "gguf-differs-from-config"
    ] == severities
    assert ("llama.rope.freq_base=float:500000.0" in result.command) == (severities == ["error"])
