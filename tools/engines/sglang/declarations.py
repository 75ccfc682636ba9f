"""SGLang's flags, read from the source that declares them.

Newer releases annotate a field with `A[type, Arg(...)]`; older ones call `add_argument`. A flag
whose type cannot be read accepts any value.
"""

import ast
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from load_doctor.tools.engines.arguments import Flag
from load_doctor.tools.engines.source import scalar, text

Keywords = dict[str, ast.expr]
_TYPES = {"int": "int", "float": "float", "human_readable_int": "size", "json.loads": "json"}
# `sglang serve` removes these before the server's parser sees the command.
_OF_SERVE = (Flag(name="--model-type"), Flag(name="--dry-run", takes="none"))


def read_flags(srt: Path, server_args: ast.Module, named: Mapping[str, Any]) -> list[Flag]:
    modules = (server_args, *_field_modules(srt, server_args))
    classes = [node for module in modules for node in module.body if isinstance(node, ast.ClassDef)]
    fields = [(c.name, item) for c in classes for item in c.body if isinstance(item, ast.AnnAssign)]
    defaults = {f"{owner}.{ast.unparse(item.target)}": item.value for owner, item in fields}
    flags = list(_added(server_args, named, defaults))
    flags += filter(None, (_annotated(item, named) for _, item in fields))
    cli = "".join(map(text, srt.parent.glob("cli/*.py")))
    of_serve = (flag for flag in _OF_SERVE if f'"{flag.name}' in cli)
    return list({flag.name: flag for flag in (*flags, *of_serve)}.values()) if flags else []


def refused_flags(server_args: ast.Module) -> dict[str, str]:
    """Flags that are declared only to stop with advice. In some releases they only warn."""
    classes = (node for node in server_args.body if isinstance(node, ast.ClassDef))
    own = [ast.unparse(node) for node in classes if node.name == "DeprecatedAction"]
    always = any("raise ValueError(self.help)" in source for source in own)
    refused = {}
    for call in (node for node in ast.walk(server_args) if isinstance(node, ast.Call)):
        stated = _keywords(call)
        if getattr(stated.get("action"), "id", None) == "DeprecatedAction":
            advice = scalar(stated.get("help" if always else "error_message"))
            if advice and (name := scalar(call.args[0])):
                refused[name] = advice.removeprefix("NOTE: ")
    return refused


def _field_modules(srt: Path, server_args: ast.Module) -> Iterator[ast.Module]:
    """The modules that hold the classes from which the server's arguments are put together."""
    lists = (node for node in server_args.body if isinstance(node, ast.Assign))
    listed = [node.value for node in lists if "NAMESPACES" in ast.unparse(node.targets[0])]
    classes = {word for value in listed for word in re.findall(r"\w+", ast.unparse(value))}
    for node in server_args.body:
        if isinstance(node, ast.ImportFrom) and classes & {alias.name for alias in node.names}:
            relative = (node.module or "").removeprefix("sglang.srt.").replace(".", "/")
            yield ast.parse((srt / f"{relative}.py").read_bytes())


def _keywords(call: ast.expr) -> Keywords:
    return {k.arg: k.value for k in call.keywords if k.arg} if isinstance(call, ast.Call) else {}


def _added(
    module: ast.Module, named: Mapping[str, Any], defaults: Mapping[str, ast.expr | None]
) -> Iterator[Flag]:
    for call in ast.walk(module):
        if isinstance(call, ast.Call) and getattr(call.func, "attr", "") == "add_argument":
            names = [str(a.value) for a in call.args if isinstance(a, ast.Constant)]
            if names and names[0].startswith("-"):
                stated = _keywords(call)
                if "default" in stated and (value := defaults.get(ast.unparse(stated["default"]))):
                    stated["default"] = value
                yield _flag(names, stated, named)


def _annotated(item: ast.AnnAssign, named: Mapping[str, Any]) -> Flag | None:
    """As `add_cli_args_from_dataclass` decides."""
    match item.annotation:
        case ast.Subscript(ast.Name("A" | "Annotated"), ast.Tuple([hint, *notes])):
            stated = {name: value for note in notes for name, value in _keywords(note).items()}
        case _:
            return None
    if _literal(stated.get("no_cli"), named):
        return None
    field = f"--{ast.unparse(item.target).replace('_', '-')}"
    names = [_literal(stated.get("cli_name"), named) or field]
    names += _literal(stated.get("aliases"), named) or []
    if "action" in stated:
        given = stated.get("action_kwargs")
        pairs = zip(given.keys, given.values, strict=True) if isinstance(given, ast.Dict) else ()
        passed = {_literal(key, named): value for key, value in pairs}
        return _flag(names, {"action": stated["action"], **passed}, named)
    kind = re.sub(r"^Optional\[(.*)\]$|^(.*) \| None$", r"\1\2", ast.unparse(hint))
    implied: Keywords = {"type": stated.get("type_parser", ast.Name(kind))}
    implied |= {"default": item.value} if item.value else {}
    if kind == "bool":
        implied["action"] = ast.Constant("store_true")
    elif kind.startswith("Literal["):
        implied["choices"] = ast.parse(kind.removeprefix("Literal"), mode="eval").body
    elif kind.lower().startswith("list[") and "type_parser" not in stated:
        implied |= {"nargs": ast.Constant("+"), "type": ast.Name("str")}
    return _flag(names, implied | stated, named)


def _literal(node: ast.expr | None, named: Mapping[str, Any]) -> Any:
    if isinstance(node, ast.Name | ast.Call):
        return named.get(ast.unparse(node))
    with suppress(ValueError, TypeError):
        return ast.literal_eval(node) if node else None
    return None


def _flag(names: list[str], stated: Keywords, named: Mapping[str, Any]) -> Flag:
    said = {key: ast.unparse(value).strip("'") for key, value in stated.items()}
    action = said.get("action", "")
    traits: dict[str, Any] = {"type": _TYPES.get(said.get("type", ""), "text")}
    if "nargs" in said:
        traits["takes"] = {"?": "optional", "None": "one", "0": "none"}.get(said["nargs"], "many")
    elif re.search("store_|BooleanOptional|Store(True|Const)", action):
        traits["takes"] = "none"
    elif action == "DeprecatedAction":
        traits["takes"] = "optional"
    if "BooleanOptional" in action:
        traits["negations"] = tuple(f"--no-{name[2:]}" for name in names)
    if choices := _literal(stated.get("choices"), named):
        choices = sorted(choices, key=str) if isinstance(choices, set) else choices
        traits |= {"type": "text", "choices": tuple(str(c) for c in choices if c is not None)}
    traits["default"] = scalar(stated.get("default")) or (
        "False" if action == "store_true" else None
    )
    if names[0] == "--port":
        traits |= {"minimum": 0, "maximum": 65535}
    return Flag(name=names[0], aliases=tuple(names[1:]), **traits)
