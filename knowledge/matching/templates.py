"""Renders a case's Jinja templates with the values from one report."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache, partial

from jinja2 import Template, TemplateError, Undefined
from jinja2.sandbox import ImmutableSandboxedEnvironment

from load_doctor.knowledge.matching import engines, template_functions
from load_doctor.knowledge.matching.case import Case
from load_doctor.tools.domain.report import Report

Values = Mapping[str, object]

_GAP = "\N{HORIZONTAL ELLIPSIS}"


class _Gap(Undefined):
    """Marks a value that the report lacks, so that incomplete commands can be rejected."""

    def __str__(self) -> str:
        return _GAP


ENVIRONMENT = ImmutableSandboxedEnvironment(
    undefined=_Gap, finalize=lambda value: _GAP if value is None else value
)
ENVIRONMENT.globals.update({function.__name__: function for function in template_functions.GLOBALS})


def template_values(report: Report, engine: str | None, groups: Mapping[str, str]) -> Values:
    vllm_version = report.version if report.engine == "vllm" else report.packages.get("vllm")
    return {
        "engine": engine,
        "engine_name": engines.name(engine),
        "engine_package": engines.package(engine),
        "upgrade": f"pip install -U {engine}" if engines.package(engine) else None,
        "version": report.version,
        "model": report.model,
        "gpus": report.gpus,
        "packages": report.packages,
        "has_architecture": partial(template_functions.has_architecture, vllm_version),
        "report": report,
        "platform": report.platform,
        "option": lambda *names: next(
            (report.settings[n] for n in names if n in report.settings), None
        ),
        "says": lambda pattern: bool(re.search(pattern, report.prose, re.IGNORECASE)),
        "logged": lambda pattern: bool(re.search(pattern, report.text, re.IGNORECASE)),
        "flag": partial(engines.flag, engine),
        **{name: _typed(text) for name, text in groups.items()},
    }


def render(template: str, values: Values) -> str | None:
    """None if the template raises an error on these values."""
    if "{{" not in template and "{%" not in template:
        return template.strip()
    try:
        return _compiled(template).render(values).strip()
    except (TemplateError, ArithmeticError, LookupError, TypeError, ValueError):
        return None


def render_whole(template: str, values: Values) -> str | None:
    """Like `render`, but also None if a value is missing."""
    text = render(template, values)
    return None if text is None or _GAP in text else text


def holds(expression: str | None, values: Values) -> bool:
    return expression is None or render(_condition(expression), values) == "yes"


def case_templates(case: Case) -> Iterator[tuple[str, str]]:
    """Each template of a case, with the field that holds it."""
    yield "cause", case.cause
    yield "when", _condition(case.when or "true")
    for index, fix in enumerate(case.fixes):
        texts: dict[str, Sequence[object]] = {
            "summary": [fix.summary],
            "command": [fix.command],
            "when": [fix.when and _condition(fix.when)],
            "args": [*fix.args, *fix.args.values()],
            "env": [*fix.env.values()],
            "packages": fix.packages,
            "operator": [*fix.operator.arguments.values()] if fix.operator else [],
        }
        for field, found in texts.items():
            yield from ((f"fixes.{index}.{field}", t) for t in found if isinstance(t, str))


def _condition(expression: str) -> str:
    return f"{{% if {expression} %}}yes{{% else %}}no{{% endif %}}"


@lru_cache(maxsize=4096)
def _compiled(template: str) -> Template:
    return ENVIRONMENT.from_string(template)


def _typed(text: str) -> object:
    if re.fullmatch(r"-?[0-9]{1,18}", text):
        return int(text)
    if re.fullmatch(r"-?[0-9]{1,18}\.[0-9]{1,20}", text):
        return _Decimal(text)
    return text[:300]


class _Decimal(float):
    """A number that prints as it was written, because `3.10` may be a version."""

    def __init__(self, text: str) -> None:
        self._text = text

    def __str__(self) -> str:
        return self._text
