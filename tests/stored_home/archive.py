"""Stores a home folder as text, and restores it under another path.

The recording's path becomes ROOT. A link, a SQLite file and a git repository each become one text
file, since the binary forms hold that path with its length or its hash.
"""

import hashlib
import json
import re
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import git
import ormsgpack

from tests.support.patients import tiny

ROOT = "@ROOT@"
LINK, DATABASE, HISTORY = ".link", ".rows.json", "git-history.json"
# A journal holds the hash of each script that it edited, and the edit names the overlay's path.
_HASH = re.compile(r"@SHA256:(.+?)@")
PROJECTS = ("finished", "undone", "learned", "waiting", "killed")
SCRIPT = """\
#!/bin/sh
../vllm serve ./model --host 127.0.0.1 --port 18731 \\
  --max-model-len 9999
"""


def make_projects(root):
    """The user's files before any repair: the stand-in engine, and a model and script per run."""
    stand_in = Path(__file__).parents[1] / "support/stand_in.py"
    (root / "vllm").write_text(f"#!{sys.executable}\n{stand_in.read_text()}")
    (root / "vllm").chmod(0o755)
    for name in PROJECTS:
        model = tiny(root / name / "model", layers=1)
        if name != "learned":
            model.edit_config(vocab_size=7)
        (root / name / "serve.sh").write_text(SCRIPT)
        (root / name / "serve.sh").chmod(0o755)


def pack(root, target):
    scripts = sorted(root.glob("*/serve.sh"))
    edited = [script for script in scripts if script.read_text() != SCRIPT]
    marks = {_sha256(script): f"@SHA256:{script.relative_to(root)}@" for script in edited}

    def write(path, text):
        for actual, mark in (marks | {str(root): ROOT}).items():
            text = text.replace(actual, mark)
        (stored := target / path.relative_to(root)).parent.mkdir(parents=True, exist_ok=True)
        stored.write_text(text)

    for path in [*edited, *sorted((root / "home").rglob("*"))]:
        if path.name == ".git":
            write(path.with_name(HISTORY), _json(_history(path.parent)))
        elif ".git" in path.parts or path.name.endswith(("lock", "-wal", "-shm")):
            continue
        elif path.is_symlink():
            write(path.with_name(path.name + LINK), f"{path.readlink()}\n")
        elif path.suffix == ".sqlite":
            write(path.with_name(path.name + DATABASE), _json(_tables(path)))
        elif path.is_file():
            write(path, path.read_text())


def unpack(source, root):
    make_projects(root)
    files = [path for path in source.rglob("*") if path.is_file()]
    # Scripts come first for their hashes, and histories before the files that they would replace.
    for stored in sorted(files, key=lambda path: (path.suffix != ".sh", path.name != HISTORY)):
        text = stored.read_text().replace(ROOT, str(root))
        text = _HASH.sub(lambda mark: _sha256(root / mark[1]), text)
        (path := root / stored.relative_to(source)).parent.mkdir(parents=True, exist_ok=True)
        if path.name == HISTORY:
            _replay(json.loads(text), path.parent)
        elif path.name.endswith(LINK):
            path.with_suffix("").symlink_to(text.strip())
        elif path.name.endswith(DATABASE):
            _fill(path.with_name(path.name.removesuffix(DATABASE)), json.loads(text))
        else:
            path.write_text(text)


def _sha256(path):
    return hashlib.sha256(path.read_bytes()).hexdigest()


def _json(data):
    return json.dumps(data, indent=1) + "\n"


def _history(folder):
    with git.Repo(folder) as repo:
        return [
            {
                "message": commit.message,
                "files": {
                    name: commit.tree[name].data_stream.read().decode()
                    for name in commit.stats.files
                },
            }
            for commit in repo.iter_commits(reverse=True)
        ]


def _replay(history, folder):
    doctor = git.Actor("load-doctor", "load-doctor@localhost")
    with git.Repo.init(folder) as repo:
        for commit in history:
            for name, text in commit["files"].items():
                (folder / name).parent.mkdir(exist_ok=True)
                (folder / name).write_text(text)
            repo.index.add(list(commit["files"]))
            repo.index.commit(commit["message"], author=doctor, committer=doctor, skip_hooks=True)


def _tables(path):
    with closing(sqlite3.connect(path)) as database:
        database.row_factory = sqlite3.Row
        schema = database.execute("SELECT * FROM sqlite_master WHERE sql NOT NULL").fetchall()
        names = [entry["name"] for entry in schema if entry["type"] == "table"]
        rows = {n: [dict(row) for row in database.execute(f"SELECT * FROM {n}")] for n in names}
    if "checkpoints" in rows:
        # Each checkpoint repeats the whole state, and only the latest is ever read.
        latest = max(row["checkpoint_id"] for row in rows["checkpoints"])
        rows = {n: [row for row in rows[n] if row["checkpoint_id"] == latest] for n in rows}
    return {
        "schema": [entry["sql"] for entry in schema],
        "rows": {name: [_readable(row) for row in table] for name, table in rows.items()},
    }


def _readable(row):
    def cell(column, value):
        if not isinstance(value, bytes):
            return value
        if row.get("type") == "msgpack" and column != "metadata":
            return {"msgpack": _unpacked(value)}
        return {"bytes": value.decode("latin-1")}

    return {column: cell(column, value) for column, value in row.items()}


def _unpacked(data):
    return ormsgpack.unpackb(data, ext_hook=lambda tag, inner: {"$ext": [tag, _unpacked(inner)]})


def _packed(data):
    def restored(item):
        if isinstance(item, dict) and "$ext" in item:
            return ormsgpack.Ext(item["$ext"][0], _packed(item["$ext"][1]))
        if isinstance(item, dict):
            return {key: restored(value) for key, value in item.items()}
        return [restored(value) for value in item] if isinstance(item, list) else item

    return ormsgpack.packb(restored(data))


def _fill(path, stored):
    def cell(value):
        if not isinstance(value, dict):
            return value
        return _packed(value["msgpack"]) if "msgpack" in value else value["bytes"].encode("latin-1")

    with closing(sqlite3.connect(path)) as database, database:
        database.executescript(";".join(stored["schema"]))
        for table, rows in stored["rows"].items():
            for row in rows:
                insert = f"INSERT INTO {table} VALUES ({', '.join('?' * len(row))})"
                database.execute(insert, [cell(value) for value in row.values()])
