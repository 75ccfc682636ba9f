"""Downloads or copies a file, and verifies its hash."""

import hashlib
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from load_doctor.tools import home
from load_doctor.tools.checkpoint.hub import Hub, HubError, RemoteFile
from load_doctor.tools.checkpoint.records import CHUNK, digest_of
from load_doctor.tools.domain.change import FetchFile
from load_doctor.tools.domain.errors import DoctorError

RETRIES = 4


def fetch(change: FetchFile, hub: Hub, target: Path, progress: Callable[[int, int], None]) -> None:
    if change.copy_of:
        chunks = _copied(Path(change.copy_of))
    elif change.repo:
        chunks = downloaded(RemoteFile(hub, change.repo, change.revision, change.file))
    else:
        raise DoctorError(f"there is nowhere to fetch {change.file} from")
    hasher, done = hashlib.sha256(), 0
    with home.replacing(target) as scratch, scratch.open("wb") as file:
        for chunk in chunks:
            file.write(chunk)
            hasher.update(chunk)
            done += len(chunk)
            progress(done, change.size or 0)
    wanted = change.digest
    if wanted and wanted != (
        hasher.hexdigest() if len(wanted) == 64 else digest_of(target, wanted)
    ):
        target.unlink()
        raise DoctorError(f"the {change.file} that was fetched does not have the recorded hash")


def _copied(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        while chunk := file.read(CHUNK):
            yield chunk


def downloaded(remote: RemoteFile) -> Iterator[bytes]:
    """Stream a remote file, resuming with a Range request if the connection drops."""
    import httpx

    done = failures = 0
    while True:
        try:
            reply = remote.hub.get(remote.url, {"Range": f"bytes={done}-"} if done else None)
            try:
                if done and reply.status_code != 206:
                    raise DoctorError(f"the download of {remote.name} broke off, and cannot go on")
                for chunk in reply.iter_bytes():
                    done, failures = done + len(chunk), 0
                    yield chunk
                return
            finally:
                reply.close()
        except (httpx.HTTPError, HubError) as error:
            failures += 1
            refused = isinstance(error, HubError) and error.reason != "unreachable"
            if refused or failures > RETRIES:
                raise DoctorError(f"{remote.name} could not be downloaded: {error}") from error
            time.sleep(failures)
