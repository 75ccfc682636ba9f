"""vLLM's flags, read from the source that declares them.

Newer releases derive a flag from the annotation of a config field; older ones spell it out in
`add_argument`. A flag whose type cannot be read accepts any value.
"""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from load_doctor.tools.engines.arguments import Flag
from load_doctor.tools.engines.source import scalar

PARSERS = (
    "engine/arg_utils.py",
    "entrypoints/common/cli_args.py",
    "entrypoints/launchers/cli_args.py",
    "entrypoints/openai/cli_args.py",
    "entrypoints/cli/serve.py",
    "scripts.py",
)
_SIZES = r".*(max[-_]model[-_]len|tokens|bytes|prefetch[-_]block[-_]size)"
# Lists whose `nargs` is taken away again after they are declared.
_ONE_VALUE = (
    "allowed_origins",
    "allowed_methods",
    "allowed_headers",
    "middleware",
    "disable_access_log_for_endpoints",
)
_JSON = (
    *_ONE_VALUE[:3],
    "speculative_config",
    "default_chat_template_kwargs",
    "reasoning_effort_map",
)


@dataclass
class Definitions:
    aliases: dict[str, ast.expr] = field(default_factory=dict)
    fields: dict[str, dict[str, ast.AnnAssign]] = field(default_factory=dict)

    def read(self, module: ast.Module) -> None:
        for node in module.body:
            if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name):
                self.aliases[node.targets[0].id] = node.value
            elif isinstance(node, ast.AnnAssign) and node.value:
                self.aliases[ast.unparse(node.target)] = node.value
            elif isinstance(node, ast.ClassDef) and not _is_enum_or_protocol(node):
                annotated = (item for item in node.body if isinstance(item, ast.AnnAssign))
                self.fields[node.name] = {ast.unparse(item.target): item for item in annotated}

    def members(self, hint: ast.expr, depth: int = 0) -> Iterator[ast.expr]:
        """The members of a union, with aliases and Literals expanded."""
        name = _head(hint)
        if isinstance(hint, ast.BinOp):
            parts = [hint.left, hint.right]
        elif isinstance(hint, ast.Subscript) and name in ("Optional", "Union", "Literal"):
            parts = hint.slice.elts if isinstance(hint.slice, ast.Tuple) else [hint.slice]
        elif isinstance(hint, ast.Subscript) and name == "SkipValidation":
            parts = [hint.slice]
        elif name in self.aliases and not isinstance(hint, ast.Subscript) and depth < 12:
            parts = [self.aliases[name]]
        else:
            yield hint
            return
        for part in parts:
            yield from self.members(part, depth + 1)

    def default(self, node: ast.expr | None, depth: int = 0) -> str | None:
        """Follows `Config.field`, `get_field(Config, "field")` and `Field(default=...)`."""
        match node:
            case ast.Attribute(ast.Name(owner), name) | ast.Call(
                ast.Name("get_field"), [ast.Name(owner), ast.Constant(str(name))]
            ) if depth < 5:
                item = self.fields.get(owner, {}).get(name)
                return self.default(item.value, depth + 1) if item else None
            case ast.Call(ast.Name("Field" | "field"), given, keywords):
                named = (keyword.value for keyword in keywords if keyword.arg == "default")
                return self.default(next(named, given[0] if given else None), depth + 1)
        return scalar(node)


def _is_enum_or_protocol(node: ast.ClassDef) -> bool:
    return any(_head(base).endswith(("Enum", "Protocol")) for base in node.bases)


def _head(hint: ast.expr) -> str:
    return ast.unparse(hint).partition("[")[0].rpartition(".")[2]


def read_flags(root: Path) -> list[Flag]:
    paths = [root / name for name in PARSERS if (root / name).is_file()]
    if not any("cli_args" in path.name for path in paths):
        paths += root.glob("entrypoints/openai/api_server.py")
    parsers = [_of_the_server(path) for path in paths]
    definitions = Definitions()
    for path in (*root.glob("config.py"), *root.glob("config/*.py")):
        definitions.read(ast.parse(path.read_bytes()))
    for module in parsers:
        definitions.read(module)
    flags = [flag for module in parsers for flag in _declared(module, definitions)]
    for owner in ("BaseFrontendArgs", "FrontendArgs"):
        for name, item in definitions.fields.get(owner, {}).items():
            flags.append(_flag([f"--{name.replace('_', '-')}"], _derived(item, definitions)))
    # The parser expands these before it reads its flags.
    flags += [Flag(name="-O"), Flag(name="-O0", aliases=("-O1", "-O2", "-O3"), takes="none")]
    twins = root / "utils/argparse_utils.py"
    if twins.is_file() and b"EnableDisableAction" in twins.read_bytes():
        flags = [_with_twins(flag) for flag in flags]
    return list({flag.name: flag for flag in flags}.values())


def _of_the_server(path: Path) -> ast.Module:
    """scripts.py also declares the flags of `vllm chat` and `vllm complete`."""
    module = ast.parse(path.read_bytes())
    if path.name == "scripts.py":
        calls = (node for node in ast.walk(module) if isinstance(node, ast.Expr))
        module.body = [call for call in calls if ast.unparse(call).startswith("serve_parser.")]
    return module


def _declared(module: ast.Module, definitions: Definitions) -> Iterator[Flag]:
    text = ast.unparse(module)
    owners = dict(re.findall(r"(\w+) = get_kwargs\((\w+)\)", text))
    for call in ast.walk(module):
        if isinstance(call, ast.For) and "add_argument" in ast.unparse(call.body[0]):
            # Deprecated flags are declared in a loop over their names.
            yield from (Flag(name=n) for n in re.findall(r"'(--[\w-]+)'", ast.unparse(call.iter)))
        if not (isinstance(call, ast.Call) and _head(call.func) == "add_argument"):
            continue
        names = [a.value for a in call.args if isinstance(a, ast.Constant)]
        spelled = [name for name in names if isinstance(name, str) and name.startswith("-")]
        stated = {keyword.arg: keyword.value for keyword in call.keywords}
        traits: dict[str, Any] = {}
        if spread := stated.get(None):
            used = re.search(r"(\w+)\['(\w+)'\]", ast.unparse(spread))
            item = used and definitions.fields.get(owners.get(used[1], ""), {}).get(used[2])
            traits = _derived(item, definitions) if item else {"takes": "many"}
            stated = _overridden(spread) | stated
        if "default" in stated:
            traits["default"] = definitions.default(stated["default"])
        elif "store_true" in ast.unparse(stated.get("action", ast.Constant(""))):
            traits["default"] = "False"
        if spelled:
            yield _flag(spelled, traits | _stated(stated))


def _overridden(spread: ast.expr) -> dict[str | None, ast.expr]:
    """The keywords that `**{**derived, "default": None}` puts over the derived ones."""
    pairs = zip(spread.keys, spread.values, strict=True) if isinstance(spread, ast.Dict) else ()
    return {scalar(key): value for key, value in pairs if key}


def _flag(spelled: list[str], traits: dict[str, Any]) -> Flag:
    long = [name for name in spelled if name.startswith("--")] or spelled
    negations = [f"--no-{name[2:]}" for name in long] if traits.pop("negatable", False) else []
    aliases = [name for name in spelled if name != long[0]]
    if traits.get("type") == "int" and re.fullmatch(_SIZES, long[0]):
        traits["type"] = "size"
    if long[0] == "--max-model-len" and traits.get("minimum") == -1:
        traits["choices"] = ("auto",)
    if long[0] == "--port":
        traits |= {"minimum": 0, "maximum": 65535}
    return Flag(name=long[0], aliases=tuple(aliases), negations=tuple(negations), **traits)


def _stated(keywords: dict[str | None, ast.expr]) -> dict[str, Any]:
    said = {name: ast.unparse(value).strip("'") for name, value in keywords.items()}
    traits: dict[str, Any] = {}
    if said.get("type") in ("int", "float"):
        traits["type"] = said["type"]
    if "nargs" in said:
        traits["takes"] = "optional" if said["nargs"] == "?" else "many"
    if "BooleanOptionalAction" in (action := said.get("action", "")):
        traits |= {"takes": "none", "negatable": True}
    elif action.startswith("store_") or action == "version":
        traits["takes"] = "none"
    elif action == "StoreBoolean":
        traits["takes"] = "optional"
    listed = keywords.get("choices")
    if isinstance(listed, ast.List) and all(isinstance(e, ast.Constant) for e in listed.elts):
        traits |= {"type": "text", "choices": tuple(map(str, ast.literal_eval(listed)))}
    return traits


def _derived(item: ast.AnnAssign, definitions: Definitions) -> dict[str, Any]:
    return {"default": definitions.default(item.value), **_from_annotation(item, definitions)}


def _from_annotation(item: ast.AnnAssign, definitions: Definitions) -> dict[str, Any]:
    """As `_compute_kwargs` in vLLM's arg_utils decides."""
    name, members = ast.unparse(item.target), list(definitions.members(item.annotation))
    options = [str(m.value) for m in members if isinstance(m, ast.Constant) and m.value is not None]
    heads = {_head(member) for member in members if not isinstance(member, ast.Constant)}
    if name in _JSON or heads & definitions.fields.keys():
        return {"type": "json"}
    if "bool" in heads:
        optional = heads == {"bool", "str"}
        return {"takes": "optional"} if optional else {"takes": "none", "negatable": True}
    if options:
        return {"choices": tuple(options)} if heads <= {"dtype"} else {}
    if heads & {"list", "set", "tuple"}:
        return {} if name in _ONE_VALUE else {"takes": "many"}
    if heads & {"int", "float"}:
        return {"type": "int" if "int" in heads else "float", **_bounds(item.value)}
    return {"type": "json"} if heads == {"dict"} else {}


def _bounds(default: ast.expr | None) -> dict[str, float]:
    found = re.findall(r"\b(ge|gt|le)=(-?[\d.]+)[,)]", ast.unparse(default) if default else "")
    return {
        "maximum" if kind == "le" else "minimum": float(number) + (1e-9 if kind == "gt" else 0)
        for kind, number in found
    }


def _with_twins(flag: Flag) -> Flag:
    """A switch named --enable-x also answers to --disable-x, and the other way round."""
    for own, other in (("--enable-", "--disable-"), ("--disable-", "--enable-")):
        if flag.negations and flag.name.startswith(own):
            twin = other + flag.name.removeprefix(own)
            return flag.model_copy(update={"negations": (*flag.negations, twin)})
    return flag
