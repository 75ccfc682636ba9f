"""The webhook, health and metrics routes."""

import logging
from collections.abc import Iterator

from githubkit.webhooks import verify
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, Metric, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily
from prometheus_client.registry import Collector
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from load_doctor.github.event import MAX_BYTES, parse_event
from load_doctor.github.visits import RESULTS, Visits
from load_doctor.tools.domain.errors import DoctorError

_STATUS = {"queued": 202, "ignored": 200, "malformed": 400, "bad-signature": 401, "too-large": 413}

log = logging.getLogger(__name__)


class _Metrics(Collector):
    def __init__(self, visits: Visits) -> None:
        self._visits = visits

    def collect(self) -> Iterator[Metric]:
        for name, results in (("deliveries", _STATUS), ("visits", RESULTS)):
            family = CounterMetricFamily(f"doctor_bot_{name}", f"All {name}.", labels=["result"])
            for result in results:
                family.add_metric([result], self._visits.count(result, 0))
            yield family
        yield GaugeMetricFamily("doctor_bot_queue", "Visits not yet done.", self._visits.waiting())


def build_app(visits: Visits, secret: str) -> Starlette:
    registry = CollectorRegistry()
    registry.register(_Metrics(visits))

    async def webhook(request: Request) -> Response:
        body = bytearray()
        async for chunk in request.stream():
            body += chunk
            if len(body) > MAX_BYTES:
                break
        return await run_in_threadpool(receive, request, bytes(body))

    def receive(request: Request, body: bytes) -> Response:
        if len(body) > MAX_BYTES:
            result = "too-large"
        elif not _is_signed(body, secret, request.headers.get("X-Hub-Signature-256", "")):
            result = "bad-signature"
        elif request.headers.get("X-GitHub-Event") not in ("issues", "issue_comment"):
            result = "ignored"
        else:
            result = _enqueue(visits, body)
        visits.count(result)
        return PlainTextResponse(result, _STATUS[result])

    def health(_: Request) -> Response:
        try:
            visits.waiting()
        except Exception:  # SQLite and Redis errors have no more specific base class in common.
            return PlainTextResponse("the queue cannot be reached", 503)
        alive = visits.workers_alive()
        return PlainTextResponse("ok" if alive else "a worker has died", 200 if alive else 503)

    def metrics(_: Request) -> Response:
        return Response(generate_latest(registry), media_type=CONTENT_TYPE_LATEST)

    routes = [Route(path, webhook, methods=["POST"]) for path in ("/webhook", "/")]
    return Starlette(routes=[*routes, Route("/health", health), Route("/metrics", metrics)])


def _is_signed(body: bytes, secret: str, signature: str) -> bool:
    # githubkit would also accept SHA-1 signatures, and raises on non-ASCII text.
    well_formed = signature.startswith("sha256=") and signature.isascii()
    return well_formed and verify(secret, body, signature)


def _enqueue(visits: Visits, body: bytes) -> str:
    try:
        event = parse_event(body)
    except DoctorError as error:
        log.warning("%s; the webhook's content type must be application/json", error)
        return "malformed"
    if not (thread := event.thread()):
        return "ignored"
    if not (event.repository.full_name and thread.issue.number):
        return "malformed"
    installation = event.installation.id if event.installation else None
    visits.add(event.repository.full_name, thread.issue.number, installation, event.caller)
    return "queued"
