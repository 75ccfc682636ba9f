"""What a vLLM supports, read from the tables in its source."""

import ast
import re
from contextlib import suppress
from pathlib import Path

from load_doctor.tools.engines import source
from load_doctor.tools.engines.abilities import Abilities
from load_doctor.tools.engines.quantizations import read_needs
from load_doctor.tools.engines.transformers_types import model_types
from load_doctor.tools.engines.vllm.declarations import Definitions, read_flags
from load_doctor.tools.engines.vllm.parsers import parser_classes
from load_doctor.tools.host.environment import Environment

_PARSER_CLASSES = ("scripts.py", "entrypoints/cli/serve.py", "utils.py", "utils/__init__.py")
_REFUSES_MODEL_FLAG = r'raise ValueError\(\s*"With `vllm serve`'


def read_abilities(environment: Environment) -> Abilities:
    root = environment.engine_root
    if root is None:
        return Abilities()
    version, executor = environment.version("vllm"), root / "model_executor"
    registry = _definitions(executor / "models/__init__.py", executor / "models/registry.py")
    architectures = _table(registry, "_VLLM_MODELS") or _table(registry, "_MODELS")
    methods = executor / "layers/quantization/__init__.py"
    parsers = (root / name for name in _PARSER_CLASSES)
    flags = []
    with suppress(OSError, SyntaxError, ValueError):
        flags = read_flags(root)
    own_types = _definitions(root / "transformers_utils/config.py").aliases.get("_CONFIG_REGISTRY")
    return Abilities(
        version=version,
        flags=flags,
        variables=source.found(r"""["'](VLLM_[A-Z0-9_]+)["']""", root.rglob("*.py")),
        architectures=list(architectures),
        dropped_architectures=_table(registry, "_PREVIOUSLY_SUPPORTED_MODELS"),
        plugin_architectures=_table(registry, "_OOT_SUPPORTED_MODELS"),
        own_model_types=_keys(own_types),
        transformers_types=model_types(environment),
        quantizations=_quantizations(methods),
        quantization_needs=read_needs(methods.parent),
        deprecated_quantizations=_listed(methods, "DEPRECATED_QUANTIZATION_METHODS"),
        load_formats=_literal(_definitions(executor / "model_loader/__init__.py"), "LoadFormats"),
        tool_parsers=list(parser_classes(root, "tool")),
        reasoning_parsers=list(parser_classes(root, "reasoning")),
        plugins=environment.plugins("vllm"),
        needs_positional_model=bool(source.found(_REFUSES_MODEL_FLAG, parsers)),
        runs_on_cpu="cpu" in (version or "") or any(root.glob("_C_AVX*.so")),
        prefers_stored_head=(executor / "model_loader/weight_tying.py").exists(),
    )


def _definitions(*paths: Path) -> Definitions:
    definitions = Definitions()
    for path in paths:
        definitions.read(source.parsed(path))
    return definitions


def _table(definitions: Definitions, name: str) -> dict[str, str]:
    table: dict[str, str] = {}
    node = definitions.aliases.get(name)
    if not isinstance(node, ast.Dict):
        return table
    for key, value in zip(node.keys, node.values, strict=True):
        if isinstance(value, ast.DictComp):
            table |= _table(definitions, ast.unparse(value.generators[0].iter).partition(".")[0])
        elif key is None:
            table |= _table(definitions, ast.unparse(value))
        elif isinstance(key, ast.Constant):
            table[str(key.value)] = str(value.value) if isinstance(value, ast.Constant) else ""
    return table


def _keys(table: ast.expr | None) -> list[str]:
    text = ast.unparse(table) if table else ""
    return [bare or quoted for bare, quoted in re.findall(r"(\w+)=|'([\w.-]+)':", text)]


def _literal(definitions: Definitions, name: str) -> list[str]:
    members = definitions.members(ast.Name(name))
    return [str(member.value) for member in members if isinstance(member, ast.Constant)]


def _quantizations(path: Path) -> list[str]:
    """Over the releases this has been a dictionary, a list and a Literal."""
    definitions, name = _definitions(path), "QUANTIZATION_METHODS"
    listed = _literal(definitions, "QuantizationMethods") or list(_table(definitions, name))
    return listed or _listed(path, name)


def _listed(path: Path, name: str) -> list[str]:
    return list(source.constants(source.parsed(path)).get(name, []))
