"""Facts about made-up launches, for the rules that are arithmetic. No engine is installed."""

import json
import math
import shlex
from dataclasses import dataclass, field, replace
from pathlib import Path

from load_doctor.tools.checkpoint.formats.safetensors import BITS
from load_doctor.tools.domain.command import Command
from load_doctor.tools.engines.abilities import Abilities
from load_doctor.tools.host.environment import Environment, packages_in
from load_doctor.tools.host.gpu import Gpus
from load_doctor.tools.host.gpu_models import describe_machine
from load_doctor.tools.host.machine import Machine
from load_doctor.tools.inspector import Inspector

GIB = 1 << 30
LAUNCHERS = {
    "vllm": ["absent/vllm", "serve"],
    "sglang": ["absent/python", "-m", "sglang.launch_server", "--model-path"],
}


def decoder(kind, layers, hidden, heads, kv_heads, width, vocab, context, **rest):
    return {
        "model_type": kind,
        "num_hidden_layers": layers,
        "hidden_size": hidden,
        "num_attention_heads": heads,
        "num_key_value_heads": kv_heads,
        "intermediate_size": width,
        "vocab_size": vocab,
        "max_position_embeddings": context,
        **rest,
    }


def quantized(config, method, **settings):
    return {**config, "quantization_config": {"quant_method": method, **settings}}


def block_fp8(config):
    return quantized(config, "fp8", weight_block_size=[128, 128])


SMOL = decoder("llama", 30, 576, 9, 3, 1536, 49152, 8192, tie_word_embeddings=True)
LLAMA_8B = decoder("llama", 32, 4096, 32, 8, 14336, 128256, 131072)
LLAMA_70B = decoder("llama", 80, 8192, 64, 8, 28672, 128256, 131072)
YI_6B = decoder("llama", 32, 4096, 32, 4, 11008, 64000, 4096)
QWEN_7B = decoder("qwen2", 28, 3584, 28, 4, 18944, 152064, 32768)
MISTRAL_7B = decoder("mistral", 32, 4096, 32, 8, 14336, 32000, 131072, sliding_window=4096)
QWEN_MOE = decoder("qwen3_moe", 48, 2048, 32, 4, 6144, 151936, 40960, head_dim=128)
QWEN_MOE |= {"num_experts": 128, "moe_intermediate_size": 768}
DEEPSEEK = block_fp8(decoder("deepseek_v3", 61, 7168, 128, 128, 18432, 129280, 163840))
DEEPSEEK |= {"n_routed_experts": 256, "n_shared_experts": 1, "moe_intermediate_size": 2048}
DEEPSEEK |= {"first_k_dense_replace": 3, "kv_lora_rank": 512, "q_lora_rank": 1536}
DEEPSEEK |= {"qk_nope_head_dim": 128, "qk_rope_head_dim": 64, "v_head_dim": 128}
GPT_OSS = quantized(decoder("gpt_oss", 24, 2880, 64, 8, 2880, 201088, 131072), "mxfp4")
GPT_OSS |= {"num_local_experts": 32}
JAMBA = decoder("jamba", 32, 4096, 32, 8, 14336, 65536, 262144, num_experts=16, mamba_d_state=16)
JAMBA |= {"attn_layer_period": 8, "attn_layer_offset": 4}
JAMBA |= {"expert_layer_period": 2, "expert_layer_offset": 1}
NEMOTRON_H = decoder("nemotron_h", 56, 4480, 40, 8, 15680, 131072, 131072, mamba_head_dim=80)
NEMOTRON_H["hybrid_override_pattern"] = "M-M-M-MM-M-M-M*-M-M-M*-M-M-M-M*-M-M-M-M*-M-MM-M-M-M-M-M-"
# The 4B model. Like its published config, this leaves most sizes to the defaults.
GEMMA_3 = {
    "model_type": "gemma3",
    "text_config": {"model_type": "gemma3_text", "hidden_size": 2560, "intermediate_size": 10240}
    | {"num_hidden_layers": 34, "sliding_window": 1024},
    "vision_config": {"hidden_size": 1152, "intermediate_size": 4304, "num_hidden_layers": 27},
}


def host(gpus=None, *, used=(), **fields):
    """This machine, as if it had those GPUs, with so many GiB of each held by process 77."""
    cards = list(describe_machine(gpus).gpus.visible) if gpus else []
    for index, held in enumerate(used):
        card = cards[index]
        cards[index] = replace(card, free=card.total - held * GIB, holders=((77, held * GIB),))
    plain = Machine(Gpus(tuple(cards), len(cards), "580.65", (13, 0)), 4, 32 * GIB, 32 * GIB)
    return replace(plain, **{"cpus": (0, 1, 2, 3), "numa_nodes": 1, **fields})


def write_tensors(path, tensors):
    """Each is (dtype, shape), or (dtype, shape, bytes). What has no bytes is a hole."""
    header, offset = {}, 0
    for name, (dtype, shape, *_) in tensors.items():
        end = offset + math.prod(shape) * BITS[dtype] // 8
        header[name] = {"dtype": dtype, "shape": shape, "data_offsets": [offset, end]}
        offset = end
    encoded = json.dumps(header).encode()
    with path.open("wb") as file:
        base = file.write(len(encoded).to_bytes(8, "little") + encoded)
        for name, (_, _, *content) in tensors.items():
            file.seek(base + header[name]["data_offsets"][0])
            file.write(b"".join(content))
        file.truncate(base + offset)


def installed(folder, packages, files=None):
    """An environment of `name-version` packages, each with its requirements."""
    for package, requirements in packages.items():
        (folder / f"{package}.dist-info").mkdir(parents=True)
        lines = "".join(f"Requires-Dist: {line}\n" for line in requirements)
        (folder / f"{package}.dist-info/METADATA").write_text(f"Metadata-Version: 2.1\n{lines}")
    for name, text in (files or {}).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return Environment(None, None, "3.11.7", folder / "vllm", (folder,), packages_in((folder,)))


@dataclass
class Trial:
    """One rule module against one launch."""

    rule: object
    folder: Path
    config: dict
    flags: str = ""
    on: str | Machine = "8xH100"
    engine: str = "vllm"
    version: str | None = None
    env: dict = field(default_factory=dict)
    tensors: dict | None = None
    environment: Environment | None = None
    abilities: Abilities | None = None
    report: object = None

    def __post_init__(self):
        self.folder.mkdir(exist_ok=True)
        (self.folder / "config.json").write_text(json.dumps(self.config))
        if self.tensors:
            write_tensors(self.folder / "model.safetensors", self.tensors)

    def facts(self, changes=()):
        argv = [*LAUNCHERS[self.engine], str(self.folder), *shlex.split(self.flags)]
        machine = describe_machine(self.on) if isinstance(self.on, str) else self.on
        inspector = Inspector(Command(argv=argv, env=self.env), "headers", machine, self.version)
        facts = inspector.facts(changes, self.report)
        call = replace(facts.call, abilities=self.abilities or facts.abilities)
        environment = (self.environment or facts.environment).after(changes)
        return replace(facts, call=call, environment=environment)

    def findings(self, changes=()):
        found = list(self.rule.check(self.facts(changes)))
        assert {finding.code for finding in found} <= self.rule.CODES.keys()
        return found

    @property
    def codes(self):
        """Warnings end in a question mark."""
        return [f.code + ("" if f.blocks_launch else "?") for f in self.findings()]

    def repairs(self):
        """The flags after each applicable fix of the first finding, which must each cure it."""
        lines = []
        for fix in (fix for fix in self.findings()[0].fixes if fix.changes):
            assert self.findings(fix.changes) == [], fix.summary
            command = self.facts(fix.changes).call.command
            variables = [f"{k}={v}" for k, v in command.env.items() if self.env.get(k) != v]
            lines.append(" ".join([*variables, *command.argv[len(LAUNCHERS[self.engine]) + 1 :]]))
        return lines
