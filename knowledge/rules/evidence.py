"""Evidence and locations that several rules cite."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

from load_doctor.knowledge.operators.config import CONFIG
from load_doctor.knowledge.rules.verdict import finding
from load_doctor.tools.domain.findings import Family, Finding, Fix, Location
from load_doctor.tools.facts import Facts


def stated(facts: Facts, *keys: str) -> str:
    config = facts.shape.config if facts.shape.config.keys() & set(keys) else facts.config
    values = (f"{k} = {json.dumps(config[k])[:80]}" if k in config else f"no {k}" for k in keys)
    where = "command" if facts.overrides.keys() & set(keys) else CONFIG
    return f"{where}: {', '.join(values)}"


def symptom(facts: Facts) -> str | None:
    """The type of the last launch's error, which is a symptom's name if a verifier failed."""
    return facts.report.error.type if facts.report and facts.report.error else None


def in_config(facts: Facts, key: str) -> Location | None:
    entry, path = facts.checkpoint.source.files.get(CONFIG), facts.checkpoint.path(CONFIG)
    if entry is None or entry.path is None or path is None:
        return None
    text = facts.checkpoint.unchanged.read(CONFIG)
    line = text.count(b"\n", 0, max(0, text.find(f'"{key}"'.encode()))) + 1
    return Location(path=str(path), line=line)


def about_config(
    facts: Facts,
    code: str,
    family: Family,
    cause: str,
    keys: Sequence[str],
    fixes: Iterable[Fix],
    evidence: Iterable[str] = (),
    **fields: Any,
) -> Finding:
    """A finding that quotes keys of the config, and points an editor at the first of them."""
    fields = {"location": in_config(facts, keys[0]), **fields}
    return finding(code, family, cause, [stated(facts, *keys), *evidence], fixes, **fields)
