"""Entries into Chroma, and their nearest neighbours out of it."""

import hashlib
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from load_doctor.knowledge.recall import embedder, vectors
from load_doctor.knowledge.recall.entry import Entry
from load_doctor.tools.home import cache

if TYPE_CHECKING:
    from chromadb import Collection

Store = vectors.Folder | vectors.Server
Near = list[tuple[Entry, float]]
"""Entries with their cosine similarity to the query."""

NEIGHBOURS = 20
_BATCH = 2000


def put(store: Store, entries: Sequence[Entry], embeddings: Sequence[Any]) -> None:
    def upsert(collection: "Collection") -> None:
        collection.upsert(
            ids=[entry.id for entry in entries],
            embeddings=list(embeddings),
            metadatas=[{"entry": entry.model_dump_json()} for entry in entries],
            # Only a team's server is searched by keyword; at home, the catalogue does that.
            documents=[e.text.lower() for e in entries]
            if isinstance(store, vectors.Server)
            else None,
        )

    store.use(upsert, write=True)


def share(entry: Entry) -> bool:
    """Give an entry to the team, if there is a server."""
    store = vectors.chosen()
    if isinstance(store, vectors.Folder):
        return False
    put(store, [entry], embedder.load().embed([entry.text]))
    return True


def _entries(metadatas: Any) -> list[Entry]:
    return [Entry.model_validate_json(metadata["entry"]) for metadata in metadatas]


def nearest(store: Store, vector: Any, also: Sequence[Entry]) -> Near:
    """The nearest entries, and those of `also` that the store holds."""

    def query(collection: "Collection") -> Near:
        found: Any = collection.query(
            [vector], n_results=NEIGHBOURS, include=["metadatas", "distances"]
        )
        pairs = zip(_entries(found["metadatas"][0]), found["distances"][0], strict=True)
        near = [(entry, 1 - distance) for entry, distance in pairs]
        if asked := {entry.id: entry for entry in also}:
            held: Any = collection.get(ids=list(asked), include=["embeddings"])
            pairs = zip(held["ids"], held["embeddings"], strict=True)
            near += [(asked[id], float(embedding @ vector)) for id, embedding in pairs]
        return near

    return store.use(query)


def containing(server: vectors.Server, terms: Sequence[str]) -> list[Entry]:
    def query(collection: "Collection") -> list[Entry]:
        pages = [collection.get(where_document={"$contains": t}, limit=NEIGHBOURS) for t in terms]
        return [entry for page in pages for entry in _entries(page["metadatas"])]

    return server.use(query)


def nearest_cases(model: embedder.Embedder, vector: Any, cases: Sequence[Entry]) -> Near:
    """Their vectors lie in the cache under a hash of their text, so every home shares them."""
    store = vectors.Folder(cache() / "case-vectors")
    keyed = {hashlib.sha256(case.text.encode()).hexdigest()[:24]: case for case in cases}
    if not keyed:
        return []
    held = set(store.use(lambda collection: collection.get(include=[])["ids"]))
    missing = [key for key in keyed if key not in held]
    for start in range(0, len(missing), _BATCH):
        _keep(store, {key: keyed[key].text for key in missing[start : start + _BATCH]}, model)
    found: Any = store.use(
        lambda collection: collection.query(
            [vector], ids=list(keyed), n_results=NEIGHBOURS, include=["distances"]
        )
    )
    pairs = zip(found["ids"][0], found["distances"][0], strict=True)
    return [(keyed[key], 1 - distance) for key, distance in pairs]


def _keep(store: Store, texts: dict[str, str], model: embedder.Embedder) -> None:
    embeddings: Any = model.embed(list(texts.values()))
    store.use(lambda collection: collection.upsert(list(texts), embeddings), write=True)
