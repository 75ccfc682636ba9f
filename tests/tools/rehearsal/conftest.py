from contextlib import closing

import pytest

from load_doctor.tools.rehearsal import cache
from load_doctor.tools.rehearsal.rehearser import Rehearser


@pytest.fixture(autouse=True)
def rehearsals_on(doctor_home, monkeypatch):
    monkeypatch.delenv("DOCTOR_WITHOUT")
    monkeypatch.setattr(cache, "_folder", lambda launch: doctor_home / "rehearsals")


@pytest.fixture(scope="module")
def rehearser():
    """One worker for a module, because importing an engine takes seconds."""
    with closing(Rehearser(live=True)) as shared:
        yield shared
