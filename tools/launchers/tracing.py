"""Where a value of rendered manifests may be written in the values files or the kustomization.

Templates can compute anything, so these are only candidates, the likeliest first. The caller
renders each one to see whether it has the wanted effect.
"""

import re
import shlex
from collections.abc import Iterator, Sequence
from contextlib import suppress
from difflib import SequenceMatcher

from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.domain.findings import Location
from load_doctor.tools.launchers.launch import Rendering
from load_doctor.tools.launchers.syntax.text import Edit, LaunchFiles, Text, applied
from load_doctor.tools.launchers.syntax.words import UNQUOTED, Span
from load_doctor.tools.launchers.syntax.yaml_nodes import Yaml, documents

Values = Sequence[str] | None


def location(rendering: Rendering, files: LaunchFiles, name: str, value: str) -> Location | None:
    spans = _occurrences([files.open(path) for path in rendering.sources], name, value)
    return next((Location(path=str(span.text.path), line=span.line) for span in spans), None)


def candidates(
    rendering: Rendering, files: LaunchFiles, name: str, old: Values, new: Values
) -> Iterator[Edit]:
    """Edits that may change a flag, a variable or a resource. None stands for its absence."""
    texts = [files.open(path) for path in rendering.sources]
    roots = []
    for text in texts:
        with suppress(DoctorError):
            roots += [root for root in documents(text) if root.is_mapping]
    # A switch is on or off in the values, and present or absent in the command.
    before = " ".join(old) or "true" if old is not None else "false"
    after = " ".join(new) or "true" if new is not None else "false"
    edits = []
    if (old and new) or not (old or new):
        edits += [span.set(after) for span in _occurrences(texts, name, before)]
    if new is None:
        edits += _removals(texts, roots, name, old or ())
    else:
        edits += _additions(roots, name, new)
    for edit in edits:
        in_defaults = edit.path == rendering.defaults
        yield from _as_override(edit, texts[0], files) if in_defaults else [edit]


def _letters(text: str) -> str:
    return re.sub("[^a-z]", "", text.lower())


def _likeness(name: str, label: str) -> int:
    """Of `--tensor-parallel-size` to `tensorParallelSize` or to `tp`, in letters."""
    wanted, initials = _letters(name), "".join(re.findall(r"\b[a-z]", name.lower()))
    shared = SequenceMatcher(None, wanted, _letters(label)).find_longest_match().size
    return max(shared, 4 * (len(initials) > 1 and _letters(label).startswith(initials[:2])))


def _occurrences(texts: Sequence[Text], name: str, value: str) -> list[Span]:
    pattern = re.compile(rf"(?<![\w.-]){re.escape(value)}(?![\w.-])")
    ranked = []
    for text in texts if value else ():
        for found in pattern.finditer(text.value):
            if "#" not in text.around(found.start(), 0)[0]:
                before = text.value[max(0, found.start() - 120) : found.start()]
                labels = [w for w in re.findall(r"[A-Za-z][\w/.-]*", before) if w != "value"]
                likeness = _likeness(name, "".join(labels[-1:]))
                ranked.append(
                    (likeness if likeness > 2 else 0, Span(text, *found.span(), UNQUOTED))
                )
    # A file that overrides another comes first, even where its key is named less clearly.
    ranked.sort(key=lambda pair: (not pair[0], texts.index(pair[1].text), -pair[0]))
    return [span for _, span in ranked]


def _removals(
    texts: Sequence[Text], roots: Sequence[Yaml], name: str, old: Sequence[str]
) -> Iterator[Edit]:
    for _, key, node in (entry for root in roots for entry in root.walk()):
        words = node.words()
        for index, word in enumerate(words):
            last = words[min(index + len(old) * ("=" not in word.value), len(words) - 1)]
            if word.value.partition("=")[0] == name and word.span and last.span:
                yield word.span.through(last.span).removal()
        if key.value and node.value in old and _likeness(name, key.value) > 3:
            yield key.span().through(node.span()).removal()
        elif node["name"].value == name:
            yield node.span().removal()
    inline = re.compile(r"[ \t]+" + "[ =]".join(map(re.escape, [name, *old])) + r"(?![\w-])")
    yield from (t.edit(*found.span(), "") for t in texts for found in inline.finditer(t.value))


def _additions(roots: Sequence[Yaml], name: str, new: Sequence[str]) -> Iterator[Edit]:
    entries = [entry for root in roots for entry in root.walk()]
    is_flag = name.startswith("-")
    for chain, key, node in entries:
        if is_flag and re.search("args|flags|command", key.value, re.I) and not node.is_mapping:
            if node.value:
                yield node.replaced(f"{node.value.rstrip()} {shlex.join([name, *new])}")
            else:
                yield chain[-1].extend(key.value, [name, *new])
        elif name.isupper() and re.search("env", key.value, re.I) and not node.value:
            entry = {name: new[0]} if node.is_mapping else [{"name": name, "value": new[0]}]
            yield chain[-1].extend(key.value, entry)
    first, *rest = name.lstrip("-").split("-")
    camel_case = first + "".join(part.title() for part in rest)
    value = (int(new[0]) if new[0].isdecimal() else new[0]) if new else True
    for mapping in [*(n for _, k, n in entries if re.search("vllm|engine", k.value, re.I)), *roots]:
        if mapping.is_mapping and not mapping["kind"]:
            yield mapping.put([camel_case], value)
            yield from [mapping.extend("extraArgs", [name, *new])] if is_flag else []


def _as_override(edit: Edit, override: Text, files: LaunchFiles) -> Iterator[Edit]:
    """A chart's defaults stay as they are: the changed key is set in the user's values."""
    assert edit.path
    written = files.open(edit.path)
    whole = written.outer or written
    with suppress(DoctorError, ValueError):
        [old], [new] = documents(whole), documents(Text(applied(whole.value, [edit])))
        keys: list[str] = []
        while old.is_mapping and new.is_mapping:
            names = [key.value for key, _ in (*new.pairs(), *old.pairs())]
            [key] = {name for name in names if _data(old[name]) != _data(new[name])}
            keys, old, new = [*keys, key], old[key], new[key]
        [root] = documents(override)
        yield root.put(keys, _data(new))


def _data(node: Yaml) -> object:
    return node.data() if node else None
