"""Calls of `LLM(...)` and `Engine(...)` in a Python script, as equivalent server commands."""

import ast
import json
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import accumulate
from pathlib import Path

from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.domain.findings import Location
from load_doctor.tools.launchers.launch import Launch, Script, Variable
from load_doctor.tools.launchers.python import subprocesses
from load_doctor.tools.launchers.python.values import Unknowable, Values, as_words, literal
from load_doctor.tools.launchers.syntax.text import Edit, LaunchFiles, Text
from load_doctor.tools.launchers.syntax.words import Span, Syntax, Word, double_quote, implied

_VLLM = ("vllm.entrypoints.openai.api_server", "model")
_SGLANG = ("sglang.launch_server", "model_path")
_SERVERS = {
    r"vllm(\.\w+)*\.(LLM|(Async)?EngineArgs)": _VLLM,
    r"sglang(\.\w+)*\.(Engine|Runtime|ServerArgs)": _SGLANG,
}
# These take settings that were made elsewhere.
_STARTERS = {
    r"vllm\..*(from_engine_args|from_cli_args|from_vllm_config|run_server)": _VLLM,
    r"sglang\..*\.(launch|run)_server": _SGLANG,
}
_IMPORT = re.compile(r"^[ \t]*(?:from|import) \.?(\w[\w.]*)", re.M)
# SGLang's keywords are the short forms of its flags.
_SGLANG_KEYWORDS = {
    "model": "model_path",
    "tp": "tp_size",
    "dp": "dp_size",
    "ep": "ep_size",
    "tensor_parallel_size": "tp_size",
    "pipeline_parallel_size": "pp_size",
    "data_parallel_size": "dp_size",
    "expert_parallel_size": "ep_size",
}


def with_imports(text: Text, launch: Launch, at: int, files: LaunchFiles) -> Iterator[Launch]:
    """The script's launches. If it calls no engine itself, also those of the modules beside it."""
    own = list(commands(text, launch, at))
    yield from own
    for name in () if any(found.script for found in own) else _IMPORT.findall(text.value):
        # A module of a package is imported from the folder above it.
        places = [up / f"{name.replace('.', '/')}.py" for up in (text.path or Path()).parents[:2]]
        module = next(filter(os.path.isfile, places), Path())
        with suppress(DoctorError):
            inner = launch.in_part(f"how the script uses {module.name}")
            yield from commands(files.open(module), inner, at)


def commands(text: Text, launch: Launch, at: int) -> Iterator[Launch]:
    """`at` is the index of the script among the launch's words."""
    path = text.path or Path()
    try:
        tree = ast.parse(text.value.encode(errors="replace").decode())
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        if re.search(r"\b(LLM|Engine)\(", text.value):
            raise DoctorError(f"{path.name} is not valid Python: {error}") from error
        return
    values = Values(tree, launch.words[at].value, launch, launch.words[at:])
    yield from subprocesses.launches(values, launch, path)
    for node, (module, first) in _calls(values, _SERVERS) or _calls(values, _STARTERS)[:1]:
        script = _Reader(text, tree, values, _SGLANG_KEYWORDS if "sglang" in module else {})
        values.launch = script.with_variables(launch)
        words, disabled = script.flags(node, first)
        # A trial can watch only the two classes that load a model when they are made.
        direct = values.dotted(node.func).endswith(("LLM", "Engine"))
        doubt = f"what the program does with the settings on line {node.lineno}"
        yield replace(
            values.launch if direct else values.launch.in_part(doubt),
            words=(*implied(launch.argv[0], "-m", module), *words),
            disabled=tuple(disabled),
            declare=script.declare,
            script=Script(at, node.lineno, node.col_offset),
            outer=launch.command(),
            location=Location(path=str(path), line=node.lineno),
        )


def _calls(
    values: Values, table: Mapping[str, tuple[str, str]]
) -> list[tuple[ast.Call, tuple[str, str]]]:
    return [
        (node, server)
        for node in values.nodes
        for pattern, server in table.items()
        if isinstance(node, ast.Call) and re.fullmatch(pattern, values.dotted(node.func))
    ]


@dataclass
class _Reader:
    text: Text
    tree: ast.Module
    values: Values
    keywords: Mapping[str, str]

    def __post_init__(self) -> None:
        self.lines = self.text.value.split("\n")
        self.starts = [0, *accumulate(len(line) + 1 for line in self.lines)]

    def span(self, node: ast.expr | ast.keyword | ast.stmt, syntax: Syntax) -> Span:
        def offset(line: int, column: int) -> int:
            head = self.lines[line - 1].encode(errors="replace")[:column]
            return self.starts[line - 1] + len(head.decode())

        end = offset(node.end_lineno or node.lineno, node.end_col_offset or 0)
        return Span(self.text, offset(node.lineno, node.col_offset), end, syntax)

    def flags(self, call: ast.Call, first: str) -> tuple[list[Word], list[Word]]:
        words: list[Word] = []
        disabled: list[Word] = []
        for name, node, whole in self._arguments(call, first):
            flag, span = Word(f"--{name.replace('_', '-')}", whole), self.span(node, whole.syntax)
            try:
                value = self.values.of(node)
            except Unknowable:
                doubt = Word(span.written, span, unknown=span.written)
                words += [flag, doubt] if name else [replace(doubt, value="--", span=whole)]
                continue
            origin = value.origin
            if isinstance(origin, Word):
                where = origin.origin or origin.span
            else:
                where = self.span(origin, whole.syntax) if origin else None
            if value.data is None or value.data is False or value.data == []:
                disabled.append(flag)
            else:
                given = [] if value.data is True else as_words(value.data)
                words += [flag, *(Word(word, span, where) for word in given)]
        return words, disabled

    def _arguments(self, call: ast.Call, first: str) -> Iterator[tuple[str, ast.expr, Span]]:
        """Each keyword with its value and the place of both. One that is unknown has no name."""
        syntax = Syntax(literal, ", ", ",", lambda words: "=".join(self._keyword(words)))
        for node in call.args[:1]:
            yield first, node, self.span(node, syntax)
        for keyword in call.keywords:
            spread = self.values.bound(keyword.value)
            if keyword.arg:
                yield keyword.arg, keyword.value, self.span(keyword, syntax)
            elif (
                isinstance(spread, ast.Call)
                and ast.unparse(spread.func) == "dict"
                and spread is not call
                and all(k.arg for k in spread.keywords)
            ):
                yield from self._arguments(spread, "")
            elif isinstance(spread, ast.Dict) and all(
                isinstance(k, ast.Constant) for k in spread.keys
            ):
                entry = replace(syntax, pair=lambda words: '"{}": {}'.format(*self._keyword(words)))
                for key, value in zip(spread.keys, spread.values, strict=True):
                    whole = self.span(key or value, entry).through(self.span(value, entry))
                    yield str(ast.literal_eval(key or value)), value, whole
            else:
                yield (
                    "",
                    ast.copy_location(ast.Starred(keyword.value), keyword),
                    self.span(keyword, syntax),
                )

    def _keyword(self, words: Sequence[str]) -> tuple[str, str]:
        name, values = words[0].lstrip("-").replace("-", "_"), [literal(w) for w in words[1:]]
        name = self.keywords.get(name, name)
        if not values:
            return name.removeprefix("no_"), str(not name.startswith("no_"))
        return name, values[0] if len(values) == 1 else f"[{', '.join(values)}]"

    def with_variables(self, launch: Launch) -> Launch:
        """Adds the variables that the script sets in `os.environ`."""
        env = dict(launch.env)
        quoted = Syntax(double_quote)
        value: ast.expr | None
        for node in self.values.nodes:
            match node:
                case ast.Assign(
                    targets=[ast.Subscript(value=owner, slice=ast.Constant(value=str(name)))]
                ):
                    value = node.value
                case ast.Expr(
                    value=ast.Call(
                        func=ast.Attribute(value=owner, attr="setdefault"),
                        args=[ast.Constant(value=str(name)), value],
                    )
                ) if not launch.lookup(name):
                    pass
                case ast.Expr(
                    value=ast.Call(
                        func=ast.Attribute(value=owner, attr="pop"),
                        args=[ast.Constant(value=str(name)), *_],
                    )
                ):
                    value = None
                case _:
                    continue
            if self.values.dotted(owner) != "os.environ":
                continue
            word = Word("", unknown=f"{name}, set on line {node.lineno}") if value else None
            if value and node in self.tree.body:
                with suppress(Unknowable):
                    word = Word(str(self.values.of(value).data), self.span(value, quoted))
            env[name] = Variable(word, self.span(node, quoted).removal)
        return replace(launch, env=env)

    def declare(self, variables: Mapping[str, str | None]) -> list[Edit]:
        """Before the first import of anything else, since engines read variables as they load."""
        body = self.tree.body[bool(ast.get_docstring(self.tree)) :]
        first = next(n for n in body if not re.match(r"from __future__|import os$", ast.unparse(n)))
        imported = any(ast.unparse(node) == "import os" for node in body[: body.index(first)])
        lines = [] if imported else ["import os", ""]
        for name, value in variables.items():
            key = json.dumps(name)
            lines.append(
                f"os.environ.pop({key}, None)"
                if value is None
                else f"os.environ[{key}] = {double_quote(value)}"
            )
        at = self.starts[first.lineno - 1]
        return [self.text.edit(at, at, "\n".join([*lines, "", ""]))]
