from pathlib import Path

import psutil
import pytest

from load_doctor.tools.domain.command import Command
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.launchers.trials.learn import learn


def test_the_command_is_learnt_from_a_detached_process_which_is_then_ended(folder):
    # Stands in for the engine: only its name and its arguments are looked at.
    engine = folder.write("bin/vllm", "#!/usr/bin/env python3\nimport time\ntime.sleep(600)\n")
    engine.chmod(0o755)
    script = "cd bin; A=$(echo 1) setsid ./vllm serve $(echo m) & echo $! > ../pid; sleep 600"
    learnt = learn(Command(argv=["sh", "-c", script], cwd=str(folder.path)), 60)
    assert (learnt.argv, learnt.env["A"]) == (["./vllm", "serve", "m"], "1")
    assert Path(learnt.cwd) == engine.parent
    pid = int((folder.path / "pid").read_text())
    assert not psutil.pid_exists(pid) or psutil.Process(pid).status() == psutil.STATUS_ZOMBIE


def test_a_wrapper_that_starts_no_engine_says_why():
    with pytest.raises(DoctorError, match=r"starts no engine.*it said: no licence"):
        learn(Command(argv=["sh", "-c", "echo no licence; exit 3"]), 60)
