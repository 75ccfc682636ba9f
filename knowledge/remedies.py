"""Fixes and evidence that several rules share."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

from load_doctor.tools import units
from load_doctor.tools.changes.kinds import Change, EditArgs, EditJson, FetchFile
from load_doctor.tools.facts import Facts
from load_doctor.tools.findings import Fix, Location, Safety

CONFIG = "config.json"


def edit_args(
    summary: str, remove: Iterable[str] = (), add: Iterable[str] = (), safety: Safety = "safe"
) -> Fix:
    change = EditArgs(remove=list(remove), add=list(add))
    return Fix(kind="args", safety=safety, summary=summary, changes=[change])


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


def fetch_again(facts: Facts, names: Iterable[str]) -> Fix | None:
    """None unless every one of the files is proven to be the same file."""
    checkpoint, fetches = facts.checkpoint, list[FetchFile]()
    for name in names:
        fetch = checkpoint.replacement(name)
        if fetch is None:
            return None
        record = checkpoint.provenance.records.get(name)
        # A config that someone edited into a syntax error also misses its hash, and is theirs.
        proven = record is not None and record.digest == fetch.digest
        in_place = proven and checkpoint.writable(name) and name != CONFIG
        fetches.append(fetch.model_copy(update={"in_place": in_place}))
    if not fetches:
        return None
    remote = next((fetch.repo for fetch in fetches if not fetch.copy_of), None)
    total = units.size(sum(fetch.size or 0 for fetch in fetches))
    summary = (
        f"Fetch {units.some(f.file for f in fetches)} ({total}) again from "
        f"{remote or 'an intact copy on this machine'}, and check the hash"
    )
    return Fix(kind="checkpoint", safety="safe", summary=summary, changes=list(fetches))


def restore_by_hand(facts: Facts, what: str) -> Fix:
    checkpoint = facts.checkpoint
    repo = checkpoint.provenance.repo or checkpoint.source.repo
    if repo:
        summary = f"Download {what} again from {repo}"
    elif checkpoint.provenance.records:
        summary = f"Download {what} again, or name the repository with --origin OWNER/NAME"
    else:
        summary = (
            f"Copy or download {what} again from where this checkpoint came from, or save it "
            "anew. No recorded hash or revision says which file it was, so I fetch none"
        )
    return Fix(kind="checkpoint", safety="manual", summary=summary)
