"""A launch on loopback and a spare port, so that no traffic reaches unverified weights."""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path

import httpx

from load_doctor.tools.domain.change import EditArgs, SetEnv
from load_doctor.tools.engines.invocation import Invocation
from load_doctor.tools.host.machine import spare_port
from load_doctor.tools.trial.process import Process
from load_doctor.tools.trial.replies import limit_size
from load_doctor.tools.trial.symptoms import STALLED, Rejected
from load_doctor.tools.trial.watch import Watch

POLL_SECONDS = 0.15


class Trial:
    def __init__(self, call: Invocation, log: Path, timeout: float) -> None:
        self.engine, self.port, self.timeout = call.engine, spare_port(), timeout
        flags, declared = call.engine.server.trial_flags(call), call.abilities.spellings
        variables = filter(None, (declared[flag].variable for flag in flags if flag in declared))
        unset = [SetEnv(name=name, value=None) for name in variables]
        private = call.edited([EditArgs(remove=list(flags)), *unset])
        private = private.edited([private.setting(host="127.0.0.1", port=self.port)])
        key = call.get("api_key") or call.command.environ().get(call.engine.server.key_variable)
        # The engine decides whether these flags enable TLS, so try both schemes.
        secure = any(map(private.value, call.engine.server.tls_flags))
        self._schemes = ("https", "http") if secure else ("http",)
        # llama.cpp may close a connection just as it is reused, which would read as its crash.
        headers = {"Connection": "close"} | ({"Authorization": f"Bearer {key}"} if key else {})
        self.client = httpx.Client(
            base_url=f"http://127.0.0.1:{self.port}",
            headers=headers,
            timeout=timeout,
            trust_env=False,
            event_hooks={"response": [limit_size]},
            # The certificate is for the user's host name. We check who owns the port instead.
            verify=False,
        )
        self.watch = Watch(call.engine)
        self.process = self._start(private, log)
        self.ready_after: float | None = None

    def _start(self, private: Invocation, log: Path) -> Process:
        return Process(private.command, log, self.watch.read)

    def wait(self, progress: Callable[[str], None]) -> bool:
        """True once the engine is ready, and False if it exited first."""
        # The probe has its own thread, since a reply that trickles in never times out.
        pool, measured = ThreadPoolExecutor(1), 0.0
        probe = pool.submit(self._is_ready)
        try:
            while self.process.exit_code is None:
                progress(self.watch.stage)
                if wait([probe], POLL_SECONDS).done:
                    if probe.result():
                        self.ready_after = self.process.seconds
                        return True
                    time.sleep(POLL_SECONDS)
                    probe = pool.submit(self._is_ready)
                if self.process.seconds - measured > min(2, self.timeout / 4):
                    measured = self.process.seconds
                    self.watch.measure(self.process.family())
                if overdue := self.watch.overdue(self.timeout):
                    raise Rejected(STALLED, overdue)
        finally:
            pool.shutdown(wait=False)
        return False

    def _is_ready(self) -> bool:
        for scheme in self._schemes:
            self.client.base_url = self.client.base_url.copy_with(scheme=scheme)
            with suppress(httpx.HTTPError):
                reply = self.client.get(
                    self.engine.server.ready_route, timeout=min(10, self.timeout)
                )
                return reply.is_success and self.process.listens_on(self.port)
        return False

    def stop(self) -> None:
        self.client.close()
        self.process.stop()
