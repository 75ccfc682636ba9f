"""Plugins and kernel packages whose version does not fit the engine's."""

import re

from packaging.utils import canonicalize_name

from load_doctor.knowledge.matching import engines, releases
from load_doctor.knowledge.matching.reasoning.places import own_frames, short_path
from load_doctor.knowledge.matching.template_functions import pip_name
from load_doctor.tools.domain.change import ChangePackages
from load_doctor.tools.domain.findings import Finding, Fix
from load_doctor.tools.domain.report import Report
from load_doctor.tools.engines.versions import release
from load_doctor.tools.logs.wordings import any_of

_PLUGIN = re.compile(r"(?:vllm|sglang)_(?!flash_attn)[a-z_]+|lmcache|kvcached|unsloth_zoo|verl")
_NAMED_PLUGIN = re.compile(r"\bvllm[-_](?:\w+[-_]plugin|ascend|omni|gaudi|metal)\b|\bkvcached\b")
_INTERFACE_CHANGED = any_of(
    r"cannot import name|no module named '\w+\.|undefined symbol|unexpected keyword argument",
    r"positional arguments?|(?<!'NoneType' object) has no attribute",
    r"incompatible function arguments|abstract method|mismatched (?:number|type) o[fn] argument",
    r"expected at most \d+ argument|operator \S+ does not exist|multiple values for argument",
)
_INTERNAL = re.compile(r"torch|numpy|pydantic|typing-extensions")
"""These appear in most tracebacks, whichever package is at fault."""


def out_of_step(report: Report) -> Finding | None:
    if report.error is None or not engines.package(report.engine):
        return None
    changed = bool(_INTERFACE_CHANGED.search(report.error.message[:600]))
    modules = [short_path(frame).partition("/")[0] for frame in own_frames(report)[:3]]
    plugin = next(filter(_PLUGIN.fullmatch, modules), None)
    if not plugin and (named := _NAMED_PLUGIN.search(report.prose)):
        plugin = named[0].replace("-", "_")
    return _plugin(report, plugin) if plugin and changed else _pinned(report, modules, changed)


def _plugin(report: Report, module: str) -> Finding:
    name, engine = pip_name(module), engines.name(report.engine)
    plugin = f"{name} {report.packages.get(name, '')}".strip()
    installed = f"{engine} {report.version or ''}".strip()
    summary = (
        f"Install the release of {name} that was made for {installed}, or the {engine} release"
        f" that {plugin} names in its compatibility table. Uninstall it if this launch does not"
        " need it."
    )
    return _finding(
        report,
        "plugin-out-of-step",
        f"{plugin} calls into {installed} through an interface that differs there, so the two"
        " are probably of releases that do not belong together",
        Fix(kind="package", safety="manual", summary=summary),
    )


def _pinned(report: Report, modules: list[str], changed: bool) -> Finding | None:
    message = str(report.error)[:600].lower().replace("_", "-")
    involved = {canonicalize_name(pip_name(module)) for module in modules}
    for pin in releases.requirements(report):
        name = canonicalize_name(pin.name)
        stated = release(report.packages.get(name))
        if stated is None or pin.specifier.contains(stated.base_version):
            continue
        if _INTERNAL.fullmatch(name):
            suspected = changed and name == "torch" and ("torch" in message or "symbol" in message)
        else:
            suspected = name in involved or name.removesuffix("-python") in message
            suspected |= changed and name == "transformers"
        if suspected:
            wanted = f"{name}{pin.specifier}"
            engine = f"{engines.name(report.engine)} {report.version}"
            fix = Fix(
                kind="package",
                safety="risky",
                summary=f"Install {wanted}, which {engine} was built and tested with.",
                command=f'pip install "{wanted}"',
                changes=[ChangePackages(install=[wanted])],
            )
            cause = f"{name} is {stated} here, and {engine} requires {wanted}"
            return _finding(report, "package-out-of-step", cause, fix)
    return None


def _finding(report: Report, code: str, cause: str, fix: Fix) -> Finding:
    return Finding(
        code=code,
        family="dependency",
        confidence="possible",
        origin="case",
        cause=cause,
        evidence=[f"log: {' '.join(str(report.error).split())[:240]}"],
        fixes=[fix],
    )
