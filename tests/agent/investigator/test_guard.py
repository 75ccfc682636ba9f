"""What the doctor makes of a model's proposal, whatever the model claims of it."""

import json

import pytest

from load_doctor.agent.investigator.tools.conclusion import Propose
from load_doctor.agent.state import Options
from load_doctor.tools.domain.errors import DoctorError
from tests.support.model_server import conclusion

RAISE = "raise KeyError(name)"
ASSERT = "assert params[name].shape == weight.shape"
LOOP = "for name, weight in weights:"
COPY = "params[name].copy_(weight)"
NEXT = "\n        "


def args(*add, remove=()):
    return {"op": "args", "add": add, "remove": remove}


def env(name, value="1"):
    return {"op": "env", "name": name, "value": value}


def config(file="config.json", **values):
    return {"op": "json", "file": file, "set": values}


def write(file, text):
    return {"op": "write", "file": file, "text": text}


def patch(old, new, path="vllm/loader.py"):
    return {"op": "source", "path": path, "old": old, "new": new}


def skip(condition):
    return patch(LOOP, f"{LOOP}{NEXT}if {condition}:{NEXT}    continue")


def recipe(read, write=None, **fields):
    return {"op": "map", "recipes": [{"read": [read], "write": [write] * bool(write), **fields}]}


def propose(scene, *changes, operators=()):
    Propose.model_validate(conclusion(changes=changes, operators=operators)).run(scene)
    return next(step for step in scene.planner.proposal if step.finding.code == "investigated")


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (args("--load-format", "dummy"), "does not read the checkpoint"),
        (args("--load_format=DUMMY"), "does not read the checkpoint"),
        ({"op": "model", "path": "gpt2"}, "another model"),
        (args("--model", "gpt2"), "which model is served"),
        (args("gpt2"), "belongs to no flag"),
        (args("--tokenizer", "gpt2"), "which model is served"),
        (args("--revision", "old"), "which model is served"),
        (args("--ignore-patterns", "*.safetensors"), "which model is served"),
        (config("tokenizer.json", model={}), "another model or tokenizer"),
        (config(num_hidden_layers=1), "with fewer"),
        (config(num_experts="2"), "with fewer"),
        (config(text_config={"num_hidden_layers": 1}), "with fewer"),
        ({"op": "json", "file": "config.json", "remove": ["num_hidden_layers"]}, "with fewer"),
        (write("config.json", '{"n_layer": 1, "num_experts": 4}'), "with fewer"),
        (args("--hf-overrides", '{"num_hidden_layers": 1}'), "with fewer"),
        (args("--hf-overrides.num_experts", "2"), "with fewer"),
        ({"op": "tensors", "drop": ["model.norm.weight"]}, "lose its weights"),
        ({"op": "tensors", "rename": {"model.norm.weight": "v_head.w"}}, "another place"),
        ({"op": "tensors", "rename": {"model.layers.1.mlp.weight": "x.9.w"}}, "another place"),
        ({"op": "tensors", "rename": {"loss_scale": "model.norm.weight"}}, "two tensors"),
        ({"op": "tensors", "texts": {"loss_scale": "1234"}}, "content of a tensor"),
        ({"op": "tensors", "stack": {"x": ["model.norm.weight"]}}, "left to the rules"),
        ({"op": "rename", "names": {"model.safetensors": "x.txt"}}, "left to the rules"),
        (recipe("model.layers.{layer}.mlp.weight"), "lose its weights"),
        (recipe("model.layers.0.mlp.weight", "model.layers.5.mlp.weight"), "another place"),
        (recipe("model.norm.{*}", "v_head.{*}"), "another place"),
        ({"op": "hide", "file": "model.safetensors"}, "holds the model's weights"),
        (write("model.safetensors", ""), "another model"),
        (write("model.safetensors.index.json", '{"weight_map": {"a": "b"}}'), "lose its weights"),
        ({"op": "fetch", "file": "config.json", "in_place": True}, "never modified in place"),
        ({"op": "fetch", "file": "model.safetensors", "repo": "a/b"}, "no recorded hash"),
        ({"op": "link", "file": "a.py", "source": "../outside.py"}, "no file inside"),
        ({"op": "link", "file": "a.json", "source": "notes.json"}, "no file inside"),
        ({"op": "link", "file": "a.py", "source": "README.md"}, "of the same type"),
        (config("notes.json", a=1), "leaves the checkpoint"),
        (write("../outside.py", "x"), "top of the checkpoint"),
        (write("a.json", '{"auto\\u005fmap": {}}'), "approved as code"),
        (write("a.py", "\n" * 30 + "hidden()"), "is shown 24 lines"),
        ({"op": "packages", "install": ["vllm-helper-x"]}, "neither the engine nor"),
        ({"op": "packages", "install": ["vllm @ file:///a.whl"]}, "never by an address"),
        ({"op": "packages", "install": ["--index-url=x"]}, "no requirement"),
        ({"op": "launch", "mounts": ["/"]}, "left to the rules"),
        (env("VLLM_ALLOW_LONG_MAX_MODEL_LEN"), "silences a check"),
        (env("HF_ENDPOINT", "elsewhere"), "not among the variables"),
        (env("LLAMA_ARG_MODEL", "other.gguf"), "not among the variables"),
        (env("NCCL_DEBUG_FILE", "config.json"), "a file or an address"),
        (args("--otlp-traces-endpoint", "elsewhere"), "a file or an address"),
        (args("--chat-template", "../outside.py"), "a file or an address"),
        (args(remove=["--api-key"]), "who reaches the server"),
        (patch(RAISE, "continue"), "only removes a check"),
        (patch(RAISE, f"logger.warning(name){NEXT}    continue"), "only removes a check"),
        (patch(ASSERT, "checked = True"), "only removes a check"),
        (patch(ASSERT, f"{ASSERT} or True"), "switches code off"),
        (patch(RAISE, f"continue{NEXT}    {RAISE}"), "switches code off"),
        (patch(COPY, f"try:{NEXT}    {COPY}{NEXT}except Exception:{NEXT}    pass"), "swallows"),
        (skip("name not in params"), "may be weights"),
        (skip("'loss' in name or params.get(name) is None"), "may be weights"),
        (skip("'mlp' in name"), "may be weights"),
        (patch(LOOP, "for name, weight in [w for w in weights if w[0] in params]:"), "may be"),
        (patch(COPY, "params.load_state_dict(weight, strict=False)"), "may be weights"),
        (patch("name", "key"), "times"),
        (patch(COPY, f"{COPY}; secret=run_it"), "could not review"),
        (args("--middleware", "a.b\0"), "could not review"),
        (patch("private", "x", "../outside.py"), "not in the engine's environment"),
        (patch("private", "x", "vllm/linked.py"), "not in the engine's environment"),
        (args("--load-form", "dummy"), "in full"),
        (args("--middlew", "a.b"), "may be code"),
        (args("-tp", "3"), "the rules"),
        (config(hidden_size=64), "changes nothing"),
    ],
)
def test_it_is_rejected_with_a_reason(scene, change, reason):
    with pytest.raises(DoctorError, match=reason):
        propose(scene, change)
    assert (scene.done, scene.planner.proposal) == (False, [])


@pytest.mark.parametrize(
    ("change", "safety", "needs"),
    [
        ({"op": "tensors", "drop": ["loss_scale"]}, "safe", ""),
        ({"op": "tensors", "rename": {"model.norm.weight": "model.ln_f.weight"}}, "safe", ""),
        (recipe("model.layers.{n}.mlp.{*}", "model.layers.{n}.ffn.{*}"), "tradeoff", ""),
        (args("--enforce-eager"), "tradeoff", ""),
        (args("--attention-backend", "FLASH_ATTN"), "tradeoff", ""),
        (args("--hf-overrides", json.dumps({"rope_theta": 1e6})), "tradeoff", ""),
        (env("NCCL_P2P_DISABLE"), "tradeoff", ""),
        (env("VLLM_HOST_IP", "127.0.0.1"), "tradeoff", ""),
        (config(rms_norm_eps=1e-5), "tradeoff", ""),
        ({"op": "link", "file": "t.jinja", "source": "extra/chat_template.jinja"}, "tradeoff", ""),
        (env("LD_PRELOAD", "./a.so"), "risky", "remote-code"),
        (env("PYTHONPATH", "."), "risky", "remote-code"),
        (env("PATH", "."), "risky", "remote-code"),
        (env("VLLM_PLUGINS", "a"), "risky", "remote-code"),
        (args("--trust_remote_code"), "risky", "remote-code"),
        (args("--worker-cls=a.b"), "risky", "remote-code"),
        (args("--middleware", "a.b"), "risky", "remote-code"),
        (args("--tool-parser-plugin", "model/a.py"), "risky", "remote-code"),
        (args("--distributed-executor-backend", "a.b"), "risky", "remote-code"),
        (args("--hf-overrides", '{"auto_map": {"AutoModel": "a.b"}}'), "risky", "remote-code"),
        (config(**{"auto_map.AutoConfig": "a.b"}), "risky", "remote-code"),
        (write("modeling.py", "x = 1"), "risky", "remote-code"),
        ({"op": "packages", "install": ["some-kernels>=2"]}, "risky", "packages"),
        (skip("name.endswith('loss_scale')"), "risky", "source"),
        (patch(RAISE, "name = name.removeprefix('model.')"), "risky", "source"),
        (patch(COPY, "params[name].copy_(weight.t())"), "risky", "source"),
    ],
)
def test_its_safety_follows_from_the_changes(scene, change, safety, needs):
    step = propose(scene, change)
    assert (step.fix.safety, "".join(step.needs)) == (safety, needs)
    assert (step.finding.confidence, bool(step.fix.diff)) == ("possible", True)


@pytest.mark.parametrize(
    "change",
    [
        args("--max-model-len", "256"),
        args(remove=["--max-model-len"]),
        config(max_position_embeddings=1024),
        args("--dtype", "float16"),
        env("CUDA_VISIBLE_DEVICES", "1"),
        {"op": "packages", "install": ["vllm>=1"]},
    ],
)
def test_the_users_limits_hold(scene, change):
    scene.planner.options = Options(keep=["context", "dtype", "gpus"], forbid=["packages"])
    with pytest.raises(DoctorError, match="the user"):
        propose(scene, change)


def test_it_may_call_an_operator_and_the_guard_sees_what_it_spelt_out(scene):
    other_hub = {"name": "set_variable", "arguments": {"name": "HF_ENDPOINT", "value": "x"}}
    with pytest.raises(DoctorError, match="not among the variables"):
        propose(scene, operators=[other_hub])
    with pytest.raises(DoctorError, match="there is no operator"):
        propose(scene, operators=[{"name": "wave_wand"}])
    step = propose(scene, operators=[{"name": "shorten_context", "arguments": {"tokens": 128}}])
    assert "--max-model-len 128" in step.fix.command


def test_code_that_is_not_approved_is_not_rehearsed(scene):
    propose(scene, env("LD_PRELOAD", "./a.so"))
    assert "has not approved" in scene.facts.rehearsal.why_not
