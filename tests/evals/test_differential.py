"""`doctor check` against the real engines, on generated pairs of checkpoint and flags."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from load_doctor.evals.suite import LOOPBACK_ONLY, can_isolate

SEED = os.environ.get("DIFFERENTIAL_SEED", "2")


@pytest.mark.slow
@pytest.mark.engine
@pytest.mark.parametrize("engine", ["llama.cpp", "vllm", "sglang"])
def test_check_predicts_failures_and_fails_no_healthy_launch(engine):
    command = [sys.executable, Path(__file__).with_name("pairs.py"), engine, SEED]
    isolated = [*LOOPBACK_ONLY, *command] if can_isolate() else command
    printed = subprocess.run(isolated, stdout=subprocess.PIPE, text=True, check=True).stdout
    pairs = [json.loads(line) for line in printed.splitlines()]
    healthy = [pair for pair in pairs if not pair["failure"]]
    failing = [pair for pair in pairs if pair["failure"]]
    alarms = [pair for pair in healthy if pair["predicted"] == "will-fail"]
    missed = [pair for pair in failing if pair["predicted"] != "will-fail"]
    print(
        printed, f"{len(alarms)} alarms in {len(healthy)}, {len(missed)} missed in {len(failing)}"
    )
    assert len(healthy) >= len(pairs) / 2
    assert alarms == []
    assert len(missed) <= len(failing) / 10
