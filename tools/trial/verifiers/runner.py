"""Runs verifiers side by side, and turns their failed requests into verdicts."""

import re
import time
from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor, wait

import httpx

from load_doctor.tools.trial.symptoms import DEGENERATE, REQUEST
from load_doctor.tools.trial.verifiers.completion import NAN, is_nan_error
from load_doctor.tools.trial.verifiers.plan import Check
from load_doctor.tools.trial.verifiers.session import Session
from load_doctor.tools.trial.verifiers.verdict import NO_REPLY, Verdict, failed, not_checked

_WORKERS = 8
_TOO_LONG = re.compile(r"(?i)maximum (context|model) length|context (size|length)|max_model_len")


class Runner:
    """Gives up once no request has been started for `timeout` seconds.

    The HTTP client's own timeout only covers one read, so a reply that trickles in never meets it.
    """

    def __init__(self, client: httpx.Client, timeout: float) -> None:
        self._timeout, self._requested = timeout, time.monotonic()
        client.event_hooks["request"].append(self._note_request)

    def _note_request(self, _: httpx.Request) -> None:
        self._requested = time.monotonic()

    def run(self, session: Session, checks: Iterable[Check]) -> dict[str, Verdict]:
        listed = list(checks)
        verdicts: dict[str, Verdict] = {}
        together = [check for check in listed if not check.alone]
        pool = ThreadPoolExecutor(_WORKERS)
        try:
            for batch in (together, *([check] for check in listed if check.alone)):
                if any(verdict.status == NO_REPLY for verdict in verdicts.values()):
                    verdicts |= {c.part: not_checked("the engine stopped answering") for c in batch}
                    continue
                self._requested = time.monotonic()
                futures = {check.part: pool.submit(_verdict, check, session) for check in batch}
                verdicts |= {part: self._awaited(part, future) for part, future in futures.items()}
        finally:
            # A thread that still waits for a reply ends when the engine is stopped.
            pool.shutdown(wait=False, cancel_futures=True)
        return {check.part: verdicts[check.part] for check in listed}

    def _awaited(self, part: str, future: Future[Verdict]) -> Verdict:
        while not wait([future], 0.2).done:
            if time.monotonic() - self._requested > self._timeout:
                detail = f"the request for {part} was not answered in {self._timeout:g} s"
                return failed(REQUEST, detail, NO_REPLY)
        return future.result()


def _verdict(check: Check, session: Session) -> Verdict:
    subject = f"the request for {check.part}"
    try:
        return check.verifier(session)
    except httpx.HTTPStatusError as error:
        reply, status = error.response, error.response.status_code
        if is_nan_error(error):
            return failed(DEGENERATE, NAN.evidence)
        if status == 400 and _TOO_LONG.search(reply.text):
            return not_checked("the test request does not fit the context")
        detail = f"{subject} got HTTP {status} from {reply.url.path}: {reply.text[:600]}"
        return failed(check.refused, detail, status)
    except httpx.HTTPError as error:
        return failed(REQUEST, f"{subject} was not answered: {error!r}", NO_REPLY)
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        return failed(check.refused, f"the reply to {subject} cannot be read: {error!r}")
