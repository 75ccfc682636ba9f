"""Operators for a failure that one of the launch's optional flags or variables may cause."""

import json
import re
import shlex
from collections.abc import Iterator, Sequence
from contextlib import suppress

from load_doctor.knowledge.operators.options import edit_args
from load_doctor.knowledge.operators.paths import resolve_path
from load_doctor.knowledge.operators.values import respell_value, respell_variable
from load_doctor.tools.domain.change import Change, EditArgs, SetEnv
from load_doctor.tools.domain.findings import Fix
from load_doctor.tools.facts import Facts

_READ_BY_ENGINES = re.compile(
    r"(VLLM|SGL|SGLANG|LLAMA|GGML|NCCL|(PY)?TORCH\w*?|TRITON|FLASHINFER|OMP|MKL|CUDA)_\w+"
    r"|PYTHON(PATH|HOME|OPTIMIZE|WARNINGS)|LD_(PRELOAD|LIBRARY_PATH)|CC|CXX|TMPDIR"
)
# These say which device, network or cache the engine may use, and who hears of it.
_CONFINING = re.compile(r"_DEVICES?$|IFNAME|DO_NOT_TRACK|^HF_|_CACHE$|--offline|--download-dir")


def settings_of(facts: Facts) -> list[str]:
    """The launch's flags, then its variables. Of inherited ones, those that an engine reads."""
    given = facts.call.command.env
    variables = (n for n in facts.variables if n in given or _READ_BY_ENGINES.fullmatch(n))
    flags = dict.fromkeys(argument.name for argument in facts.call.arguments if argument.typed)
    return [name for name in (*flags, *variables) if not _CONFINING.search(name)]


def shown(facts: Facts, name: str) -> str:
    if argument := facts.call.named(name):
        return shlex.join([argument.typed, *argument.values])
    return f"{name}={shlex.quote(facts.variables.get(name, ''))}"


def leave_out(facts: Facts, names: Sequence[str]) -> Fix:
    flags = [argument.typed for name in names if (argument := facts.call.named(name))]
    variables = [name for name in names if not name.startswith("-")]
    changes: list[Change] = [EditArgs(remove=flags)] if flags else []
    changes += [SetEnv(name=name, value=None) for name in variables]
    summary = f"Leave out {', '.join([*flags, *variables])}, and take the engine's default"
    return Fix(kind="args" if flags else "env", safety="tradeoff", summary=summary, changes=changes)


def mend(facts: Facts, name: str) -> Iterator[Fix]:
    """Changes of one setting's value that keep more of it than leaving it out would."""
    if not name.startswith("-"):
        yield from respell_variable(facts, name)
    argument = facts.call.named(name)
    if argument is None or len(argument.values) != 1:
        return
    typed, (value,) = argument.typed, argument.values
    if "/" in value and not facts.exists(value):
        yield from resolve_path(facts, name)
    yield from respell_value(facts, name)
    with suppress(ValueError, AttributeError):
        entries = json.loads(value)
        for key in entries.keys() if len(entries.keys()) > 1 else ():
            rest = json.dumps({other: v for other, v in entries.items() if other != key})
            yield edit_args(f"Leave {key} out of {typed}", [typed], [typed, rest], "tradeoff")
