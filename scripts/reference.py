"""Writes commands.md and findings.md in docs/reference from the code. Run it with `make docs`."""

import inspect
from collections.abc import Iterator
from pathlib import Path
from typing import Any, get_args

import typer

from load_doctor.agent.planning import bisection
from load_doctor.cli.subcommands import build
from load_doctor.knowledge import rules
from load_doctor.knowledge.matching.library import SHIPPED
from load_doctor.knowledge.matching.reasoning import combine
from load_doctor.knowledge.matching.reasoning.symptoms import all_symptoms
from load_doctor.tools.domain.findings import Family
from load_doctor.tools.trial.symptoms import SYMPTOMS

DOCS = Path(__file__).parents[1] / "docs/reference"
MARK = "<!-- The rest of this page is written by `make docs`. -->\n"


def commands(command: Any = None, path: str = "doctor") -> Iterator[str]:
    command = command or typer.main.get_command(build())
    if members := getattr(command, "commands", None):
        for name, member in members.items():
            yield from commands(member, f"{path} {name}")
        return
    yield f"\n## {path}\n\n{inspect.cleandoc(command.help or '')}\n"
    shown = [parameter for parameter in command.params if not getattr(parameter, "hidden", False)]
    if shown:
        yield "| Argument | Meaning |\n|---|---|"
    for parameter in shown:
        value = parameter.metavar or parameter.name.upper()
        if parameter.param_type_name == "option":
            value = ", ".join(parameter.opts) + ("" if parameter.is_flag else f" {value}")
        default = f" Default: {parameter.default}." if parameter.default else ""
        cells = (f"`{value}`", f"{parameter.help or ''}{default}")
        yield f"| {' | '.join(cell.replace('|', chr(92) + '|') for cell in cells)} |"


def findings() -> Iterator[str]:
    proven = {code: text for module in rules.modules() for code, text in module.CODES.items()}
    seen = {symptom.code: symptom.meaning for symptom in SYMPTOMS.values()} | bisection.CODES
    told = {symptom.code: symptom.title for symptom in all_symptoms()}
    tables = {"From rules": proven, "From a launch": seen, "From a report": combine.CODES | told}
    for title, table in tables.items():
        yield f"\n## {title}\n\n| Code | Meaning |\n|---|---|"
        yield from (f"| `{code}` | {text.rstrip('.')} |" for code, text in sorted(table.items()))
    yield "\n## From cases\n\nEach code is a file `knowledge/cases/FAMILY/CODE.yaml`."
    for family in get_args(Family):
        codes = sorted(f"`{path.stem}`" for path in (SHIPPED / family).glob("*.yaml"))
        yield f"\n**[{family}](../../knowledge/cases/{family})** ({len(codes)}): {', '.join(codes)}"


def pages() -> dict[Path, str]:
    generated = {DOCS / "commands.md": commands(), DOCS / "findings.md": findings()}
    return {
        path: path.read_text().partition(MARK)[0] + MARK + "\n".join(lines) + "\n"
        for path, lines in generated.items()
    }


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text)
