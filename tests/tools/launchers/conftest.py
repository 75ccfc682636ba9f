from dataclasses import dataclass
from pathlib import Path
from textwrap import dedent

import pytest

from load_doctor.tools.domain.command import Command
from load_doctor.tools.engines.abilities import Abilities
from load_doctor.tools.engines.invocation import Invocation
from load_doctor.tools.launchers.form import read_forms
from load_doctor.tools.launchers.rewrite import changed_files, rewrite


@dataclass
class Folder:
    path: Path

    def write(self, name, text):
        file = self.path / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(text if isinstance(text, bytes) else dedent(text).lstrip("\n").encode())
        return file

    def forms(self, name, text, *arguments):
        return read_forms(
            Command(argv=[str(self.write(name, text)), *arguments], cwd=str(self.path))
        )

    def form(self, name, text, *arguments):
        [form] = self.forms(name, text, *arguments)
        return form

    def typed(self, *argv):
        [form] = read_forms(Command(argv=list(argv), cwd=str(self.path)))
        return form

    @staticmethod
    def rewritten(form, *changes, linked=()):
        wanted = Invocation(form.engine, Abilities(), form.command).edited(changes).command
        return rewrite(form, Abilities(), wanted, changes, linked)

    def repaired(self, form, *changes, linked=()):
        [data] = changed_files(form, self.rewritten(form, *changes, linked=linked)).values()
        return data.decode()


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path)
