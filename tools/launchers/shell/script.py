"""The commands of a shell script, each with the variables and the folder that it would have."""

import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from functools import partial

import tree_sitter_bash
from tree_sitter import Language, Node, Parser

from load_doctor.tools.domain.findings import Location
from load_doctor.tools.launchers.launch import Flaw, Launch, Variable
from load_doctor.tools.launchers.shell.expansion import Expander
from load_doctor.tools.launchers.shell.saving import flaws_of
from load_doctor.tools.launchers.shell.scope import Scope, builtin
from load_doctor.tools.launchers.syntax.text import Edit, LaunchFiles, Text, exists, is_readable
from load_doctor.tools.launchers.syntax.words import SHELL, SHELL_ARRAY, Span, Word

MAX_DEPTH = 6
MAX_WORDS = 5_000
_SPACE_AFTER_BACKSLASH = r"(?<=\s\\)[ \t]+(?=\n)"
_WRITES_NO_MODEL = re.compile("echo|ls|pkill|printf|set|ulimit|sleep|nvidia-smi|date|trap|mkdir")
_BRANCH = re.compile(r"(if|case|while|for|c_style_for)_statement|el(if|se)_clause|case_item")


def commands(
    text: Text, launch: Launch, parameters: Sequence[Word], files: LaunchFiles
) -> Iterator[Launch]:
    yield from _ScriptReader(text, files).script(Scope(launch, parameters))


def commands_of(text: Text, launch: Launch, files: LaunchFiles) -> tuple[tuple[str, ...], ...]:
    """The commands of a script that prepares a launch, for `Launch.earlier`."""
    return tuple(tuple(found.argv) for found in commands(text, launch, (), files))


def _prefixed(command: Span, needs_env: bool, variables: Mapping[str, str | None]) -> list[Edit]:
    """Declares variables for one command. An `export` would also reach the later ones."""
    unset = [f"-u {name}" for name, value in variables.items() if value is None]
    given = [f"{k}={shlex.quote(v)}" for k, v in variables.items() if v is not None]
    new = " ".join([*["env"] * bool(unset or needs_env), *unset, *given, ""])
    return [command.text.edit(command.start, command.start, new)]


@dataclass
class _ScriptReader:
    original: Text
    files: LaunchFiles
    depth: int = 0
    functions: dict[str, tuple["_ScriptReader", Node]] = field(default_factory=dict)
    local: list[str] = field(default_factory=list)
    """The variables that end with the function that is being read."""

    def __post_init__(self) -> None:
        self.text = self.original.without(_SPACE_AFTER_BACKSLASH)

    def script(self, scope: Scope) -> Iterator[Launch]:
        self.files.spend(len(self.text.value) // 200)
        # One byte for each character keeps the parser's offsets equal to the text's.
        stand_in = re.sub(r"[^\x00-\x7f]", "%", self.text.value)
        # The grammar trips on a comment in backquotes, which is how people annotate a flag.
        stand_in = re.sub(r"`#[^`\n]*`", lambda found: " " * len(found[0]), stand_in)
        tree = Parser(Language(tree_sitter_bash.language())).parse(stand_in.encode())
        yield from self._walk(tree.root_node, scope)

    def _walk(self, node: Node, scope: Scope) -> Iterator[Launch]:
        self.files.spend(1)
        children = node.named_children
        if node.type == "command":
            yield from self._command(node, scope)
        elif node.type == "variable_assignment":
            self._assign(node, scope)
        elif node.type in ("declaration_command", "unset_command"):
            self._declare(node, scope)
        elif node.type == "function_definition":
            self.functions[self._source(children[0])] = self, children[-1]
        elif node.type in ("subshell", "pipeline"):
            yield from self._each(children, scope.copy())
        elif (taken := self._decided(node, scope)) is not None:
            yield from self._each(taken, scope)
        elif _BRANCH.fullmatch(node.type):
            yield from self._branch(node, children, scope)
        elif node.type == "list" and (node.children[1].type == "||" or _is_test(children[0])):
            yield from self._walk(children[0], scope)
            yield from self._branch(node, children[1:], scope)
        elif node.type != "heredoc_redirect":
            yield from self._each(children, scope)

    def _decided(self, node: Node, scope: Scope) -> list[Node] | None:
        """The branch that is taken, if the condition compares known values."""
        children = node.named_children
        simple = node.type in ("if_statement", "list") and all(
            c.type != "elif_clause" for c in children
        )
        holds = Expander(self.text, scope).holds(children[0]) if simple else None
        if holds is None:
            return None
        if node.type == "list":
            return children[1:] if holds == (node.children[1].type == "&&") else []
        if holds:
            return [child for child in children[1:] if child.type != "else_clause"]
        return children[-1].named_children if children[-1].type == "else_clause" else []

    def _each(self, nodes: Sequence[Node], scope: Scope) -> Iterator[Launch]:
        for node in nodes:
            yield from self._walk(node, scope)

    def _branch(self, node: Node, body: Sequence[Node], scope: Scope) -> Iterator[Launch]:
        """What a branch sets is known inside it, and unknown after it."""
        inner = scope.copy()
        if variable := node.child_by_field_name("variable"):
            name = self._source(variable)
            inner.variables[name] = [Word(f"${name}", unknown=f"${name}, a loop's variable")]
        alternatives = [n for n in body if n.type in ("elif_clause", "else_clause", "case_item")]
        outcomes = [inner]
        yield from self._each([n for n in body if n not in alternatives], inner)
        for alternative in alternatives:
            outcomes.append(scope.copy())
            yield from self._each(alternative.named_children, outcomes[-1])
        before, line = scope.copy(), self.text.line(node.start_byte)
        for outcome in outcomes:
            ran = dict.fromkeys((*scope.launch.earlier, *outcome.launch.earlier))
            flaws = dict.fromkeys((*scope.launch.flaws, *outcome.launch.flaws))
            scope.launch = replace(scope.launch, earlier=tuple(ran), flaws=tuple(flaws))
            for name in {*outcome.variables, *outcome.launch.env}:
                exported = outcome.launch.env.get(name) is not before.launch.env.get(name)
                if exported or outcome.variables.get(name) is not before.variables.get(name):
                    doubt = f"${name}, which depends on the condition on line {line}"
                    held = [each.variables.get(name, []) for each in (before, *outcomes)]
                    scope.bind(name, _either(held, Word(f"${name}", unknown=doubt)), exported)
            if (outcome.launch.cwd, outcome.launch.unknown) != (
                before.launch.cwd,
                before.launch.unknown,
            ):
                scope.launch = scope.launch.with_unknown(
                    f"what the condition on line {line} sets up"
                )

    def _source(self, node: Node) -> str:
        return self.text.value[node.start_byte : node.end_byte]

    def _assigned(self, node: Node, scope: Scope) -> tuple[str, list[Word]]:
        expander, name = Expander(self.text, scope), self._source(node.children[0])
        value = node.child_by_field_name("value")
        if value is None:
            words = [Word("", Span(self.text, node.end_byte, node.end_byte, SHELL))]
        elif value.type == "array":
            items = [child for child in value.named_children if child.type != "comment"]
            words = expander.words(items, SHELL_ARRAY)
        else:
            words = [expander.value(value, name)]
        earlier = scope.get(name) or [] if node.children[1].type == "+=" else []
        if earlier and not (value and value.type == "array"):
            unknown = earlier[0].unknown or words[0].unknown
            return name, [Word(earlier[0].value + words[0].value, unknown=unknown)]
        return name, [*earlier, *words][:MAX_WORDS]

    def _assign(self, node: Node, scope: Scope, export: bool = False) -> None:
        name, words = self._assigned(node, scope)
        scope.bind(name, words, export or "-a" in scope.variables)

    def _declare(self, node: Node, scope: Scope) -> None:
        export = node.children[0].type == "export" or " -x" in self._source(node)
        for child in node.named_children:
            name = self._source(child)
            if node.children[0].type == "local":
                self.local.append(name.partition("=")[0])
            if child.type == "variable_assignment":
                self._assign(child, scope, export)
            elif node.type == "unset_command":
                scope.variables.pop(name, None)
                scope.launch = replace(scope.launch, env={**scope.launch.env, name: Variable(None)})
            elif child.type != "variable_name" and not name.startswith("-"):
                scope.launch = scope.launch.with_unknown(f"what `{self._source(node)}` sets")
            elif export and name in scope.variables:
                scope.bind(name, scope.variables[name], export=True)

    def _command(self, node: Node, scope: Scope) -> Iterator[Launch]:
        assignments = [c for c in node.named_children if c.type == "variable_assignment"]
        nodes = [
            c for c in node.named_children if c not in assignments and "redirect" not in c.type
        ]
        statement = (
            node.parent if node.parent and node.parent.type == "redirected_statement" else node
        )
        for redirect in statement.children_by_field_name("redirect"):
            # The grammar takes arguments that follow `> file` for more files.
            nodes += redirect.children_by_field_name("destination")[1:]
        words = Expander(self.text, scope).words(nodes, SHELL)
        if not words:
            return
        if node.has_error:
            words = [replace(word, span=None, origin=None) for word in words]
        name, env = words[0].value, dict(scope.launch.env)
        if name in self.functions and self.depth < MAX_DEPTH:
            yield from self._call(words, dict(self._assigned(a, scope) for a in assignments), scope)
        elif name == "eval" and self.depth < MAX_DEPTH and not any(word.unknown for word in words):
            variable = re.fullmatch(r'eval +"?\$\{?(\w+)\}?"?', self._source(node))
            whole = scope.get(variable[1]) if variable else None
            line = (
                whole[0] if whole and not whole[1:] else Word(" ".join(w.value for w in words[1:]))
            )
            yield from self._nested(line.as_text(), scope)
        elif name in ("source", ".") and len(words) > 1:
            yield from self._include(words[1], scope)
        elif not builtin(words, scope) or name == "eval":
            for assignment in assignments:
                key, value = self._assigned(assignment, scope)
                place = Span(self.text, assignment.start_byte, assignment.end_byte, SHELL)
                env[key] = Variable(value[0] if value else Word(""), place.removal)
            # These belong to the shell, so `env` cannot run them.
            skipped = name in ("exec", "time", "command") and len(nodes) > 1
            span = Span(self.text, nodes[skipped].start_byte, node.end_byte, SHELL)
            launch = (
                scope.launch.with_unknown(f"line {span.line}, which is not valid shell")
                if node.has_error
                else scope.launch
            )
            yield replace(
                launch,
                words=tuple(words),
                env=env,
                declare=partial(_prefixed, span, skipped),
                location=self._location(node) or launch.location,
                flaws=(*launch.flaws, *self._flaws(statement)),
            )
            if not _WRITES_NO_MODEL.fullmatch(name):
                ran = tuple(word.value for word in words)
                scope.launch = replace(scope.launch, earlier=(*scope.launch.earlier[-100:], ran))

    def _call(
        self, words: Sequence[Word], given: Mapping[str, list[Word]], scope: Scope
    ) -> Iterator[Launch]:
        owner, body = self.functions[words[0].value]
        reader, outer = copy(owner), scope.copy()
        reader.depth, reader.local = self.depth + 1, list(given)
        scope.parameters = [*scope.parameters[:1], *words[1:]]
        for name, value in given.items():
            scope.bind(name, value, export=True)
        yield from reader._walk(body, scope)
        scope.restore(outer, reader.local)

    def _include(self, word: Word, scope: Scope) -> Iterator[Launch]:
        path = None if word.unknown else scope.launch.on_host(word.value)
        if path and path.name == "activate" and exists(path.parent.parent / "pyvenv.cfg"):
            scope.launch = scope.launch.activating(path.parent.parent)
        elif path and path.name == "conda.sh":
            return
        elif (
            path
            and is_readable(path)
            and path.name not in ("activate", ".bashrc", ".profile")
            and self.depth < MAX_DEPTH
        ):
            text = self.files.open(path)
            flaws = dict.fromkeys((*scope.launch.flaws, *flaws_of(text, self.files)))
            scope.launch = replace(scope.launch, flaws=tuple(flaws))
            yield from self._nested(text, scope)
        else:
            scope.launch = scope.launch.with_unknown(f"what `source {word.value}` sets")

    def _nested(self, text: Text, scope: Scope) -> Iterator[Launch]:
        return _ScriptReader(text, self.files, self.depth + 1, self.functions).script(scope)

    def _location(self, node: Node) -> Location | None:
        path = self.text.path
        return Location(path=str(path), line=self.text.line(node.start_byte)) if path else None

    def _flaws(self, node: Node) -> Iterator[Flaw]:
        if self.text is not self.original:
            first, last = self.text.edit(node.start_byte, node.end_byte, ""), self.original
            spaces = re.finditer(_SPACE_AFTER_BACKSLASH, last.value)
            edits = [(found, last.edit(*found.span(), "")) for found in spaces]
            if inside := [(f, e) for f, e in edits if first.start <= e.start < first.end]:
                location = Location(path=str(last.path), line=last.line(inside[0][0].start()))
                yield Flaw(
                    "space-after-backslash",
                    location,
                    "the line ends in `\\ `",
                    mend=tuple(e for _, e in inside),
                )
        lost = re.match(
            r"[ \t\\]*(?:#.*)?\n(?:[ \t]*(?:#.*)?\n)*[ \t]*(--\w.*)",
            self.text.value[node.end_byte :],
        )
        if lost:
            line = self.text.line(node.end_byte + lost.start(1))
            yield Flaw(
                "command-cut-short",
                Location(path=str(self.text.path), line=line),
                lost[1].rstrip(" \\"),
            )


def _either(values: Sequence[list[Word]], rest: Word) -> list[Word]:
    """A command to which branches only add keeps its start, as an array or as a string."""
    first = values[0]
    if len(first) > 1 and all(value[: len(first)] == first for value in values):
        return first if first[-1].value == rest.value else [*first, rest]
    start = first[0].value if len(first) == 1 else ""
    if " " in start and all(len(v) == 1 and v[0].value.startswith(start) for v in values):
        return [replace(rest, value=f"{start.removesuffix(rest.value).rstrip()} {rest.value}")]
    return [rest]


def _is_test(node: Node) -> bool:
    return node.type == "test_command" or (node.text or b"").startswith(b"test ")
