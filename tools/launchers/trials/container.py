"""A trial launch of a container: the user's options, with a private name and port."""

import re
import shlex
import subprocess
import uuid
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import psutil

from load_doctor.tools.domain.command import Command
from load_doctor.tools.engines.invocation import Invocation
from load_doctor.tools.launchers.containers.docker_run import takes_value
from load_doctor.tools.launchers.form import Form
from load_doctor.tools.launchers.launch import Site
from load_doctor.tools.launchers.syntax.options import split_options
from load_doctor.tools.launchers.syntax.words import implied
from load_doctor.tools.trial.process import Process
from load_doctor.tools.trial.trial import Trial

INSPECT_SECONDS = 20
_LEFT_OUT = re.compile(
    r"-[ditP]+|-p|--(rm|rmi|detach|interactive|tty|name|restart|replace|publish|publish-all|cidfile"
    r"|stop-timeout|log-driver|log-opt|label|network-alias|ip)|-l"
)
# A container belongs to its runtime's daemon, so ending the client would not end it.
_SUPERVISED = 'trap "exit 143" TERM INT HUP; trap {remove} EXIT; "$@" & wait $!'


def kept_options(site: Site) -> list[str]:
    """The user's options, without those that name, detach or publish the container."""
    return [
        f"{option.name}={option.text}" if option.value else option.name
        for option in split_options(implied(*site.options), takes_value)[0]
        if not _LEFT_OUT.fullmatch(option.name)
    ]


class Container(Process):
    def __init__(self, form: Form, port: int, log: Path, on_line: Callable[[str], None]) -> None:
        site, outer = form.site, form.launch.outer
        assert site and outer
        self._runtime, self._outer = site.runtime, outer
        self._name, self._pid = f"load-doctor-{uuid.uuid4().hex[:12]}", 0
        options = [*kept_options(site), f"--name={self._name}", "--stop-timeout=0"]
        options += [] if site.ports is None else [f"--publish=127.0.0.1:{port}:{port}"]
        remove = shlex.join([*site.runtime, "rm", "--force", "--volumes", self._name])
        script = _SUPERVISED.format(remove=shlex.quote(f"{remove} >/dev/null 2>&1"))
        run = [*site.runtime, "run", *options, site.image, *site.arguments]
        argv = ["sh", "-c", script, "sh", *run]
        super().__init__(Command(argv=argv, env=outer.env, cwd=outer.cwd), log, on_line)

    def _inspect(self) -> int:
        """The pid of its first process, or 0 unless it is running."""
        asked = [*self._runtime, "container", "inspect", "--format={{.State.Pid}}", self._name]
        with suppress(ValueError, subprocess.TimeoutExpired):
            environ = self._outer.environ()
            reply = subprocess.run(asked, capture_output=True, env=environ, timeout=INSPECT_SECONDS)
            return int(reply.stdout)
        return 0

    def family(self) -> list[psutil.Process]:
        self._pid = self._pid or self._inspect()
        with suppress(psutil.Error):
            first = psutil.Process(self._pid)
            return [first, *first.children(recursive=True)]
        return super().family()

    def listens_on(self, port: int) -> bool:
        """It would not be running if it had failed to get the port."""
        return self._inspect() != 0


class ContainerTrial(Trial):
    def __init__(
        self, call: Invocation, log: Path, timeout: float, written: Callable[[Invocation], Form]
    ) -> None:
        """`written` gives the user's launch with that command in it."""
        self._written = written
        super().__init__(call, log, timeout)

    def _start(self, private: Invocation, log: Path) -> Process:
        form = self._written(private)
        if form.site and form.site.ports is not None:
            # 0.0.0.0 inside the container is safe: the port is published on loopback only.
            form = self._written(private.edited([private.setting(host="0.0.0.0")]))
        return Container(form, self.port, log, self.watch.read)
