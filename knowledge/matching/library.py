"""Loads the shipped cases, cached in parsed form, and a team's own."""

import hashlib
import logging
import re
from contextlib import suppress
from functools import cache
from pathlib import Path

from packaging.specifiers import InvalidSpecifier, SpecifierSet
from pydantic import BaseModel, TypeAdapter, ValidationError

from load_doctor.knowledge.matching.case import Case
from load_doctor.knowledge.matching.literals import needed_literals
from load_doctor.tools import home
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.secrets import printable

SHIPPED = Path(__file__).resolve().parent.parent / "cases"
_CACHE_FORMAT = 1


class LoadedCase(BaseModel, frozen=True):
    code: str
    case: Case
    literals: list[list[str]]
    """For each signature, strings of which every match contains at least one."""
    stamp: tuple[int, int]
    own: bool = False


def loaded(code: str, case: Case, own: bool, stamp: tuple[int, int] = (0, 0)) -> LoadedCase:
    literals = [needed_literals(pattern) for pattern in case.signatures]
    return LoadedCase(code=code, case=case, literals=literals, stamp=stamp, own=own)


_ENTRIES = TypeAdapter(list[LoadedCase])


def load_cases() -> dict[str, Case]:
    """Every case by its code. A team's case replaces a shipped one with the same code."""
    return {entry.code: entry.case for entry in load_entries()}


def load_entries() -> list[LoadedCase]:
    own = _entries(sorted((home.home() / "cases").glob("*.yaml")), {}, own=True)
    return list({entry.code: entry for entry in [*_shipped(), *own]}.values())


def read_case(path: Path | str) -> Case:
    case = _parsed(path)
    _check_syntax(path, case)
    return case


def read_yaml(path: Path | str) -> object:
    import yaml

    try:
        return yaml.load(Path(path).read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    except OSError as error:
        raise DoctorError(f"cannot read {path}: {error.strerror}") from error
    except yaml.YAMLError as error:
        raise _invalid(path, "not valid YAML", error) from error


def _parsed(path: Path | str) -> Case:
    try:
        return Case.model_validate(read_yaml(path))
    except ValidationError as error:
        first = error.errors()[0]
        raise _invalid(path, ".".join(map(str, first["loc"])) or "case", first["msg"]) from error


def _check_syntax(path: Path | str, case: Case) -> None:
    from jinja2 import TemplateSyntaxError

    from load_doctor.knowledge.matching.templates import ENVIRONMENT, case_templates

    try:
        for field in ("signatures", "context", "unless", "captures"):
            for pattern in getattr(case, field):
                re.compile(pattern)
        for field, template in case_templates(case):  # noqa: B007 - the handler names the field
            ENVIRONMENT.parse(template)
        for index, fix in enumerate(case.fixes):
            field = f"fixes.{index}.versions"
            SpecifierSet(re.sub(r"^[a-z][\w.-]*", "", fix.versions or ""))
    except (re.error, TemplateSyntaxError, InvalidSpecifier) as error:
        raise _invalid(path, field, error) from error


def _invalid(path: Path | str, field: str, reason: object) -> DoctorError:
    return DoctorError(printable(" ".join(f"{path}: {field}: {reason}".split())))


@cache
def _shipped() -> list[LoadedCase]:
    place = hashlib.sha256(bytes(SHIPPED)).hexdigest()[:12]
    stored = home.cache() / f"cases-{_CACHE_FORMAT}-{place}.json"
    known = []
    with suppress(OSError, ValidationError):
        known = _ENTRIES.validate_json(stored.read_bytes())
    entries = _entries(sorted(SHIPPED.glob("*/*.yaml")), {e.code: e for e in known}, own=False)
    if entries != known:
        with suppress(OSError):
            home.write_text(stored, _ENTRIES.dump_json(entries, exclude_defaults=True).decode())
    return entries


def _entries(paths: list[Path], known: dict[str, LoadedCase], own: bool) -> list[LoadedCase]:
    entries = []
    for path in paths:
        try:
            status = path.stat()
            stamp = (status.st_mtime_ns, status.st_size)
            entry = known.get(path.stem)
            if entry is None or entry.stamp != stamp:
                # The tests check the shipped cases' syntax, which would double a first run's time.
                entry = loaded(path.stem, read_case(path) if own else _parsed(path), own, stamp)
            entries.append(entry)
        except (DoctorError, OSError, re.error) as error:
            logging.getLogger(__name__).warning("case skipped: %s", error)
    return entries
