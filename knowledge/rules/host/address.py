"""An address that the server could not listen on, or a TLS file that it cannot read."""

from collections.abc import Iterator

from load_doctor.knowledge.operators.options import edit_settings
from load_doctor.knowledge.rules import Stage
from load_doctor.knowledge.rules.verdict import advice, finding
from load_doctor.tools.domain.findings import Finding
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
    server = facts.engine.server
    if server.tls_needs_all_flags and not all(map(call.value, server.tls_flags)):
        return
    for flag in server.tls_flags:
        given = call.value(flag)
        if given and not facts.readable(given):
            # The flag is never dropped, since the server would then serve plain HTTP.
            fix = advice("args", f"Give {flag} the file's real path")
            cause = f"{given} does not exist, or this user may not read it"
            yield finding("tls-file-missing", "access", cause, [f"command: {flag} {given}"], [fix])


def _address(facts: Facts) -> Iterator[Finding]:
    call = facts.call
    if (problem := facts.address) is None:
        return
    if file := facts.engine.server.socket_file(call):
        summary = "Remove it, if no server uses it" if problem.in_use else "Choose another place"
        cause = f"The server cannot make the socket {file}: {problem.detail}"
        yield finding("socket-unusable", "arguments", cause, fixes=[advice("other", summary)])
    elif not problem.in_use:
        summary = "Listen on loopback only; write 0.0.0.0 yourself to be reached from outside"
        fix = edit_settings(facts, summary, "tradeoff", host="127.0.0.1")
        cause = f"The server cannot listen on {call.get('host')}: {problem.detail}"
        yield finding(
            "host-unusable", "arguments", cause, [f"command: {call.shown('host')}"], [fix]
        )
    else:
        port, free = call.number("port", facts.engine.server.default_port), problem.free_port
        summary = f"Listen on port {free}; clients must use the new port"
        move = edit_settings(facts, summary, "tradeoff", port=free) if free else None
        fixes, cause = [move, advice("other", f"Free port {port}")], f"Port {port} is taken"
        yield finding("port-in-use", "arguments", cause, [f"machine: {problem.detail}"], fixes)
