"""What an SGLang supports, read from its source."""

import re
from contextlib import suppress
from pathlib import Path

from load_doctor.tools.engines import source
from load_doctor.tools.engines.abilities import Abilities
from load_doctor.tools.engines.arguments import Flag
from load_doctor.tools.engines.quantizations import read_needs
from load_doctor.tools.engines.sglang.declarations import read_flags, refused_flags
from load_doctor.tools.engines.sglang.parsers import parser_classes
from load_doctor.tools.engines.transformers_types import model_types
from load_doctor.tools.host.environment import Environment

_ENTRY = r"(?m)^\s*EntryClass\b[^=\n]*=\s*(\[[^\]]*\]|\w+)"
_OWN_TYPE = r'(?:model_type(?:: \w+)? = |_CONFIG_REGISTRY\[)"([\w.-]+)"'
_CONFIG_SOURCES = ("configs/**/*.py", "**/hf_transformers/*.py", "**/hf_transformers_utils.py")
# A quoted name, or an attribute of the class in environ.py.
_VARIABLE = r"""SGL(?:ANG)?_[A-Z0-9_]+(?=["']| = Env)"""


def read_abilities(environment: Environment) -> Abilities:
    if environment.engine_root is None:
        return Abilities()
    srt = environment.engine_root / "srt"
    server_args = source.parsed(srt / "server_args.py")
    named = source.constants(source.parsed(srt / "arg_groups/choices.py"))
    named |= source.constants(server_args)
    tools = list(parser_classes(environment.engine_root, "tool"))
    reasoning = list(parser_classes(environment.engine_root, "reasoning"))
    named |= {
        "tool_call_parser_choices": tools,
        "list(ReasoningParser.DetectorMap.keys())": reasoning,
    }
    flags = []
    with suppress(OSError, SyntaxError, ValueError):
        flags = read_flags(srt, server_args, named)
    removed = named.get("REMOVED_FLAGS", {})
    entries = "\n".join(source.found(_ENTRY, srt.glob("models/**/*.py")))
    configs = (path for pattern in _CONFIG_SOURCES for path in srt.glob(pattern))
    quantization = srt / "layers/quantization"
    return Abilities(
        version=environment.version("sglang"),
        flags=flags and [*flags, *(Flag(name=name, takes="optional") for name in removed)],
        variables=source.found(_VARIABLE, environment.engine_root.rglob("*.py")),
        architectures=sorted(set(re.findall(r"\w+", re.sub("#.*", "", entries)))),
        own_model_types=source.found(_OWN_TYPE, configs),
        transformers_types=model_types(environment),
        quantizations=source.found(r'"([\w-]+)": \w+Config', [quantization / "__init__.py"]),
        quantization_needs=read_needs(quantization),
        load_formats=named.get("LOAD_FORMAT_CHOICES", []),
        tool_parsers=tools,
        reasoning_parsers=reasoning,
        plugins=environment.plugins("sglang"),
        skips_fused_experts=[
            kind
            for kind in ("qwen2_moe", "qwen3_moe")
            if (loader := source.text(srt / f"models/{kind}.py"))
            and "experts.gate_up_proj" not in loader
        ],
        retired=refused_flags(server_args) | removed | _retired_variables(srt / "environ.py"),
    )


def _retired_variables(environ: Path) -> dict[str, str]:
    listed: dict[str, str] | None = source.constants(source.parsed(environ)).get("REMOVED_ENVS")
    if listed is None:
        return {}
    # The release that brought this table also refuses the old prefix of every variable.
    current = source.found(r"(?m)^    SGLANG_(\w+) = ", [environ])
    return {f"SGL_{name}": f"use SGLANG_{name}" for name in current} | listed
