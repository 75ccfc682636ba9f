import os

import pytest

from load_doctor.agent import api, driver
from load_doctor.agent.runs.record import STATE, find_run


class Interrupting(api.Frontend):
    def approve(self, proposal):
        raise KeyboardInterrupt


@pytest.mark.parametrize("share", [0, 0.01, 0.5])
def test_a_run_with_a_cut_state_file_says_that_it_cannot_resume(stand_in, model, share):
    model.edit_config(vocab_size=7)
    with pytest.raises(KeyboardInterrupt):
        api.fix(stand_in("sound"), api.Options(), Interrupting())
    run = find_run(None)
    os.truncate(run.folder / STATE, int((run.folder / STATE).stat().st_size * share))
    with pytest.raises(api.DoctorError, match="start it anew"):
        driver.resume(run.name, None, api.Frontend())
