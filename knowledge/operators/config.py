"""Operators that correct config.json."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

from load_doctor.tools.domain.change import Change, EditArgs, EditJson
from load_doctor.tools.domain.findings import Fix
from load_doctor.tools.facts import Facts

CONFIG = "config.json"


def edit_config(
    facts: Facts, summary: str, values: Mapping[str, Any] = {}, remove: Iterable[str] = ()
) -> Fix:
    """A key that the command overrides is corrected there, since that is where it is wrong."""
    gone = list(remove)
    overridden = facts.overrides.keys() & {*values, *gone}
    stored = facts.checkpoint.config
    changed = {key: value for key, value in values.items() if stored.get(key) != value}
    # 576.0 equals 576, and yet Transformers refuses it.
    changed |= {k: v for k, v in values.items() if type(stored.get(k)) is not type(v)}
    gone = [key for key in gone if key in stored or "." in key]
    changes: list[Change] = []
    if overridden:
        rest = {key: value for key, value in facts.overrides.items() if key not in overridden}
        edit = facts.call.setting(overrides=json.dumps(rest) if rest else None)
        flags = facts.engine.spellings["overrides"]
        dotted = [a.typed for a in facts.call.arguments if a.name.partition(".")[0] in flags]
        changes.append(EditArgs(remove=dotted, add=edit.add))
    if changed or gone:
        changes.append(EditJson(file=CONFIG, set=changed, remove=gone))
    return Fix(kind="config", safety="safe", summary=summary, changes=changes)
