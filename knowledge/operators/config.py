"""Operators that correct config.json and the checkpoint's other JSON files."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

from pydantic import JsonValue

from load_doctor.knowledge.operators import operator
from load_doctor.knowledge.sizing.packing import packing_of
from load_doctor.tools.domain.change import Change, EditArgs, EditJson, HideFile
from load_doctor.tools.domain.findings import Fix
from load_doctor.tools.facts import Facts

CONFIG = "config.json"
QUANTIZATION_SECTIONS = ("quantization_config", "compression_config")
QUANTIZATION_FILE = "hf_quant_config.json"


def edit_config(
    facts: Facts, summary: str, values: Mapping[str, Any] = {}, remove: Iterable[str] = ()
) -> Fix:
    """A key that the command overrides loses its override, which would hide the corrected value."""
    gone, stored = list(remove), facts.checkpoint.config
    rest = {key: value for key, value in facts.overrides.items() if key not in {*values, *gone}}
    changes: list[Change] = [_overriding(facts, rest)] if rest != facts.overrides else []
    # The types are compared too: Transformers refuses 576.0 where it wants 576.
    changed = {
        k: v for k, v in values.items() if (stored.get(k), type(stored.get(k))) != (v, type(v))
    }
    gone = [key for key in gone if key in stored or "." in key]
    if changed or gone:
        changes.append(EditJson(file=CONFIG, set=changed, remove=gone))
    return Fix(kind="config", safety="safe", summary=summary, changes=changes)


def edit_json(
    file: str, summary: str, values: Mapping[str, Any], remove: Iterable[str] = ()
) -> Fix:
    change = EditJson(file=file, set=dict(values), remove=list(remove))
    return Fix(kind="config", safety="safe", summary=summary, changes=[change])


def edit_overrides(facts: Facts, summary: str, values: Mapping[str, Any]) -> Fix:
    change = _overriding(facts, {**facts.overrides, **values})
    return Fix(kind="args", safety="safe", summary=summary, changes=[change])


def _overriding(facts: Facts, overrides: Mapping[str, Any]) -> EditArgs:
    edit = facts.call.setting(overrides=json.dumps(overrides) if overrides else None)
    flags = facts.engine.syntax.spellings["overrides"]
    typed = [a.typed for a in facts.call.arguments if a.name.partition(".")[0] in flags]
    return EditArgs(remove=typed, add=edit.add)


@operator
def set_config(facts: Facts, values: dict[str, JsonValue], file: str = CONFIG) -> list[Fix]:
    """Set values in config.json, or in another JSON file. The key `a.b` is `b` inside `a`."""
    listed = ", ".join(f"{k} to {v}" for k, v in values.items() if not isinstance(v, list | dict))
    summary = f"Set {listed or ', '.join(values)}"
    return [
        edit_config(facts, summary, values) if file == CONFIG else edit_json(file, summary, values)
    ]


@operator
def remove_config(facts: Facts, keys: list[str]) -> list[Fix]:
    """Remove keys from config.json, so that the model class's defaults apply."""
    fix = edit_config(facts, f"Remove {', '.join(keys)}", remove=keys)
    return [fix] if fix.changes else []


@operator
def restore_config(facts: Facts, keys: list[str]) -> list[Fix]:
    """Give keys of config.json the values that were published with these weights."""
    values = {k: v for k, v in facts.checkpoint.published_config.items() if k in keys}
    fix = edit_config(facts, "Restore the published values, and lose your edits", values)
    return [fix.model_copy(update={"safety": "tradeoff"})] if fix.changes else []


@operator
def remove_quantization_config(facts: Facts) -> list[Fix]:
    """Remove the description of a quantization that the weights do not have."""
    keys = [key for key in QUANTIZATION_SECTIONS if facts.config.get(key)]
    fix = edit_config(facts, f"Remove {keys[0] if keys else QUANTIZATION_FILE}", remove=keys)
    hidden = [HideFile(file=QUANTIZATION_FILE)] * (QUANTIZATION_FILE in facts.checkpoint.files)
    return [fix.model_copy(update={"changes": [*fix.changes, *hidden]})] if keys or hidden else []


@operator
def describe_quantization(facts: Facts, key: str = "quantization_config") -> list[Fix]:
    """Write quantization_config as it was published, or as the packed tensors imply it."""
    if (packing := packing_of(facts.checkpoint)) is None:
        return []
    published = facts.checkpoint.published_config.get("quantization_config")
    settings, source = packing.settings, "read off the tensors"
    if isinstance(published, dict) and published.get("quant_method") == packing.method:
        settings, source = published, "that was published with these weights"
    if settings is None:
        summary = "Copy quantization_config from the config.json that the quantizer wrote"
        return [Fix(kind="config", safety="manual", summary=summary)]
    return [
        edit_config(facts, f"Give config.json the quantization_config {source}", {key: settings})
    ]
