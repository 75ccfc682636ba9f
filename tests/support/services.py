"""Working tokenizers, chat templates and adapters for a tiny checkpoint, and commands on them."""

import json
import shlex
from pathlib import Path

import gguf

from load_doctor.evals.models.editable import Copy
from load_doctor.knowledge.policy.judge import judge
from load_doctor.knowledge.rules import run_rules
from load_doctor.tools.domain.command import Command
from load_doctor.tools.inspector import Inspector
from tests.support.loopback import free_port
from tests.support.patients import weights

ENGINES = Path(__file__).parents[2] / ".engines"
LAUNCHERS = {
    "vllm": f"{ENGINES}/vllm/bin/vllm serve ./model --kv-cache-memory-bytes 200000000",
    "sglang": f"{ENGINES}/sglang/bin/python -m sglang.launch_server --model-path ./model",
    "llama.cpp": f"{ENGINES}/llama.cpp/bin/llama-server -m model.gguf",
}
BYTE_LEVEL = {
    "type": "ByteLevel",
    "add_prefix_space": False,
    "trim_offsets": True,
    "use_regex": True,
}
CHATML_TOKENS = ("<|im_end|>", "<|im_start|>", "<|endoftext|>", "<s>", "<think>", "</think>")
CALLS = {
    "json": '<tool_call>{"name": "NAME", "arguments": ARGUMENTS}</tool_call>',
    "xml": "<tool_call><function=NAME><parameter=KEY>VALUE</parameter></function></tool_call>",
    "pairs": "<tool_call>NAME<arg_key>KEY</arg_key><arg_value>VALUE</arg_value></tool_call>",
    "bare": '{"name": "NAME", "parameters": ARGUMENTS}',
    "python": '[NAME(KEY="VALUE")]',
    "bracket": '[TOOL_CALLS] [{"name": "NAME", "arguments": ARGUMENTS}]',
}
_FILLED = {
    "NAME": "{{ c.function.name }}",
    "ARGUMENTS": " {{ c.function.arguments | tojson }} ",
    "KEY": "{{ c.function.arguments | first }}",
    "VALUE": "{{ c.function.arguments.values() | first }}",
}


def chatml(call=None, thinks=False):
    """A ChatML template that writes tool calls in one of the formats of `CALLS`, or has none."""
    written = CALLS.get(call, call) or ""
    for placeholder, expression in _FILLED.items():
        written = written.replace(placeholder, expression)
    tools = "{% if tools %}<|im_start|>system\n{{ tools | tojson }}<|im_end|>\n{% endif %}"
    calls = f"{{% for c in m.tool_calls or [] %}}{written}{{% endfor %}}"
    thought = "{% if m.reasoning %}<think>{{ m.reasoning }}</think>{% endif %}" * thinks
    return (
        f"{tools * bool(call)}{{% for m in messages %}}<|im_start|>{{{{ m.role }}}}\n"
        f"{thought}{{{{ m.content }}}}{calls * bool(call)}<|im_end|>\n{{% endfor %}}"
        "{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
    )


def write_tokenizer(folder, template=None, *, tokens=CHATML_TOKENS, settings=(), **steps):
    """A token for each byte, then `tokens`, of which the first is the end token."""
    folder.mkdir(parents=True, exist_ok=True)
    letters = {letter: n for n, letter in enumerate(gguf.vocab.bytes_to_unicode().values())}
    plain = dict.fromkeys(("single_word", "lstrip", "rstrip", "normalized"), False)
    stored = {
        "version": "1.0",
        "added_tokens": [
            {"id": 256 + n, "content": token, "special": True, **plain}
            for n, token in enumerate(tokens)
        ],
        "pre_tokenizer": BYTE_LEVEL,
        "decoder": BYTE_LEVEL,
        "model": {"type": "BPE", "vocab": letters, "merges": []},
    }
    stated = {"tokenizer_class": "PreTrainedTokenizerFast", "eos_token": tokens[0]}
    stated |= {"chat_template": template} if template else {}
    (folder / "tokenizer.json").write_text(json.dumps(stored | steps))
    (folder / "tokenizer_config.json").write_text(json.dumps(stated | dict(settings)))


def write_adapter(folder, rank=8, *, hidden=128, layers=4, module="q_proj", tensors=(), **settings):
    folder.mkdir(parents=True)
    stored, prefix = {}, settings.pop("prefix", "model")
    for layer in range(layers):
        name = f"base_model.model.{prefix}.layers.{layer}.self_attn.{module}"
        stored[f"{name}.lora_A.weight"] = weights(rank, hidden, seed=layer)
        stored[f"{name}.lora_B.weight"] = weights(hidden, rank, seed=layer + 9)
    Copy(folder).save(stored | dict(tensors))
    (folder / "model.safetensors").rename(folder / "adapter_model.safetensors")
    config = {"peft_type": "LORA", "r": rank, "lora_alpha": 16, "target_modules": [module]}
    (folder / "adapter_config.json").write_text(json.dumps(config | {"bias": "none"} | settings))


class Launch:
    """A command that runs in `folder`, and the rules' findings on it."""

    def __init__(self, folder, flags="", engine="vllm", report=None, **inspection):
        argv = shlex.split(f"{LAUNCHERS[engine]} --port {free_port()} {flags}")
        argv += ["--device", "cpu"] * (engine == "sglang")
        env = {"VLLM_TARGET_DEVICE": "cpu"}
        self.inspector = Inspector(Command(argv=argv, env=env, cwd=str(folder)), **inspection)
        self.facts = self.inspector.facts((), report)
        # The CPU build of SGLang breaks some of its own pins.
        self.findings = [f for f in run_rules(self.facts) if f.code != "pin-broken"]

    @property
    def codes(self):
        """Warnings end in a question mark."""
        return [f.code + "?" * (f.severity == "warning") for f in self.findings]

    def after_fix(self, number=0):
        """The facts with the first finding's first fix, once that is shown to leave no error."""
        fix = [fix for fix in self.findings[0].fixes if fix.changes][number]
        _, after = judge(fix, self.facts, lambda: self.inspector.facts(fix.changes))
        assert [f.cause for f in run_rules(after) if f.severity == "error"] == []
        return after
