"""What an installed SGLang supports, read from its source."""

import ast
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from load_doctor.tools.engines.abilities import Abilities
from load_doctor.tools.engines.arguments import Flag
from load_doctor.tools.engines.sglang.declarations import constants, read_flags
from load_doctor.tools.engines.transformers_types import model_types
from load_doctor.tools.host.environment import Environment

_ENTRY = re.compile(r"(?m)^\s*EntryClass\b[^=\n]*=\s*(\[[^\]]*\]|\w+)")
_OWN_TYPE = re.compile(r'(?:model_type(?:: \w+)? = |_CONFIG_REGISTRY\[)"([\w.-]+)"')
_CONFIG_SOURCES = ("configs/**/*.py", "**/hf_transformers/*.py", "**/hf_transformers_utils.py")


def read_abilities(environment: Environment) -> Abilities:
    if environment.engine_root is None:
        return Abilities()
    srt = environment.engine_root / "srt"
    server_args = _parsed(srt / "server_args.py")
    named = constants(_parsed(srt / "arg_groups/choices.py")) | constants(server_args)
    flags = []
    with suppress(OSError, SyntaxError, ValueError):
        flags = read_flags(srt, server_args, named)
    removed = named.get("REMOVED_FLAGS", {})
    entries = "\n".join(_found(_ENTRY, srt.glob("models/**/*.py")))
    configs = (path for pattern in _CONFIG_SOURCES for path in srt.glob(pattern))
    known_types = model_types(environment)
    methods = _text(srt / "layers/quantization/__init__.py")
    return Abilities(
        version=environment.version("sglang"),
        flags=flags and [*flags, *(Flag(name=name, takes="optional") for name in removed)],
        architectures=sorted(set(re.findall(r"\w+", re.sub("#.*", "", entries)))),
        model_types=known_types and dict.fromkeys(_found(_OWN_TYPE, configs), "") | known_types,
        quantizations=sorted(set(re.findall(r'"([\w-]+)": \w+Config', methods))),
        load_formats=named.get("LOAD_FORMAT_CHOICES", []),
        plugins=environment.plugins("sglang"),
        skips_fused_experts=[
            kind
            for kind in ("qwen2_moe", "qwen3_moe")
            if (loader := _text(srt / f"models/{kind}.py")) and "experts.gate_up_proj" not in loader
        ],
        retired=removed | _retired_variables(srt / "environ.py"),
    )


def _text(path: Path) -> str:
    with suppress(OSError):
        return path.read_text(errors="replace")
    return ""


def _parsed(path: Path) -> ast.Module:
    with suppress(SyntaxError, ValueError):
        return ast.parse(_text(path))
    return ast.Module([], [])


def _found(pattern: re.Pattern[str], paths: Iterable[Path]) -> list[str]:
    return [found for path in paths for found in pattern.findall(_text(path))]


def _retired_variables(environ: Path) -> dict[str, str]:
    listed: dict[str, str] | None = constants(_parsed(environ)).get("REMOVED_ENVS")
    if listed is None:
        return {}
    # The release that brought this table also refuses the old prefix of every variable.
    current = re.findall(r"(?m)^    SGLANG_(\w+) = ", _text(environ))
    return {f"SGL_{name}": f"use SGLANG_{name}" for name in current} | listed
