"""Finds a checkpoint's Hub repository. Names suggest candidates; a revision or hash confirms."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from load_doctor.tools.checkpoint.files import CheckpointFile, Files
from load_doctor.tools.checkpoint.hub import REPO_ID, Hub, HubError, Record, RemoteFile
from load_doctor.tools.checkpoint.neighbours import caches_near
from load_doctor.tools.checkpoint.records import Provenance, digest_of, read_provenance
from load_doctor.tools.checkpoint.source import Source
from load_doctor.tools.checkpoint.weights import format_of
from load_doctor.tools.domain.change import FetchFile

MAX_LEADS = 8


@dataclass(frozen=True)
class Origin:
    hub: Hub
    repo: str
    revision: str | None
    records: Mapping[str, Record]
    proof: str = ""

    def entry(self, name: str) -> CheckpointFile | None:
        """The published file, from the cache if an intact copy is there."""
        record = self.records.get(name)
        if record is None:
            return None
        if copy := intact_copy(record, self.hub):
            return CheckpointFile.of_path(copy)
        remote = RemoteFile(self.hub, self.repo, self.revision, name)
        return CheckpointFile(record.size or 0, remote=remote)

    def fetch(self, name: str) -> FetchFile:
        record = self.records[name]
        copy = intact_copy(record, self.hub)
        return FetchFile(
            file=name,
            repo=self.repo,
            revision=self.revision,
            copy_of=str(copy) if copy else None,
            digest=record.digest,
            size=record.size,
        )


def intact_copy(record: Record, hub: Hub, root: Path | None = None) -> Path | None:
    """A local file with the recorded content, from a Hub cache or a clone's LFS store."""
    digest = record.digest
    copies = list(hub.cache.glob(f"models--*/blobs/{digest}"))
    if root:
        copies.append(root / ".git/lfs/objects" / digest[:2] / digest[2:4] / digest)
        copies += [folder / "blobs" / digest for folder in caches_near(root)]
    return next((c for c in copies if c.is_file() and digest_of(c, digest) == digest), None)


def published(hub: Hub, repo: str, revision: str | None) -> Origin | None:
    with suppress(HubError):
        return Origin(hub, repo, revision, hub.listing(repo, revision))
    if snapshot := hub.snapshot(repo, revision):
        return Origin(hub, repo, snapshot.name, read_provenance(snapshot).records)
    return None


def find_origin(source: Source, provenance: Provenance, named: list[str]) -> Origin | None:
    """`named` holds the repositories that the user or the config suggested."""
    hub, files, revision = source.hub, source.files, provenance.revision
    recorded = {n: r for n, r in provenance.records.items() if format_of(n)}
    weights = {n: e.path for n, e in files.items() if format_of(n) and e.path}
    leads = [lead for lead in _leads(source, files, provenance, named) if REPO_ID.fullmatch(lead)]
    for repo in list(dict.fromkeys(leads))[:MAX_LEADS]:
        origin = published(hub, repo, revision) or (revision and published(hub, repo, None))
        if not origin:
            continue
        theirs = {n: r for n, r in origin.records.items() if format_of(n)}
        digests = {record.digest for record in theirs.values()}
        if revision and origin.revision == revision and (repo == provenance.repo or not recorded):
            proof = f"the download records revision {revision[:10]}"
        elif recorded and {record.digest for record in recorded.values()} <= digests:
            proof = "the recorded hashes are those of its weights"
        elif weights and all(_is(path, theirs.get(name)) for name, path in weights.items()):
            proof = "its weights have the same hashes"
        else:
            continue
        return Origin(hub, repo, origin.revision, origin.records, proof)
    return None


def _is(path: Path, record: Record | None) -> bool:
    if record is None or record.size not in (None, path.stat().st_size):
        return False
    return digest_of(path, record.digest) == record.digest


def _leads(source: Source, files: Files, provenance: Provenance, named: list[str]) -> Iterator[str]:
    if known := provenance.repo or source.repo:
        yield known
    yield from named
    sizes = {entry.size for name, entry in files.items() if format_of(name)}
    digests = {record.digest for name, record in provenance.records.items() if format_of(name)}
    for repo in source.hub.cached_repos():
        blobs = (source.hub.cache / f"models--{repo.replace('/', '--')}").glob("blobs/*")
        same_commit = provenance.revision and source.hub.snapshot(repo, provenance.revision)
        if same_commit or any(b.name in digests or b.stat().st_size in sizes for b in blobs):
            yield repo
    # For privacy, a folder's name is looked up only if it is known to be a Hub download.
    if source.root is None or not provenance.records:
        return
    folder = source.root.resolve()
    if "README.md" in files:
        card = files["README.md"].read(0, 200_000).decode(errors="replace")
        cited = re.findall(r"""(?:["' ]|huggingface\.co/)([\w-][\w.-]*/[\w.-]*\d[\w.-]*\w)""", card)
        yield from sorted(dict.fromkeys(cited), key=cited.count, reverse=True)[: MAX_LEADS - 3]
    if joined := re.fullmatch(r"(.+?)(?:--|__|_)(.+)", folder.name):
        yield f"{joined[1]}/{joined[2]}"
    yield f"{folder.parent.name}/{folder.name}"
