"""Applies a list of changes to the disk, recording each in the journal first."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from load_doctor.tools import units
from load_doctor.tools.apply import files, folders, overlay
from load_doctor.tools.apply.diff import unified
from load_doctor.tools.apply.fetch import fetch
from load_doctor.tools.apply.journal import Journal, JournalEntry
from load_doctor.tools.apply.source import patched
from load_doctor.tools.apply.undo import PutBack, RemoveFolder, RestorePackages
from load_doctor.tools.checkpoint.checkpoint import Checkpoint
from load_doctor.tools.domain.change import (
    Change,
    ChangePackages,
    CheckpointChange,
    EditArgs,
    FetchFile,
    InstallChange,
    PatchSource,
    SetModel,
)
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.engines.invocation import Invocation
from load_doctor.tools.engines.paths import repointed
from load_doctor.tools.facts import Facts
from load_doctor.tools.host.machine import free_space
from load_doctor.tools.inspector import Inspector

_PLACE = "place"
_Overlays = dict[str, tuple[Checkpoint, Path]]
"""For each repaired companion, by its path in the command: its files, and their new folder."""


def _key(*changes: Change) -> str:
    return hashlib.sha256(repr([c.model_dump() for c in changes]).encode()).hexdigest()[:16]


def _in_place(change: Change) -> bool:
    return isinstance(change, FetchFile) and change.in_place


def overlaid(changes: Sequence[Change]) -> list[Change]:
    return [c for c in changes if isinstance(c, CheckpointChange) and not _in_place(c)]


@dataclass
class ChangeApplier:
    journal: Journal
    place: Path
    """A folder that does not exist yet, for this run's overlay and downloads."""
    inspector: Inspector
    progress: Callable[[str, int, int], None]
    earlier: Callable[[], Iterable[RemoveFolder]] = tuple
    """The overlays of finished repairs, which the same repair uses again."""

    def costs(self, changes: Sequence[Change]) -> list[str]:
        """Notes on disk use and packages, shown at approval. Raises if a change is impossible."""
        facts, notes = self.inspector.facts(changes), []
        if overlaid(changes) and (same := self._reusable(changes)):
            notes.append(f"Your checkpoint stays as it is. {same.path} has this repair already.")
        elif overlaid(changes):
            new = overlay.written(facts.checkpoint).values()
            size = sum(e.size for e in new if not (e.awaited and e.awaited.in_place))
            self._check_room(self.place, size, "; choose another place with --overlay-dir")
            root = facts.checkpoint.source.root
            if root and self.place.resolve().is_relative_to(root.resolve()):
                raise DoctorError(f"the overlay cannot lie inside the checkpoint, {root}")
            where = f"{self._folder(facts)} ({units.size(size)}, and links to the rest)"
            notes.append(f"Your checkpoint stays as it is. The repaired one will be {where}.")
        for path, (stored, folder) in self._companions(facts).items():
            size = sum(entry.size for entry in overlay.written(stored).values())
            self._check_room(self.place, size, "; choose another place with --overlay-dir")
            notes.append(f"{path} stays as it is. The repaired one will be in {folder}.")
        pending = [change for change in changes if not self.journal.has(_key(change))]
        replaced = [c for c in pending if isinstance(c, FetchFile) and c.in_place]
        if replaced:
            size = sum(change.size or 0 for change in replaced)
            self._check_room(self._damaged(facts, replaced[0]).parent, size, "")
        for change in pending:
            if isinstance(change, ChangePackages):
                from load_doctor.tools.apply import packages

                moves = packages.preview(change, facts.environment).lines()
                notes.append("\n".join(["A dry run shows that these packages would move:", *moves]))
        return notes

    def preview(self, changes: Sequence[Change]) -> Invocation:
        """The command that `make` would return."""
        facts = self.inspector.facts(changes)
        call = facts.call
        if overlaid(changes):
            same = self._reusable(changes)
            call = _pointed_at(facts, Path(same.path) if same else self._folder(facts))
        return _with_companions(call, self._companions(facts))

    def _companions(self, facts: Facts) -> _Overlays:
        edits, found = facts.companion_edits, _Overlays()
        for path in dict.fromkeys(edit.path for edit in edits):
            key = _key(*(edit for edit in edits if edit.path == path))
            found[path] = facts.companions.load(path), self.place / f"{Path(path).stem}-{key[:8]}"
        return found

    def _identity(self, changes: Sequence[Change]) -> str:
        # A fetched file lies in the place of its own run, and goes with it.
        if any(isinstance(change, FetchFile) for change in changes):
            return ""
        moves = [change for change in changes if isinstance(change, SetModel)]
        return overlay.identity(self.inspector.facts(moves).checkpoint, overlaid(changes))

    def _reusable(self, changes: Sequence[Change]) -> RemoveFolder | None:
        near = [one for one in self.earlier() if Path(one.path).parents[1] == self.place.parent]
        identity = self._identity(changes) if near else ""
        same = (one for one in near if identity and one.identity == identity)
        return next((one for one in same if one.contents == folders.contents(Path(one.path))), None)

    def _check_room(self, place: Path, size: int, advice: str) -> None:
        if size > (free := free_space(place)):
            needed = f"{units.size(size)} in {place}, and {units.size(free)} are free"
            raise DoctorError(f"the repair needs {needed}{advice}")

    def make(self, changes: Sequence[Change], fetched: dict[str, Path]) -> Invocation:
        """Undo changes that are not in the list, apply the new ones, and return the command to run.

        Updates `fetched`, the inspector's map from file names to downloaded files.
        """
        facts = self.inspector.facts(changes)
        edits = overlaid(changes)
        overlay_key = f"overlay {facts.checkpoint.source.reference} {_key(*edits)}"
        wanted = {_PLACE, overlay_key, *map(_key, changes)}
        wanted |= {str(folder) for _, folder in self._companions(facts).values()}
        before = self.journal.entries
        self.journal.undo(lambda entry: entry.key not in wanted)
        fetched.clear()
        for change in changes:
            if isinstance(change, FetchFile):
                fetched[change.file] = self._fetch(change, facts)
            elif isinstance(change, InstallChange) and not self.journal.has(_key(change)):
                self._install(change, facts)
        if self.journal.entries != before:
            self.inspector.forget()
        facts = self.inspector.facts(changes)
        call = (
            _pointed_at(facts, self._overlay(overlay_key, facts, changes)) if edits else facts.call
        )
        companions = self._companions(facts)
        for stored, folder in companions.values():
            if not self.journal.has(str(folder)):
                self._write(str(folder), stored, folder)
        return _with_companions(call, companions)

    def _overlay(self, key: str, facts: Facts, changes: Sequence[Change]) -> Path:
        for entry in self.journal.entries:
            if entry.key == key and isinstance(entry.undo, RemoveFolder):
                return Path(entry.undo.path)
        if same := self._reusable(changes):
            self.journal.record(JournalEntry(key=key, summary=f"Reuse {same.path}", undo=same))
            return Path(same.path)
        return self._write(key, facts.checkpoint, self._folder(facts), self._identity(changes))

    def _write(self, key: str, stored: Checkpoint, folder: Path, identity: str = "") -> Path:
        self._create_place()
        undo = RemoveFolder(path=str(folder), identity=identity)
        self.journal.record(JournalEntry(key=key, summary=f"Write {folder}", undo=undo))
        overlay.write_overlay(stored, folder, partial(self.progress, "writing the overlay"))
        self.journal.seal(key)
        return folder

    def _folder(self, facts: Facts) -> Path:
        source = facts.checkpoint.source
        name = source.repo or (source.root.resolve().name if source.root else "")
        return self.place / (Path(name).name.lstrip(".") or "model")

    def _create_place(self) -> None:
        if self.journal.has(_PLACE):
            self.place.mkdir(parents=True, exist_ok=True)
            return
        if self.place.exists():
            raise DoctorError(f"{self.place} exists already")
        undo = RemoveFolder(path=str(self.place), contents={})
        self.journal.record(JournalEntry(key=_PLACE, summary=f"Make {self.place}", undo=undo))
        self.place.mkdir(parents=True)

    def _damaged(self, facts: Facts, change: FetchFile) -> Path:
        path = facts.checkpoint.path(change.file)
        if path is None or change.digest is None:
            raise DoctorError(f"{change.file} has no recorded hash, so it is not replaced")
        return path.resolve()

    def _fetch(self, change: FetchFile, facts: Facts) -> Path:
        key, hub = _key(change), facts.checkpoint.source.hub
        progress = partial(self.progress, f"fetching {change.file}")
        if not change.in_place:
            target = self.place / f".fetched-{key}" / Path(change.file).name
            if not self.journal.has(key):
                self._create_place()
                undo = RemoveFolder(path=str(target.parent))
                self.journal.record(
                    JournalEntry(key=key, summary=f"Fetch {change.file}", undo=undo)
                )
                target.parent.mkdir()
                fetch(change, hub, target, progress)
                self.journal.seal(key)
            return target
        path = self._damaged(facts, change)
        if not self.journal.has(key):
            aside = path.with_name(f"{path.name}.damaged-{self.place.name}")
            back = PutBack(path=str(path), aside=str(aside), digest=change.digest or "")
            self.journal.record(JournalEntry(key=key, summary=f"Replace {path}", undo=back))
            fetch(change, hub, back.incoming, progress)
            files.sync(back.incoming)
            files.copy_attributes(path, back.incoming)
            path.rename(aside)
            back.incoming.rename(path)
        return path

    def _install(self, change: InstallChange, facts: Facts) -> None:
        if isinstance(change, PatchSource):
            path, old, new = patched(change, facts.environment)
            patch = "\n".join(unified(old, new, change.path)) + "\n"
            self.journal.rewrite(_key(change), path, new.encode(), patch)
            return
        from load_doctor.tools.apply import packages

        self.progress("changing packages", 0, 0)
        plan = packages.preview(change, facts.environment)
        undo = RestorePackages(plan=plan.model_dump(mode="json"))
        self.journal.record(JournalEntry(key=_key(change), summary="Change packages", undo=undo))
        packages.install(plan)


def _pointed_at(facts: Facts, folder: Path) -> Invocation:
    source, call = facts.checkpoint.source, facts.call
    call = call.edited([SetModel(path=str(folder / (source.file or "")))])
    if facts.call.get("tokenizer") == source.reference:
        call = call.edited([call.setting(tokenizer=folder)])
    return call


def _with_companions(call: Invocation, overlays: _Overlays) -> Invocation:
    for path, (stored, folder) in overlays.items():
        remove, add = repointed(call, path, new := str(folder / (stored.source.file or "")))
        # An adapter that is given by its path alone is also requested by that path.
        if any(a.name == a.path == path for a in call.engine.requested(call, {}).adapters):
            add = [f"{path}={new}" if word == new else word for word in add]
        call = call.edited([EditArgs(remove=remove, add=add)])
    return call
