"""Stores records in Chroma and queries their nearest neighbours."""

import hashlib
from collections.abc import Sequence
from operator import methodcaller
from typing import TYPE_CHECKING, Any

from load_doctor.knowledge.recall import embedder, vectors
from load_doctor.knowledge.recall.entry import Recallable
from load_doctor.tools.home import cache

if TYPE_CHECKING:
    from chromadb import Collection

Store = vectors.Folder | vectors.Server
Near = list[tuple[Recallable, float]]
"""Entries with their cosine similarity to the query."""

NEIGHBOURS = 20
SHORTLIST = 12
_BATCH = 200


def put(store: Store, entries: Sequence[Recallable], embeddings: Sequence[Any]) -> None:
    metadatas = [{"entry": entry.model_dump_json()} for entry in entries]
    # Only a team's server is searched by keyword; locally, SQLite does that.
    texts = [e.text.lower() for e in entries] if isinstance(store, vectors.Server) else None
    ids = [entry.id for entry in entries]
    store.use(methodcaller("upsert", ids, list(embeddings), metadatas, texts), write=True)


def share(entry: Recallable) -> bool:
    """Upload a record to the team's Chroma server, if one is configured."""
    store = vectors.chosen()
    if isinstance(store, vectors.Folder):
        return False
    put(store, [entry], embedder.load().embed([entry.text]))
    return True


def _entries(metadatas: Any) -> list[Recallable]:
    return [Recallable.model_validate_json(metadata["entry"]) for metadata in metadatas]


def nearest(store: Store, vector: Any, also: Sequence[Recallable]) -> Near:
    """The nearest entries, and those of `also` that the store holds."""

    def query(collection: "Collection") -> Near:
        found: Any = collection.query(
            [vector], n_results=NEIGHBOURS, include=["metadatas", "distances"]
        )
        pairs = zip(_entries(found["metadatas"][0]), found["distances"][0], strict=True)
        near = [(entry, 1 - distance) for entry, distance in pairs]
        if asked := {entry.id: entry for entry in also}:
            held: Any = collection.get(ids=list(asked), include=["embeddings"])
            stored = zip(held["ids"], held["embeddings"], strict=True)
            near += [(asked[id], float(embedding @ vector)) for id, embedding in stored]
        return near

    return store.use(query)


def containing(server: Store, terms: Sequence[str]) -> list[Recallable]:
    def query(collection: "Collection") -> list[Recallable]:
        pages = [collection.get(where_document={"$contains": t}, limit=NEIGHBOURS) for t in terms]
        return [entry for page in pages for entry in _entries(page["metadatas"])]

    return server.use(query)


def _case_store() -> vectors.Folder:
    """Kept in the cache and keyed by a hash of the text, so every DOCTOR_HOME shares it."""
    return vectors.Folder(cache() / "case-vectors")


def _key(case: Recallable) -> str:
    return hashlib.sha256(case.text.encode()).hexdigest()[:24]


def embed_cases(model: embedder.Embedder, cases: Sequence[Recallable]) -> set[str]:
    """Embed the cases that have no vector yet. Returns the keys of all embedded cases."""
    store = _case_store()
    held = set(store.use(lambda collection: collection.get(include=[])["ids"]))
    missing = {key: case.text for case in cases if (key := _key(case)) not in held}
    keys = list(missing)
    for start in range(0, len(keys), _BATCH):
        batch = keys[start : start + _BATCH]
        embeddings = model.embed([missing[key] for key in batch])
        store.use(methodcaller("upsert", batch, embeddings), write=True)
    return held.union(keys)


def nearest_cases(model: embedder.Embedder, vector: Any, cases: Sequence[Recallable]) -> Near:
    """Embedding all cases takes seconds, so this embeds only the first SHORTLIST of `cases`."""
    if not cases:
        return []
    held = embed_cases(model, cases[:SHORTLIST])
    keyed = {key: case for case in cases if (key := _key(case)) in held}
    found: Any = _case_store().use(
        lambda collection: collection.query(
            [vector], ids=list(keyed), n_results=NEIGHBOURS, include=["distances"]
        )
    )
    pairs = zip(found["ids"][0], found["distances"][0], strict=True)
    return [(keyed[key], 1 - distance) for key, distance in pairs]
