"""Prints the results of `check`, as they come, in the format that was asked for."""

import os
from collections import Counter
from dataclasses import dataclass

import typer

from load_doctor.agent.result import Result
from load_doctor.cli.output import notice, print_result
from load_doctor.tools.secrets import printable


@dataclass(frozen=True, eq=False, repr=False)
class Printer:
    format: str
    strict: bool

    def fails(self, result: Result) -> bool:
        return bool(result.exit_code or (self.strict and result.gaps))

    def show(self, result: Result) -> None:
        place = result.location
        where = printable(f"{os.path.relpath(place.path)}:{place.line}  ") if place else ""
        if self.format == "github":
            from load_doctor.render import ci

            for line in ci.annotations(result, self.fails(result)):
                typer.echo(line)
        elif self.format == "text" and where:
            typer.secho(f"{where}{result.status}", bold=True)
            print_result(result, as_json=False)
            typer.echo()
        elif self.format != "sarif":
            print_result(result, as_json=self.format == "json")
        if self.fails(result) and not result.exit_code and self.format != "github":
            notice(f"{where}--strict: not checked: {', '.join(gap.aspect for gap in result.gaps)}")

    def finish(self, results: list[Result]) -> None:
        if self.format == "sarif":
            from load_doctor.render import ci

            typer.echo(ci.sarif([(result, self.fails(result)) for result in results]))
        elif len(results) > 1 and self.format != "json":
            counts = Counter(result.status for result in results)
            listed = ", ".join(f"{count} {status}" for status, count in sorted(counts.items()))
            typer.echo(f"{len(results)} launches: {listed}", err=self.format != "text")
