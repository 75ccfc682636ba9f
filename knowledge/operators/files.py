"""Operators that restore a missing or damaged file."""

from collections.abc import Iterable

from load_doctor.knowledge.operators.config import CONFIG
from load_doctor.tools import units
from load_doctor.tools.domain.change import FetchFile
from load_doctor.tools.domain.findings import Fix
from load_doctor.tools.facts import Facts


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
