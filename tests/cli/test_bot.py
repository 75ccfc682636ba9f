import sys

import pytest

from load_doctor.cli.commands.bot import serve
from load_doctor.tools.domain.errors import DoctorError


def test_the_server_says_how_to_install_its_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    with pytest.raises(DoctorError, match=r"uvicorn is missing.*pipx install --force '\.\[bot\]'"):
        serve()
