"""What a command loads besides its model: adapters, a draft, a tokenizer, a template, parsers."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from load_doctor.tools.cached import cached, edition
from load_doctor.tools.checkpoint.checkpoint import Checkpoint
from load_doctor.tools.checkpoint.gguf_source import locate_gguf
from load_doctor.tools.checkpoint.integrity import QUICK_HASH_BYTES
from load_doctor.tools.checkpoint.origin import Origin
from load_doctor.tools.checkpoint.records import LINKED, digest_of
from load_doctor.tools.checkpoint.source import Source, locate, respelt
from load_doctor.tools.checkpoint.weights import Damage
from load_doctor.tools.domain.change import EditCompanion
from load_doctor.tools.engines.abilities import ParserKind
from load_doctor.tools.engines.invocation import Invocation
from load_doctor.tools.engines.requested import template_text
from load_doctor.tools.host.environment import Environment
from load_doctor.tools.tokenizer.classes import tokenizer_class
from load_doctor.tools.tokenizer.stored import JINJA, SETTINGS, GgufTokenizer, Template, Tokenizer

if TYPE_CHECKING:
    from load_doctor.tools.engines.parser_source import ParserFormat
    from load_doctor.tools.launchers.form import Form


def altered(stored: Checkpoint, name: str) -> Damage | None:
    """Whether a file that links into the Hub cache differs from the hash that names its blob."""
    entry, record = stored.files.get(name), stored.provenance.records.get(name)
    if not entry or not entry.path or not record or record.where != LINKED:
        return None
    if entry != stored.source.files.get(name) or (
        stored.depth != "deep" and entry.size > QUICK_HASH_BYTES
    ):
        return None
    with suppress(OSError):
        if (digest := digest_of(entry.path, record.digest)) != record.digest:
            hashes = f"its hash is {digest[:12]}, and {LINKED} says {record.digest[:12]}"
            return Damage("wrong-bytes", f"is not what was downloaded: {hashes}")
    return None


@dataclass(frozen=True, eq=False, repr=False)
class Companions:
    call: Invocation
    model: Checkpoint
    environment: Environment
    form: Form | None
    here: bool
    edits: Sequence[EditCompanion] = ()

    @property
    def sees_all(self) -> bool:
        """Whether a path that is absent here is also absent for the engine."""
        return self.here and not (self.form and self.form.contained)

    def load(self, reference: str, revision: str | None = None) -> Checkpoint:
        """Another folder, file or Hub id. Its problem is `opaque` if it is out of sight."""
        memo, key = self.model.memo, ("companion", reference, revision, self.model.source.hub)
        if key not in memo:
            memo[key] = self._locate(reference, revision)
        source: Source = memo[key]
        changes = (
            change for edit in self.edits if edit.path == reference for change in edit.changes
        )
        return Checkpoint(source, source.files, self.model.depth, memo=memo).after(changes)

    def _locate(self, reference: str, revision: str | None) -> Source:
        command, hub, path = self.call.command, self.model.source.hub, reference
        site = self.form.site if self.form and self.form.contained else None
        if self.form and site and reference.startswith(("/", ".")) and not site.inside(reference):
            path = str(self.form.launch.on_host(reference) or "")
        if not path:
            source = Source(reference, hub, problem="opaque")
        elif self.call.engine.loader.uses_ggml:
            source = locate_gguf(path, command, hub)
        else:
            source = locate(path, command, hub, revision)
        unseen = source.problem == "unreachable" or (source.problem and not self.sees_all)
        return replace(source, reference=reference, problem="opaque" if unseen else source.problem)

    def near(self, reference: str, landmark: str) -> list[str]:
        """Folders with a `landmark` file that a wrong path may have meant."""
        command, root = self.call.command, self.model.source.root
        path, found = command.path(reference), list[Path]()
        if not self.sees_all:
            return []
        with suppress(OSError, RuntimeError):
            folders = [path.parent] if path.is_file() else respelt(path)
            folders = folders or [
                Path(reference).expanduser(),
                *([root / path.name] if root else []),
            ]
            for pattern in (landmark, f"*/{landmark}"):
                found = found or [
                    f.parent for d in folders for f in command.path(str(d)).glob(pattern)
                ]
        relative = (p for p in found if p.is_relative_to(command.cwd) and reference[:1] != "/")
        named = {path: f"./{path.relative_to(command.cwd)}" for path in relative}
        return sorted(named.get(path, str(path)) for path in found)

    @property
    def separate_tokenizer(self) -> str | None:
        given = self.call.get("tokenizer")
        return given if given and given != self.call.get("model") else None

    def tokenizer_of(self, checkpoint: Checkpoint) -> Tokenizer:
        return (GgufTokenizer if checkpoint.format == "gguf" else Tokenizer)(checkpoint)

    @cached_property
    def tokenizer(self) -> Tokenizer:
        if given := self.separate_tokenizer:
            return Tokenizer(self.load(given, self.call.value("--tokenizer-revision")))
        return self.tokenizer_of(self.model)

    @cached_property
    def tokenizer_class(self) -> str | None:
        """The class that replaces the steps of tokenizer.json with its own, if one does."""
        stored = self.tokenizer.checkpoint
        named = self.tokenizer.settings.get("tokenizer_class")
        return tokenizer_class(self.environment, named, stored.config, stored.source.reference)

    @cached_property
    def template_flag(self) -> str | None:
        """The flag by which the command gives a template, if it does."""
        flags = (self.call.engine.extras.template_flag, "--chat-template")
        return next((flag for flag in flags if self.call.value(flag)), None)

    @cached_property
    def template(self) -> Template | None:
        """The Jinja template in effect. None if there is none, or it is built into the engine."""
        if not self.template_flag:
            return self.tokenizer.template
        given = self.call.value(self.template_flag) or ""
        text = template_text(self.call, given)
        return Template(self.template_flag if text == given else given, text) if text else None

    def related_templates(self) -> Iterator[tuple[str, str, str | None]]:
        """The chat templates of this model's origin, its training run and its base, in that order.

        Each comes with where it is from, and with its path if it is a file of its own.
        """
        model, own = self.model, Tokenizer(self.model)
        for name in model.files:
            if re.search(r"(?i)(template|chat).*\.(jinja2?|j2)", name) and name != JINJA:
                yield name, own.text(name), str(model.files[name].path or "") or None
        # A GGUF file may lie beside the files that it was converted from.
        sources = [model.unchanged] if self.separate_tokenizer or model.format == "gguf" else []
        sources += [self._published(origin) for origin in [model.origin] if origin]
        sources += [self.load(str(folder)) for folder in model.relatives]
        sources += [self._published(base) for base in [model.base] if base]
        for source in sources:
            if template := Tokenizer(source).template:
                path = source.files[JINJA].path if template.where == JINJA else None
                yield source.source.reference, template.text, str(path) if path else None

    def _published(self, origin: Origin) -> Checkpoint:
        files = {name: entry for name in (JINJA, SETTINGS) if (entry := origin.entry(name))}
        return Checkpoint(Source(origin.repo, origin.hub), files, memo=self.model.memo)

    def parsers(self, kind: ParserKind) -> dict[str, ParserFormat]:
        """Cached on disk, since reading every parser's source takes as long as a whole check."""
        from load_doctor.tools.engines import parser_source

        engine, root = self.call.engine, self.environment.engine_root
        if root is None:
            return {}

        def read() -> dict[str, ParserFormat]:
            source, classes = (
                parser_source.ParserSource(root.parent),
                engine.extras.parser_classes(root, kind),
            )
            return {name: source.format_of(*found) for name, found in classes.items()}

        installed = self.environment.fingerprint(engine.package)
        key = (engine.name, kind, installed, edition(parser_source.__file__))
        return cached("parsers", key, dict[str, parser_source.ParserFormat], read)
