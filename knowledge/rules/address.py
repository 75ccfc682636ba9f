"""An address that the server could not listen on."""

from collections.abc import Iterator

from load_doctor.knowledge.rules import Stage
from load_doctor.tools.facts import Facts
from load_doctor.tools.findings import Finding, Fix

STAGE = Stage.HOST
CODES = {
    "port-in-use": "Another process holds the port, or it is reserved for root.",
    "host-unusable": "The host is no address of this machine.",
}


def check(facts: Facts) -> Iterator[Finding]:
    call = facts.call
    if call.named("--uds", "--headless") or (problem := facts.address) is None:
        return
    port = call.number("port", facts.engine.default_port)
    if not problem.in_use:
        summary = "Listen on loopback only; write 0.0.0.0 yourself to be reached from outside"
        changes = [call.setting(host="127.0.0.1")]
        yield Finding(
            code="host-unusable",
            family="arguments",
            confidence="proven",
            cause=f"The server cannot listen on {call.get('host')}: {problem.detail}",
            evidence=[f"command: {call.shown('host')}"],
            fixes=[Fix(kind="args", safety="tradeoff", summary=summary, changes=list(changes))],
        )
        return
    fixes = [Fix(kind="other", safety="manual", summary=f"Free port {port}")]
    if free := problem.free_port:
        move = Fix(
            kind="args",
            safety="tradeoff",
            summary=f"Listen on port {free}; clients must use the new port",
            changes=[call.setting(port=free)],
            gives_up="port",
        )
        fixes.insert(0, move)
    yield Finding(
        code="port-in-use",
        family="arguments",
        confidence="proven",
        cause=f"Port {port} is taken",
        evidence=[f"machine: {problem.detail}"],
        fixes=fixes,
    )
