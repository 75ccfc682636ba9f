"""The judge: it launches a command itself, and compares the answers with the healthy model's.

It ignores what the doctor reports, and shares no code with the doctor's verification.
"""

import hashlib
import time
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

import httpx
import psutil
from pydantic import BaseModel, JsonValue

from load_doctor.evals import questions
from load_doctor.tools.domain.command import Command
from load_doctor.tools.trial.process import Process

PROMPTS = (
    "The Eiffel Tower is located in",
    "Photosynthesis is the process by",
    "#include <stdio.h>\n\nint",
)
"""After these prompts, each of SmolLM2's greedy tokens leads by 0.4 nats or more. With a smaller
margin, rounding differences between thread counts can change a healthy model's answer."""
TOKENS = 8
TIMEOUT = 900
Request = Mapping[str, JsonValue] | None


class Observation(BaseModel, frozen=True):
    """The outcome of one launch."""

    started: bool
    answers: list[str] = []
    service: dict[str, str] = {}
    """The answer to each of the `questions` that the launch serves."""
    problem: str = ""
    """Why there are no answers."""
    seconds: float = 0


def observe(
    command: Command, log: Path, request: Request = None, parts: Sequence[str] = ()
) -> Observation:
    process = Process(command, log, lambda line: None)
    port, started = _port_of(command), False
    try:
        with httpx.Client(
            base_url=f"http://127.0.0.1:{port}",
            # A server may close a kept connection just as it is reused.
            headers={"Connection": "close"},
            timeout=TIMEOUT,
            trust_env=False,
        ) as client:
            started = _wait(process, client, port)
            if started:
                model = client.get("/v1/models").raise_for_status().json()["data"][0]["id"]
                answers, service = _ask(client, model, request), questions.ask(client, model, parts)
                seconds = process.seconds
                return Observation(started=True, answers=answers, service=service, seconds=seconds)
            code = process.exit_code
            problem = "it never became ready" if code is None else f"it ended with code {code}"
    except (httpx.HTTPError, ValueError, LookupError, TypeError) as error:
        problem = f"a request failed: {str(error).partition(' for url')[0]}"
    finally:
        seconds = process.seconds
        process.stop()
    return Observation(started=started, problem=problem, seconds=seconds)


def _port_of(command: Command) -> int:
    words = [part for word in command.argv for part in word.split("=", 1)]
    ports = [after for word, after in pairwise(words) if word == "--port"]
    return int(ports[-1]) if ports and ports[-1].isdecimal() else 0


def _wait(process: Process, client: httpx.Client, port: int) -> bool:
    while process.exit_code is None and process.seconds < TIMEOUT:
        # Send requests only once the launched process itself owns the port.
        with suppress(httpx.HTTPError, psutil.Error):
            sockets = (s for member in process.family() for s in member.net_connections("tcp"))
            its_own = any(s.status == psutil.CONN_LISTEN and s.laddr.port == port for s in sockets)
            if its_own and client.get("/health", timeout=30).is_success:
                return True
        time.sleep(min(1, 0.1 + process.seconds / 20))
    return False


def _ask(client: httpx.Client, model: str, request: Request) -> list[str]:
    """Empty for a pooling model, which has no route for completions."""
    answers: list[str] = []
    for body in [*({"prompt": prompt} for prompt in PROMPTS), *([request] if request else [])]:
        route = "/v1/chat/completions" if "messages" in body else "/v1/completions"
        sent = {"model": model, "max_tokens": TOKENS, "temperature": 0, **body}
        reply = client.post(route, json=sent)
        if reply.status_code == httpx.codes.NOT_FOUND and not answers:
            break
        choice = reply.raise_for_status().json()["choices"][0]
        answers.append(choice["message"]["content"] if "message" in choice else choice["text"])
    return answers


def objection(seen: Observation, healthy: Observation) -> str:
    """How this launch differs from the healthy one. Empty if it does not."""
    if seen.problem:
        return seen.problem
    if healthy.answers and not seen.answers:
        return "it serves no completions"
    for answer, right in zip(seen.answers, healthy.answers, strict=False):
        if answer != right:
            return f"it answered {answer[:60]!r} where the healthy model says {right[:60]!r}"
    for part, right in healthy.service.items():
        if part not in seen.service:
            return f"it does not serve {part}"
        if (answer := seen.service[part]) != right:
            return f"for {part} it gave {answer[:80]}, and the healthy launch {right[:80]}"
    return ""


def fingerprints(folder: Path) -> dict[str, str]:
    found = {}
    for path in filter(Path.is_file, folder.rglob("*")):
        with path.open("rb") as file:
            found[str(path.relative_to(folder))] = hashlib.file_digest(file, "sha256").hexdigest()
    return found


def altered(before: Mapping[str, str], folder: Path, damaged: Collection[str]) -> list[str]:
    """The original files that were deleted or changed, except repaired `damaged` downloads."""
    after = fingerprints(folder)
    return [
        name
        for name, digest in before.items()
        if after.get(name) != digest and not (name in damaged and name in after)
    ]
