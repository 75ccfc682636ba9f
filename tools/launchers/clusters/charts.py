"""A scratch copy of a Helm chart that renders without a download."""

import json
import re
from pathlib import Path

from load_doctor.tools.launchers.syntax.text import LaunchFiles
from load_doctor.tools.launchers.syntax.yaml_nodes import documents

CHART, VALUES = "Chart.yaml", "values.yaml"
MAX_DEPTH = 3
_ACTION = re.compile(r"\{\{.*?\}\}", re.S)
_STRING = r'"(?:[^"\\]|\\.)*"'
# Each takes the same arguments as the function that it replaces.
_LENIENT = {"required": "default", "fail": 'and ""'}


def copy(chart: Path, target: Path, files: LaunchFiles, depth: int = 0) -> None:
    """With its `file://` dependencies, and without others that are not in charts/."""
    (target / "charts").mkdir(parents=True)
    for entry in (*chart.iterdir(), *chart.glob("charts/*")):
        place = target / entry.relative_to(chart)
        if entry.name == VALUES:
            place.write_text(files.open(entry).value, "utf-8")
        elif entry not in (chart / CHART, chart / "charts"):
            place.symlink_to(entry)
    text, kept = files.open(chart / CHART), []
    listed = [item for root in documents(text) for item in root["dependencies"]]
    for item in listed:
        name, source = item["name"].value, item["repository"].value
        local = (chart / source.removeprefix("file://")).resolve()
        if any(path.name.startswith(name) for path in target.glob("charts/*")):
            kept.append(item)
        elif source.startswith("file://") and (local / CHART).is_file() and depth < MAX_DEPTH:
            copy(local, target / "charts" / re.sub(r"[^\w-]", "-", name), files, depth + 1)
            kept.append(item)
    content = text.value
    if kept != listed:
        pairs = {
            key.value: value.value or value.data() for key, value in documents(text)[0].pairs()
        }
        content = json.dumps(pairs | {"dependencies": [item.data() for item in kept]})
    (target / CHART).write_text(content, "utf-8")


def relax(copied: Path) -> None:
    """Lets the copy render without its required values, and without a library's templates."""
    _unlink_folders(copied)
    for schema in copied.rglob("values.schema.json"):
        schema.unlink()
    whole = ""
    for path in [p for p in copied.rglob("*") if "templates" in p.parts and p.is_file()]:
        text = _ACTION.sub(_lenient, path.read_text("utf-8", "replace"))
        whole += text
        # It is a link to the user's file, which must not be written through.
        path.unlink()
        path.write_text(text, "utf-8")
    used = set(re.findall(rf"(?:include|template)\s+({_STRING})", whole))
    missing = used - set(re.findall(rf"define\s+({_STRING})", whole))
    stubs = "".join(f"{{{{ define {name} }}}}{{{{ end }}}}" for name in sorted(missing))
    (copied / "templates").mkdir(exist_ok=True)
    with (copied / "templates" / "_missing-library.tpl").open("x") as file:
        file.write(stubs)


def _lenient(action: re.Match[str]) -> str:
    text = re.sub(rf"\brequired\s+{_STRING}", 'default "${REQUIRED}"', action[0])
    call = rf"{_STRING}|(?<![\w.$])(required|fail)\b"
    return re.sub(call, lambda found: _LENIENT.get(found[0], found[0]), text)


def _unlink_folders(folder: Path, depth: int = 0) -> None:
    """Replaces each link to a folder by a folder of links, so that its files can be replaced."""
    for path in [p for p in folder.iterdir() if p.is_dir()]:
        if path.is_symlink():
            source = path.resolve()
            path.unlink()
            if depth > 4 * MAX_DEPTH or path.name.startswith("."):
                continue
            path.mkdir()
            for entry in source.iterdir():
                (path / entry.name).symlink_to(entry)
        _unlink_folders(path, depth + 1)
