"""The investigator with a real small model: SmolLM2-1.7B-Instruct (Q8_0) on llama.cpp.

Each case is a faulty llama-server launch. The rules and cases are off, so the model works alone.

    python benchmarks/local_model.py [--calls tools|json] [CASE...]
"""

import argparse
import os
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx

from load_doctor.agent import api
from load_doctor.agent.frontend import Frontend, Proposal
from load_doctor.agent.investigator.settings import ModelSettings
from load_doctor.agent.state import Options
from load_doctor.evals.models import smollm
from load_doctor.render import terminal
from load_doctor.tools.command import Command
from load_doctor.tools.machine import spare_port

SERVER = str(Path(__file__).parents[1] / ".engines/llama.cpp/bin/llama-server")
MODEL = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
CONTEXT = 4096
CASES = {
    "foreign-flag": "--max-model-len 256",
    "buffer-type": "-c 256 --override-tensor blk=CUDA0",
    "cache-type": "-c 256 --flash-attn off --cache-type-v q8_0",
}


class Onlooker(Frontend):
    def notice(self, text: str) -> None:
        print(text, flush=True)

    def approve(self, proposal: Proposal) -> bool:
        terminal.show(terminal.console(), terminal.proposal_parts(proposal))
        return not proposal.needs


@contextmanager
def served() -> Iterator[str]:
    port = spare_port()
    flags = f"--port {port} -c {CONTEXT} -np 1 --temp 0 --threads 1".split()
    command = [SERVER, "-m", str(smollm.as_gguf("Q8_0", MODEL)), *flags]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            while server.poll() is None:
                with suppress(httpx.TransportError):
                    if httpx.get(f"http://127.0.0.1:{port}/health").is_success:
                        break
                time.sleep(1)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.kill()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=", ".join(CASES))
    parser.add_argument("--calls", choices=["tools", "json"], default="json")
    asked = parser.parse_args()
    with served() as url, tempfile.TemporaryDirectory() as home:
        os.environ |= {"DOCTOR_HOME": home, "DOCTOR_WITHOUT": "rules,recall"}
        model = ModelSettings(
            name=MODEL, base_url=url, context=CONTEXT, max_steps=4, timeout=900, calls=asked.calls
        )
        for name in asked.cases or CASES:
            print(f"== {name}", flush=True)
            argv = [SERVER, "-m", str(smollm.as_gguf()), "--threads", "1", *CASES[name].split()]
            result = api.fix(Command(argv=argv), Options(model=model, max_attempts=2), Onlooker())
            terminal.show(terminal.console(), terminal.result_parts(result))


if __name__ == "__main__":
    main()
