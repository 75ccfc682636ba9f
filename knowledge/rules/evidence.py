"""Evidence and locations that several rules cite."""

import json

from load_doctor.knowledge.operators.config import CONFIG
from load_doctor.tools.domain.findings import Location
from load_doctor.tools.facts import Facts


def stated(facts: Facts, *keys: str) -> str:
    config = facts.shape.config if facts.shape.config.keys() & set(keys) else facts.config
    values = (f"{k} = {json.dumps(config[k])[:80]}" if k in config else f"no {k}" for k in keys)
    where = "command" if facts.overrides.keys() & set(keys) else CONFIG
    return f"{where}: {', '.join(values)}"


def in_config(facts: Facts, key: str) -> Location | None:
    entry, path = facts.checkpoint.source.files.get(CONFIG), facts.checkpoint.path(CONFIG)
    if entry is None or entry.path is None or path is None:
        return None
    text = entry.read()
    line = text.count(b"\n", 0, max(0, text.find(f'"{key}"'.encode()))) + 1
    return Location(path=str(path), line=line)
