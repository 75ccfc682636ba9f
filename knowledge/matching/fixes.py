"""Selects a case's fixes for one report, and turns their templates into typed changes."""

import re

from packaging.requirements import Requirement
from pydantic import JsonValue

from load_doctor.knowledge.matching import engines
from load_doctor.knowledge.matching.case import CaseFix
from load_doctor.knowledge.matching.templates import Values, holds, render, render_whole
from load_doctor.knowledge.matching.versions import within
from load_doctor.knowledge.policy.permissions import needs_of
from load_doctor.tools.domain.change import Change, ChangePackages, EditArgs, SetEnv
from load_doctor.tools.domain.findings import Fix, OperatorCall
from load_doctor.tools.domain.report import Report

_FLAG = re.compile(r"--?[A-Za-z][\w.-]*")
_PLAIN_VALUE = re.compile(r"-?\d[\d.]*|\w[\w.,:+-]*")
_LITERAL_NAME = re.compile(r"[A-Za-z0-9][\w.-]*(?:\[[\w,-]+\])?\s*(?:$|[<>=!~])")
_APPLIED = {"args", "env", "packages", "operator"}


def suited_fixes(fixes: list[CaseFix], report: Report, values: Values) -> list[Fix]:
    engine = str(values["engine"]) if values["engine"] else None
    possible = [
        f for f in fixes if holds(f.when, values) and within(f.versions, report) is not False
    ]
    if report.is_script:
        return [made for fix in possible if not fix.engines and (made := _fix(fix, values))]
    if engine is None:
        # Group by engine, or the first three fixes would be one fix in three spellings.
        usual = next((fix.engines[0] for fix in possible if fix.engines), None)
        suited = sorted(possible, key=lambda fix: bool(fix.engines) and usual not in fix.engines)
    else:
        suited = [_for_engine(f, engine) for f in possible if not f.engines or engine in f.engines]
    # Another engine's fix is still useful advice, but must not be applied to this engine.
    advice = [CaseFix(**fix.model_dump(exclude=_APPLIED)) for fix in possible]
    return [made for fix in suited or advice if (made := _fix(fix, values))]


def _for_engine(fix: CaseFix, engine: str) -> CaseFix:
    return fix.model_copy(
        update={
            "summary": engines.respelled(fix.summary, engine),
            "command": fix.command and engines.respelled(fix.command, engine),
            "args": {engines.respelled(flag, engine): value for flag, value in fix.args.items()},
            "env": {k: value for k, value in fix.env.items() if not engines.is_foreign(k, engine)},
        }
    )


def _fix(fix: CaseFix, values: Values) -> Fix | None:
    summary = render(fix.summary, values)
    if not summary:
        return None
    try:
        changes = _changes(fix, values)
        call = fix.operator and _call(fix.operator, values)
    except ValueError:
        changes, call = [], None  # Half of a fix must not be applied.
    return Fix(
        kind=fix.kind,
        safety="risky" if needs_of(changes) and fix.safety != "manual" else fix.safety,
        summary=" ".join(summary.split()),
        command=render_whole(fix.command or "", values) or None,
        changes=changes,
        operator=call,
        gives_up=fix.gives_up,
    )


def _changes(fix: CaseFix, values: Values) -> list[Change]:
    changes: list[Change] = [_edit_args(fix.args, values)] if fix.args else []
    changes += [_set_env(name, value, values) for name, value in fix.env.items()]
    if fix.packages:
        changes.append(ChangePackages(install=[_requirement(p, values) for p in fix.packages]))
    return changes


def _call(call: OperatorCall, values: Values) -> OperatorCall:
    def filled(name: str, given: JsonValue) -> JsonValue:
        if isinstance(given, list):
            return [filled(name, item) for item in given]
        if not isinstance(given, str):
            return given
        if name == "requirements":
            return _requirement(given, values)
        return _filled(given, values, _FLAG if name in ("flag", "to") else _PLAIN_VALUE)

    if not call.name.isidentifier():
        raise ValueError(call.name)
    arguments = {name: filled(name, given) for name, given in call.arguments.items()}
    return OperatorCall(name=call.name, arguments=arguments)


def _filled(template: str, values: Values, shape: re.Pattern[str]) -> str:
    """Renders a template. Text that came from a log must match `shape`."""
    text = render_whole(template, values)
    if text is None or (text != template.strip() and not shape.fullmatch(text)):
        raise ValueError(template)
    return text


def _edit_args(args: dict[str, str | bool], values: Values) -> EditArgs:
    add, remove = [], []
    for template, value in args.items():
        flag = _filled(template, values, _FLAG)
        if value is False:
            remove.append(flag)
        elif value is True:
            add.append(flag)
        else:
            is_json = value.startswith('{"')
            shape = re.compile(r"\{[\w\s\"{}\[\]:,.+-]*\}") if is_json else _PLAIN_VALUE
            add += [flag, _filled(value, values, shape)]
    return EditArgs(add=add, remove=remove)


def _set_env(name: str, value: str | None, values: Values) -> SetEnv:
    if not name.isidentifier():
        raise ValueError(name)
    return SetEnv(name=name, value=value and _filled(value, values, _PLAIN_VALUE))


def _requirement(template: str, values: Values) -> str:
    """A version may come from the log. The package's name must be written in the case."""
    text = _filled(template, values, re.compile(r"[\w.,<>=!~*+\[\] -]+"))
    if not _LITERAL_NAME.match(template) or Requirement(text).url:
        raise ValueError(text)
    return text
