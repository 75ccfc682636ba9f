"""The hashes and the revision that a download left behind, and the hashing of files."""

import hashlib
import json
import re
import subprocess
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from load_doctor.tools import home
from load_doctor.tools.checkpoint.hub import Record, repo_of

_DIGEST = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}")
_HUB_REMOTE = re.compile(r"(?:huggingface\.co|hf\.co)[:/]([\w.-]+/[\w.-]+?)(?:\.git)?/?\s*$", re.M)
CHUNK = 4 << 20
LINKED = "its name in the Hub cache"
"""`Record.where` for a link into the Hub cache, even a dangling one."""


@dataclass
class Provenance:
    repo: str | None = None
    revision: str | None = None
    records: dict[str, Record] = field(default_factory=dict)
    """Includes files of that revision that are missing locally."""


def read_provenance(root: Path) -> Provenance:
    found = Provenance()
    for reader in (_checksums, _git_clone, _local_dir, _hub_cache):
        with suppress(OSError, ValueError, KeyError, AttributeError, subprocess.SubprocessError):
            reader(root, found)
    return found


def _hub_cache(root: Path, found: Provenance) -> None:
    folder = root.resolve()
    if folder.parent.name == "snapshots" and folder.parent.parent.name.startswith("models--"):
        found.repo, found.revision = repo_of(folder.parent.parent), folder.name
        _tree(folder.parent.parent / "trees" / f"{folder.name}.json", found)
    for path in root.iterdir():
        blob = path.resolve()
        if blob.parent.name == "blobs" and _DIGEST.fullmatch(blob.name):
            listed = found.records.get(path.name)
            size = listed.size if listed and listed.digest == blob.name else None
            found.records[path.name] = Record(blob.name, LINKED, size)
            if blob.parent.parent.name.startswith("models--"):
                found.repo = found.repo or repo_of(blob.parent.parent)


def _local_dir(root: Path, found: Provenance) -> None:
    notes = {}
    for path in (root / ".cache/huggingface/download").glob("*.metadata"):
        with suppress(ValueError):
            commit, digest, noted_at = path.read_text().split()
            if _DIGEST.fullmatch(commit) and _DIGEST.fullmatch(digest):
                notes[path.stem] = (float(noted_at), commit, digest)
    if not notes:
        return
    found.revision = max(notes.values())[1]
    _tree(root / ".cache/huggingface/trees" / f"{found.revision}.json", found)
    for name, (when, _, digest) in notes.items():
        listed = found.records.get(name)
        size = listed.size if listed and listed.digest == digest else None
        found.records[name] = Record(digest, "the download's record", size, when)


def _tree(path: Path, found: Provenance) -> None:
    with suppress(OSError, ValueError, KeyError):
        for name, file in json.loads(path.read_bytes())["files"].items():
            digest = file.get("lfs_sha256") or file["blob_id"]
            if "/" not in name and _DIGEST.fullmatch(digest):
                found.records[name] = Record(digest, "the download's record", file["size"])


def _git_clone(root: Path, found: Provenance) -> None:
    if not (root / ".git/config").is_file():
        return
    remote = _HUB_REMOTE.search((root / ".git/config").read_text())

    def git(*words: str) -> str:
        # Only plumbing that reads objects: no hook, filter or pager of the checkpoint's runs.
        fixed = ["-c", "core.fsmonitor=false", "-c", "protocol.allow=never", "--no-pager"]
        command = ["git", *fixed, f"--git-dir={root / '.git'}", *words]
        done = subprocess.run(command, capture_output=True, check=True, timeout=20)
        return done.stdout.decode(errors="replace")

    if remote:
        found.repo, found.revision = remote[1], git("rev-parse", "HEAD").strip()
    for line in filter(None, git("ls-tree", "-lz", "HEAD").split("\0")):
        described, name = line.split("\t", 1)
        _, kind, blob, size = described.split()
        if kind != "blob":
            continue
        text = git("cat-file", "blob", blob) if int(size) < 200 else ""
        pointer = re.search(r"oid sha256:([0-9a-f]{64})\s+size (\d+)", text)
        digest, size = pointer.groups() if pointer else (blob, size)
        found.records[name] = Record(digest, "the clone's last commit", int(size))


def _checksums(root: Path, found: Provenance) -> None:
    for path in root.iterdir():
        if re.fullmatch(r"(?i)sha256sums?(\.txt)?|.*\.sha256", path.name):
            listed = re.findall(r"(?m)^([0-9a-f]{64}) [ *](?:\./)?([^/\n]+)$", path.read_text())
            found.records |= {name: Record(digest, path.name) for digest, name in listed}


def digest_of(path: Path, like: str, advance: Callable[[int], None] = lambda count: None) -> str:
    """The file's hash, of the same kind as `like`. Cached for large files until they change."""
    stat = path.stat()
    state = (stat.st_dev, stat.st_ino, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns, len(like))
    note = home.cache() / "digests" / "-".join(map(str, state))
    large = stat.st_size > 16 * CHUNK
    with suppress(OSError):
        if large and _DIGEST.fullmatch(known := note.read_text()):
            advance(stat.st_size)
            return known
    hasher = hashlib.sha256() if len(like) == 64 else hashlib.sha1(b"blob %d\0" % stat.st_size)
    with path.open("rb") as file:
        while chunk := file.read(CHUNK):
            hasher.update(chunk)
            advance(len(chunk))
    if large:
        with suppress(OSError):
            home.write_text(note, hasher.hexdigest())
    return hasher.hexdigest()
