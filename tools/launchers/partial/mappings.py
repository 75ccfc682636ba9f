"""Containers in YAML of no known format: a chart's values, a HelmRelease, a tool's settings."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from load_doctor.tools.launchers.containers.images import program_in
from load_doctor.tools.launchers.launch import Launch
from load_doctor.tools.launchers.partial.excerpts import in_container
from load_doctor.tools.launchers.syntax.words import SHELL, Word, split_words
from load_doctor.tools.launchers.syntax.yaml_nodes import Yaml

_NAMES_IMAGE = re.compile(r"\w*image(_?(name|repo\w*))?|chart", re.I)
_ARGUMENTS = re.compile(r"\w*(args|arguments)", re.I)


def launches(roots: Sequence[Yaml], outside: Launch) -> Iterator[Launch]:
    """A mapping that names an engine's image or chart, with the command that stands beside it."""
    for chain, key, node in (entry for root in roots for entry in root.walk()):
        owner, image = chain[-1], _image(node)
        wanted = _NAMES_IMAGE.fullmatch(key.value) and owner["enabled"].value != "false"
        if wanted and program_in(image):
            listed = (value for name, value in owner.pairs() if _ARGUMENTS.fullmatch(name.value))
            arguments = [word for value in listed for word in _words(value)]
            launch = outside.in_part(f"what is made of the settings on line {key.location.line}")
            launch = replace(launch, location=key.location, env={}, starter=None)
            yield in_container(launch, image, _words(owner["command"]), arguments)


def _image(node: Yaml) -> str:
    name = node.value or (node["repository"] or node["name"] or node.at("spec.chart")).value
    return ":".join(filter(None, (name, node["tag"].value)))


def _words(node: Yaml) -> list[Word]:
    written = split_words(node.word().as_text(), SHELL, lambda w: (w, None)) if node.value else []
    return [
        replace(word, unknown=word.value if re.search(r"\$|\{\{", word.value) else None)
        for word in written or node.words()
        if word.value
    ]
