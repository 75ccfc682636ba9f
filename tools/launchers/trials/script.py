"""A Python script as a trial. It has no port: it must load the model and run to its end."""

import json
import os
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from load_doctor.tools.domain.command import Command
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.launchers.form import Form
from load_doctor.tools.launchers.python.values import as_words
from load_doctor.tools.trial.process import Process
from load_doctor.tools.trial.symptoms import REQUEST, SKIPPED, Rejected
from load_doctor.tools.trial.trial import Trial
from load_doctor.tools.trial.verifiers.completion import PASSAGE, judge_language
from load_doctor.tools.trial.verifiers.pooling import SENTENCES, judge_embeddings
from load_doctor.tools.trial.verifiers.verdict import Verification, failed, not_checked, passed
from load_doctor.tools.trial.watch import Watch

PROBE = Path(__file__).with_name("script_probe.py")
TEXT = (PASSAGE * 2).rstrip()


class ScriptTrial(Trial):
    def __init__(
        self, form: Form, log: Path, timeout: float, score: bool, learn: bool = False
    ) -> None:
        script, outer = form.launch.script, form.launch.outer
        assert script and outer
        self.engine, self.timeout, self.ready_after = form.engine, timeout, None
        self._folder = tempfile.TemporaryDirectory()
        self._reply = Path(self._folder.name, "reply.json")
        self._loaded_after: float | None = None
        request = {
            "reply": str(self._reply),
            "place": [script.line, script.column],
            "learn": learn,
            "text": TEXT if score else "",
            "sentences": SENTENCES,
        }
        words = [
            *outer.argv[: script.at],
            str(PROBE),
            json.dumps(request),
            *outer.argv[script.at :],
        ]
        command = outer.model_copy(update={"argv": [*form.launch.wrappers, *words]})
        self.watch = Watch(form.engine)
        self.process = Process(command, log, self.watch.read)

    @property
    def seen(self) -> dict[str, Any]:
        with suppress(OSError, ValueError):
            return dict(json.loads(self._reply.read_bytes()))
        return {}

    def wait(self, progress: Callable[[str], None]) -> bool:
        """True if it loaded the model and then ended well."""
        super().wait(progress)
        self.process.stop()
        self.ready_after = self._loaded_after or self.process.seconds
        return self.process.exit_code == 0 and bool(self.seen)

    def _is_ready(self) -> bool:
        if self._loaded_after is None and self.seen:
            self._loaded_after, self.watch.stage = self.process.seconds, "running the script"
        return False

    def verify(self) -> Verification:
        seen, verdicts = self.seen, {"script": passed("the script ran to its end")}
        if self.watch.skipped:
            verdicts["weights"] = failed(SKIPPED, self.watch.skipped[:600])
        if "max_model_len" in seen.get("problem", ""):
            verdicts["likelihood"] = not_checked("the test text does not fit the context")
        elif "problem" in seen:
            verdicts["output"] = failed(REQUEST, f"a test request failed: {seen['problem'][:600]}")
        if "scores" in seen:
            values = seen["scores"]
            scores = [
                (i * len(TEXT) // len(values), v) for i, v in enumerate(values) if v is not None
            ]
            verdicts["likelihood"] = judge_language(scores, PASSAGE)
        if "vectors" in seen:
            verdicts["embeddings"] = judge_embeddings(seen["vectors"])
        return Verification(verdicts)

    def stop(self) -> None:
        self.process.stop()
        self._folder.cleanup()


def learn_call(form: Form, timeout: float) -> Command:
    """Run the script up to its engine call, and give the command that the real arguments equal."""
    trial = ScriptTrial(form, Path(os.devnull), timeout, score=False, learn=True)
    try:
        with suppress(Rejected):
            trial.wait(lambda stage: None)
        seen = trial.seen
    finally:
        trial.stop()
    if not seen:
        raise DoctorError(
            "the script ended before it called the engine; run it by itself to see why"
        )
    first = form.engine.syntax.spellings["model"][0]
    argv = [
        *form.launch.argv[:3],
        *(word for model in seen["arguments"][:1] for word in (first, model)),
    ]
    for name, value in seen["keywords"].items():
        if value is not None and value is not False and value != []:
            argv += [f"--{name.replace('_', '-')}", *([] if value is True else as_words(value))]
    env = {name: seen["env"].get(name) for name in form.launch.env}
    return Command(argv=argv, env=env, cwd=seen["cwd"])
