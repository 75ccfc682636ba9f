"""What an installed vLLM supports, read from the tables in its source."""

import ast
import re
from contextlib import suppress
from pathlib import Path

from load_doctor.tools.engines.abilities import Abilities
from load_doctor.tools.engines.transformers_types import model_types
from load_doctor.tools.engines.vllm.declarations import Definitions, read_flags
from load_doctor.tools.host.environment import Environment


def read_abilities(environment: Environment) -> Abilities:
    root = environment.engine_root
    if root is None:
        return Abilities()
    version = environment.version("vllm")
    registry = _definitions(root, "model_executor/models/registry.py")
    flags = []
    with suppress(OSError, SyntaxError, ValueError):
        flags = read_flags(root)
    own_types = _definitions(root, "transformers_utils/config.py").aliases.get("_CONFIG_REGISTRY")
    known_types = model_types(environment)
    return Abilities(
        version=version,
        flags=flags,
        architectures=list(_table(registry, "_VLLM_MODELS")),
        dropped_architectures=_table(registry, "_PREVIOUSLY_SUPPORTED_MODELS"),
        plugin_architectures=_table(registry, "_OOT_SUPPORTED_MODELS"),
        model_types=known_types and dict.fromkeys(_keys(own_types), "") | known_types,
        quantizations=_literal(root, "layers/quantization", "QuantizationMethods"),
        load_formats=_literal(root, "model_loader", "LoadFormats"),
        plugins=environment.plugins("vllm"),
        runs_on_cpu="cpu" in (version or "") or any(root.glob("_C_AVX*.so")),
        prefers_stored_head=(root / "model_executor/model_loader/weight_tying.py").exists(),
    )


def _definitions(root: Path, name: str) -> Definitions:
    definitions = Definitions()
    with suppress(OSError, SyntaxError, ValueError):
        definitions.read(ast.parse((root / name).read_bytes()))
    return definitions


def _table(definitions: Definitions, name: str) -> dict[str, str]:
    table: dict[str, str] = {}
    node = definitions.aliases.get(name)
    if not isinstance(node, ast.Dict):
        return table
    for key, value in zip(node.keys, node.values, strict=True):
        if key is None:
            table |= _table(definitions, ast.unparse(value))
        elif isinstance(key, ast.Constant):
            table[str(key.value)] = str(value.value) if isinstance(value, ast.Constant) else ""
    return table


def _keys(table: ast.expr | None) -> list[str]:
    text = ast.unparse(table) if table else ""
    return [bare or quoted for bare, quoted in re.findall(r"(\w+)=|'([\w.-]+)':", text)]


def _literal(root: Path, package: str, name: str) -> list[str]:
    definitions = _definitions(root, f"model_executor/{package}/__init__.py")
    members = definitions.members(ast.Name(name))
    return [str(member.value) for member in members if isinstance(member, ast.Constant)]
