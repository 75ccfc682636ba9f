"""One interface to a Chroma collection, embedded or on a server."""

import os
import threading
import uuid
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any, TypeVar

from filelock import FileLock, Timeout

from load_doctor.tools.home import home, write_text

if TYPE_CHECKING:
    from chromadb import Collection

T = TypeVar("T")

# The suffix is the format version. Change it when the fields or the embedding model change.
COLLECTION = "load-doctor-1"
READ_SECONDS = 5
WRITE_SECONDS = 120

_lock = threading.RLock()
_clients: dict[Path, tuple[str, Any, "Collection"]] = {}
_served: dict[str, "Collection"] = {}


class StoreError(Exception):
    """The message names the store and what is wrong with it."""


def _chromadb() -> ModuleType:
    """Import it without letting it read the working folder's `.env`, which may well crash it."""
    from pydantic_settings import DotEnvSettingsSource as Source

    with _lock:
        read = Source._read_env_files
        Source._read_env_files = lambda self: {}  # type: ignore[method-assign]
        try:
            import chromadb
        finally:
            Source._read_env_files = read  # type: ignore[method-assign]
    chromadb.config.Settings.model_config["env_file"] = None
    return chromadb


def _collection(client: Any) -> "Collection":
    collection: Collection = client.get_or_create_collection(
        COLLECTION, embedding_function=None, configuration={"hnsw": {"space": "cosine"}}
    )
    return collection


@dataclass(frozen=True)
class Folder:
    """Embedded Chroma is not multi-process safe, so a file lock guards it. It also caches its
    index in memory, so each write changes a stamp file, and stale clients are reopened.
    """

    path: Path

    def __str__(self) -> str:
        return str(self.path)

    def exists(self) -> bool:
        return (self.path / "chroma.sqlite3").exists()

    def use(self, action: Callable[["Collection"], T], *, write: bool = False) -> T:
        chromadb = _chromadb()
        lock = FileLock(f"{self.path}.lock", timeout=WRITE_SECONDS if write else READ_SECONDS)
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            with _lock, lock:
                return action(self._current(chromadb, write))
        except Timeout as error:
            raise StoreError(f"another doctor is using the store in {self}") from error
        except BaseException as error:
            # A panic in Chroma's Rust core arrives as a direct subclass of BaseException.
            if isinstance(error, KeyboardInterrupt | SystemExit):
                raise
            raise StoreError(f"the store in {self} cannot be used ({error}); delete it") from error

    def _current(self, chromadb: ModuleType, write: bool) -> "Collection":
        marker = self.path / "stamp"
        stamp = marker.read_text(encoding="utf-8") if marker.exists() else ""
        # At most two clients stay open: one for the cases and one for synced issues.
        for path in list(_clients):
            stale = path == self.path and _clients[path][0] != stamp
            if stale or (self.path not in _clients and len(_clients) > 1):
                _clients.pop(path)[1].close()
        if self.path in _clients:
            _, client, collection = _clients.pop(self.path)
        else:
            settings = chromadb.Settings(anonymized_telemetry=False)
            client = chromadb.PersistentClient(self.path, settings)
            collection = _collection(client)
        if write or not stamp:
            write_text(marker, stamp := uuid.uuid4().hex)
        _clients[self.path] = (stamp, client, collection)
        return collection


@dataclass(frozen=True)
class Server:
    url: str

    def __str__(self) -> str:
        return self.url.rpartition("@")[2]

    def exists(self) -> bool:
        return True

    def use(self, action: Callable[["Collection"], T], *, write: bool = False) -> T:
        chromadb = _chromadb()
        outcome: Future[T] = Future()

        def work() -> None:
            try:
                outcome.set_result(action(self._connected(chromadb)))
            except Exception as error:
                outcome.set_exception(error)

        # Chroma's HTTP client has no timeout.
        threading.Thread(target=work, daemon=True).start()
        try:
            return outcome.result(WRITE_SECONDS if write else READ_SECONDS)
        except Exception as error:
            _served.pop(self.url, None)
            why = str(error)[:200] or "no answer in time"
            raise StoreError(f"the Chroma server at {self} cannot be used ({why})") from error

    def _connected(self, chromadb: ModuleType) -> "Collection":
        if self.url not in _served:
            token = os.environ.get("DOCTOR_CHROMA_TOKEN")
            client = chromadb.HttpClient(
                self.url if "://" in self.url else f"http://{self.url}",
                headers={"Authorization": f"Bearer {token}"} if token else None,
                settings=chromadb.Settings(anonymized_telemetry=False),
            )
            _served[self.url] = _collection(client)
        return _served[self.url]


def chosen() -> Folder | Server:
    """Where the solved issues are kept, and on a server also what a team shares."""
    url = os.environ.get("DOCTOR_CHROMA_URL", "").strip().rstrip("/")
    return Server(url) if url else Folder(home() / "kb" / "chroma")
