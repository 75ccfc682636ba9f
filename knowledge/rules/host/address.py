"""An address that the server could not listen on, or not with TLS."""

import os
from collections.abc import Iterator

from load_doctor.knowledge.rules import Stage
from load_doctor.tools.domain.findings import Finding, Fix
from load_doctor.tools.facts import Facts

STAGE = Stage.HOST
CODES = {
    "port-in-use": "Another process holds the port, or it is reserved for root.",
    "host-unusable": "The host is no address of this machine.",
    "socket-unusable": "The Unix socket exists already, or its folder cannot be written to.",
    "tls-file-missing": "The server's certificate or key cannot be read.",
}


def check(facts: Facts) -> Iterator[Finding]:
    yield from _certificates(facts)
    yield from _address(facts)


def _certificates(facts: Facts) -> Iterator[Finding]:
    call = facts.call
    if not facts.machine.here or (facts.form and facts.form.contained):
        return
    # llama.cpp ignores half a pair, and serves plain HTTP.
    if facts.engine.gguf_only and not all(map(call.value, facts.engine.tls_flags)):
        return
    for flag in facts.engine.tls_flags:
        given = call.value(flag)
        if given and not os.access(call.command.path(given), os.R_OK):
            # Without the flag the server would speak in the clear, so it is never dropped.
            fix = Fix(kind="args", safety="manual", summary=f"Give {flag} the file's real path")
            yield Finding(
                code="tls-file-missing",
                family="access",
                confidence="proven",
                cause=f"{given} does not exist, or this user may not read it",
                evidence=[f"command: {flag} {given}"],
                fixes=[fix],
            )


def _address(facts: Facts) -> Iterator[Finding]:
    call = facts.call
    if (problem := facts.address) is None:
        return
    if file := facts.engine.socket_file(call):
        summary = "Remove it, if no server uses it" if problem.in_use else "Choose another place"
        yield Finding(
            code="socket-unusable",
            family="arguments",
            confidence="proven",
            cause=f"The server cannot make the socket {file}: {problem.detail}",
            fixes=[Fix(kind="other", safety="manual", summary=summary)],
        )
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
