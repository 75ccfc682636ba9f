"""Renew knowledge/data/vllm-architectures.json from the source distribution of each vLLM release.

An architecture is listed under the release from which vLLM has had it without a break. One that
the newest release has dropped is left out, since no upgrade brings it back. Releases that
have no source distribution are named under "unread"; what they added counts for the next one.
"""

import ast
import json
import os
import re
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

TABLE = Path(__file__).resolve().parent.parent / "knowledge/data/vllm-architectures.json"
REGISTRIES = ("models/registry.py", "models/__init__.py", "model_loader.py")
"""Where the registry has lived in vllm/model_executor, newest first."""


def pip(python: Path, *arguments: str, scratch: str = "") -> str:
    command = [python, "-m", "pip", *arguments]
    env = os.environ | {"TMPDIR": scratch}
    return subprocess.run(command, env=env, capture_output=True, text=True).stdout


def releases(python: Path) -> list[str]:
    listing = pip(python, "index", "versions", "--ignore-requires-python", "vllm")
    found = re.search(r"Available versions: (.*)", listing)
    if not found:
        sys.exit("pip lists no release of vllm")
    return found[1].split(", ")[::-1]


def architectures(python: Path, release: str) -> set[str]:
    """pip unpacks the source, then stops for want of setuptools, so none of it is run."""
    flags = "--no-deps --no-binary=:all: --no-build-isolation --no-clean --ignore-requires-python"
    with tempfile.TemporaryDirectory() as scratch:
        pip(python, "download", *flags.split(), "-d", scratch, f"vllm=={release}", scratch=scratch)
        for name in REGISTRIES:
            for path in Path(scratch).glob(f"*/*/vllm/model_executor/{name}"):
                if names := registered(path.read_bytes()):
                    return names
    return set()


def registered(source: bytes) -> set[str]:
    """Tables of implemented models map to a class; those of dropped models map to a string."""
    return {
        key.value
        for statement in ast.parse(source).body
        if isinstance(statement, ast.Assign | ast.AnnAssign)
        and isinstance(statement.value, ast.Dict)
        and re.match(r"_\w*(MODELS?|REGISTRY)\b", ast.unparse(statement))
        for key, value in zip(statement.value.keys, statement.value.values, strict=True)
        if isinstance(key, ast.Constant)
        and isinstance(key.value, str)
        and isinstance(value, ast.Tuple | ast.Name)
        and "ROCM" not in ast.unparse(value)
    }


def main() -> None:
    since: dict[str, str] = {}
    unread = []
    with tempfile.TemporaryDirectory() as folder:
        venv.create(folder, with_pip=True)
        python = Path(folder, "bin/python")
        pip(python, "uninstall", "--yes", "setuptools")
        for release in releases(python):
            names = architectures(python, release)
            print(f"{release}: {len(names)} architectures", file=sys.stderr)
            if names:
                since = {name: since.get(name, release) for name in names}
            else:
                unread.append(release)
    if not since:
        sys.exit("no release could be read")
    added: dict[str, list[str]] = {}
    for name, release in sorted(since.items()):
        added.setdefault(release, []).append(name)
    TABLE.write_text(json.dumps({"added": added, "unread": unread}, indent=1) + "\n")


if __name__ == "__main__":
    main()
