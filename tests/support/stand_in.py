"""Plays `vllm serve` for tests of time limits, signals and the graph's turns. It proves no repair.

STAND_IN names its behaviour. It starts a worker that leaves its process group, as Ray's do, and
writes both process ids to the file STAND_IN_PIDS.
"""

import json
import os
import signal
import subprocess
import sys
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

MODE = os.environ.get("STAND_IN", "")


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1" if MODE == "hangs-up" else "HTTP/1.0"

    def handle(self):
        self.handle_one_request()
        if MODE == "hangs-up" and self.headers["Connection"] != "close":
            # It has offered to keep the connection, and closes it when the next request comes.
            self.connection.recv(1)

    def do_GET(self):
        self.reply({"data": [{"id": "model"}]})

    def do_POST(self):
        asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path.endswith("tokenize"):
            back = "thebakeropens" if MODE == "garbles" else "<s>the baker opens his shop"
            return self.reply({"tokens": [1], "prompt": back})
        words = asked.get("prompt", "").split()
        half = len(words) // 2
        costs = {"nonsense": (11, 11), "forgetful": (3, 3)}.get(MODE, (3, 0.1))
        scores = [None] + [-costs[index > half] for index in range(len(words))]
        scores = [None] * len(scores) if MODE == "nan" else scores
        logprobs = {"tokens": [*words, ""], "token_logprobs": scores}
        return self.reply({"choices": [{"text": '{"age": "ten"}', "logprobs": logprobs}]})

    def reply(self, body):
        content = json.dumps(body).encode()
        self.send_response(200)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


def main():
    if MODE == "stubborn":
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
    worker = subprocess.Popen(["sleep", "600"], start_new_session=True)
    with Path(os.environ["STAND_IN_PIDS"]).open("a") as pids:
        print(os.getpid(), worker.pid, file=pids)
    print("started with", *sys.argv[1:])
    while MODE in ("hang", "stubborn"):
        print("Waiting for workers,", time.time())
        time.sleep(0.1)
    for percent in range(0, 100, 10) if MODE == "slow" else ():
        print(f"Loading safetensors checkpoint shards: {percent}%", end="\r")
        time.sleep(0.4)
    if MODE == "skips":
        print("WARNING Some weights were not initialized from checkpoint")
    if MODE.startswith("fail") and not (
        MODE == "fail-until-eager" and "--enforce-eager" in sys.argv
    ):
        raise RuntimeError("the frobnicator jammed during capture")
    if MODE.startswith("dislikes ") and set(MODE.split()[1:]) & {*sys.argv, *os.environ}:
        raise RuntimeError("the frobnicator jammed")
    port = int(sys.argv[sys.argv.index("--port") + 1])
    HTTPServer((sys.argv[sys.argv.index("--host") + 1], port), Handler).serve_forever()


if __name__ == "__main__":
    main()
