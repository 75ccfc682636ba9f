"""Launches a real engine and gives the verifiers' verdicts, without diagnosis or repair."""

import pickle
import shlex
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

from load_doctor.evals.engines import RECIPES
from load_doctor.evals.models import smollm
from load_doctor.evals.models.editable import Copy
from load_doctor.evals.models.extras import add_tool_template
from load_doctor.evals.suite import LOOPBACK_ONLY
from load_doctor.tools.domain.command import Command
from load_doctor.tools.inspector import Inspector
from load_doctor.tools.trial.trial import Trial
from load_doctor.tools.trial.verify import verify

ROOT = Path(__file__).parents[2]
ONE_THREAD = {"OMP_NUM_THREADS": "1", "VLLM_CPU_OMP_THREADS_BIND": "nobind"}


def tool_model(folder):
    model = Copy.of(smollm.snapshot(), folder / "model")
    add_tool_template(model)
    return model


def verdicts(engine, folder, flags="", *, untrained=False, env=(), other_task=None, **promises):
    """Serves `folder/model`. `promises` are added to the service that the command makes."""
    recipe = RECIPES[engine]
    program, *words = shlex.split(f"{recipe.serve} {recipe.cpu} {flags}")
    argv = [str(ROOT / ".engines" / engine / "bin" / program), *words]
    command = Command(argv=argv, env={**recipe.env, **ONE_THREAD, **dict(env)}, cwd=str(folder))
    if not recipe.listens_everywhere:
        return _verdicts(command, untrained, promises, other_task)
    again = [*LOOPBACK_ONLY, sys.executable, "-m", __name__]
    asked = pickle.dumps((command, untrained, promises, other_task))
    done = subprocess.run(again, input=asked, cwd=ROOT, stdout=subprocess.PIPE, check=True)
    return pickle.loads(done.stdout)


def _verdicts(command, untrained, promises, other_task):
    facts, folder = Inspector(command).facts(), Path(command.cwd)
    trial = Trial(facts.call, folder / "engine.log", 600)
    try:
        assert trial.wait(lambda stage: None), (folder / "engine.log").read_text()[-3000:]
        found = verify(trial, replace(facts.service, **promises), None, untrained, folder).verdicts
        if other_task:
            found |= verify(trial, replace(facts.service, task=other_task)).verdicts
        took = trial.process.seconds - trial.ready_after
        print(f"ready in {trial.ready_after:.1f} s, verified in {took:.1f} s", file=sys.stderr)
        print(*found.items(), sep="\n", file=sys.stderr)
        return found
    finally:
        trial.stop()


def outcomes(found):
    """By part: the symptom of a failure, or else the outcome."""
    return {part: v.symptom if v.outcome == "failed" else v.outcome for part, v in found.items()}


if __name__ == "__main__":
    pickle.dump(_verdicts(*pickle.load(sys.stdin.buffer)), sys.stdout.buffer)
