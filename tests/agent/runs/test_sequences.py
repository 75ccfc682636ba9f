"""Seeded sequences of repairs, edits, damage, kills, undos and prunes.

No process is started: git is a dictionary here, and a kill makes every further change on disk fail.
"""

import json
import os
import random
import shutil
from contextlib import suppress
from pathlib import Path

import pytest

from load_doctor.agent.runs import record, space
from load_doctor.tools.apply import folders, history
from load_doctor.tools.domain.change import EditArgs, EditJson
from load_doctor.tools.domain.errors import DoctorError
from tests.support.repairs import SCRIPT, WIDER, model_of, project, repair

STEPS = 12
OTHER = EditJson(file="config.json", set={"rope_theta": 5})
REPAIRS = [[WIDER], [WIDER], [OTHER], [EditArgs(add=["--max-model-len", "8"])]]


class Killed(BaseException):
    pass


class World:
    def __init__(self, root, seed, monkeypatch):
        self.root, self.home, self.random = root, root / "home", random.Random(seed)
        self.scripts = project(root / "project", "a.sh", "b.sh")
        (root / "project/link.sh").hardlink_to(self.scripts[1])
        self.checkpoint = folders.contents(root / "project/model")
        self.written, self.git, self.calls_left, self.damaged = [], {}, None, False
        monkeypatch.setenv("DOCTOR_HOME", str(self.home))
        monkeypatch.setattr(history, "commit", self.mortal(self.commit))
        monkeypatch.setattr(history, "committed", lambda run, name: self.git.get(run / name))
        monkeypatch.setattr(os, "fsync", self.mortal(lambda descriptor: None))
        for name in ("replace", "rename", "unlink", "rmdir", "mkdir", "symlink"):
            monkeypatch.setattr(os, name, self.mortal(getattr(os, name)))
        for module in (record, space):
            monkeypatch.setattr(module, "naming", lambda paths: None)

    def commit(self, run, message, names):
        self.git |= {run / name: (run / name).read_bytes() for name in names}

    def mortal(self, function):
        def call(first, *others, **named):
            # The kernel releases a dead process's lock.
            if self.calls_left is not None and not str(first).endswith("/lock"):
                self.calls_left -= 1
                if self.calls_left < 0:
                    raise Killed
            return function(first, *others, **named)

        return call

    def doctor(self, action, calls):
        self.calls_left = self.random.randrange(calls) if self.random.random() < 0.3 else None
        try:
            with suppress(Killed):
                action()
        finally:
            self.calls_left = None

    def words(self):
        self.written.append(f"mine-{len(self.written)}-")
        return self.written[-1]

    def fix(self):
        script, changes = self.random.choice(self.scripts), self.random.choice(REPAIRS)
        self.doctor(lambda: repair(script, *changes), 70)

    def edit_script(self):
        script, words = self.random.choice(self.scripts), self.words()
        text = script.read_text()
        edits = [
            f"{text}# {words}\n",
            text.replace("\n", f"\n# {words}\n", 1),
            text.replace("vllm ", f"A={words} vllm ", 1),
            f"{text}ls {model_of(script)} # {words}\n",
        ]
        script.write_text(self.random.choice(edits))

    def edit_overlay(self):
        if overlays := sorted(self.home.glob("overlays/*/model/config.json")):
            config, words = self.random.choice(overlays), self.words()
            if self.random.random() < 0.5:
                config.write_text(json.dumps(json.loads(config.read_text()) | {words: 1}))
            else:
                config.with_name(f"{len(self.written)}.jinja").write_text(words)

    def damage(self):
        found = [p for p in folders.files_in(self.home / "runs") if p.parent.name != "kept"]
        if found:
            path, self.damaged = self.random.choice(found), True
            os.truncate(path, self.random.choice([0, path.stat().st_size // 2]))
            if self.random.random() < 0.5:
                self.git.pop(path, None)

    def undo(self):
        if runs := record.all_runs():
            run, before = self.random.choice(runs[:1] + runs), self.users_files()
            try:
                self.doctor(lambda: run.undo(force=self.random.random() < 0.25), 30)
            except DoctorError:
                assert self.users_files() == before, "a refused undo changed something"

    def prune(self):
        self.doctor(lambda: list(space.prune()), 20)

    def users_files(self):
        """What the user can see and use. The journal's own copies do not count."""
        places = [self.root / "project", self.home / "overlays", *self.home.glob("runs/*/kept")]
        found = (path for place in places for path in folders.files_in(place))
        return {p: p.read_text() for p in found if not p.is_symlink() and p.suffix != ".partial"}

    def check(self):
        everything = "".join(self.users_files().values())
        assert [words for words in self.written if words not in everything] == []
        assert folders.contents(self.root / "project/model") == self.checkpoint
        assert self.scripts[1].samefile(self.root / "project/link.sh")
        for script in self.scripts:
            assert script.read_text().startswith("#!/bin/sh\n")
            listed = [
                line.split()[1] for line in script.read_text().split("\n") if line[:2] == "ls"
            ]
            for model in (model_of(script), *map(Path, listed)):
                assert (model / "config.json").is_file() and (model / "model.safetensors").is_file()

    def play(self):
        moves = [self.fix, self.undo, self.edit_script, self.edit_overlay, self.damage, self.prune]
        weights = [4, 4, *(self.random.choice([0, 2]) for _ in range(3)), 1]
        for move in self.random.choices(moves, weights, k=STEPS):
            move()
            self.check()
        if not (self.written or self.damaged):
            for run in record.all_runs():
                run.undo()
            assert [script.read_text() for script in self.scripts] == [SCRIPT, SCRIPT]
            assert not list(folders.files_in(self.home / "overlays"))


def play(seed, folder, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("PATH", str(folder))
        patch.setattr("subprocess.Popen.__init__", lambda *_, **__: pytest.fail("a process"))
        World(folder / str(seed), seed, patch).play()
    shutil.rmtree(folder / str(seed))


@pytest.mark.parametrize("seed", range(40))
def test_no_byte_of_the_users_is_lost(seed, tmp_path, monkeypatch):
    play(seed, tmp_path, monkeypatch)


@pytest.mark.slow
@pytest.mark.parametrize("first", range(40, 1000, 96))
def test_no_byte_is_lost_in_a_thousand_sequences(first, tmp_path, monkeypatch):
    for seed in range(first, first + 96):
        play(seed, tmp_path, monkeypatch)
