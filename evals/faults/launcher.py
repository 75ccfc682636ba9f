"""Stands in for vLLM's server in a `component` case, and runs in the engine's interpreter.

`loading.load(options)` makes the real call. It returns a function from a request to the call's
result, which is served as the text of a completion.
"""

import argparse
import importlib
import json
import traceback
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, HTTPServer
from typing import Any


def serve(options: argparse.Namespace, answer: Callable[[dict[str, Any]], str]) -> None:
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            self.reply(200, {"data": [{"id": options.served_model_name or options.model}]})

        def do_POST(self) -> None:
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            try:
                self.reply(200, {"choices": [{"text": answer(request)}]})
            except Exception:
                traceback.print_exc()
                self.reply(500, {"error": "Internal Server Error"})

        def reply(self, status: int, body: object) -> None:
            self.send_response(status)
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

    HTTPServer((options.host, options.port), Handler).serve_forever()


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--host", type=str)
    parser.add_argument("--port", type=int)
    parser.add_argument("--model", type=str)
    parser.add_argument("--served-model-name", type=str)
    parser.add_argument("--tensor-parallel-size", "-tp", type=int, default=1)
    parser.add_argument("--pipeline-parallel-size", "-pp", type=int, default=1)
    options, _ = parser.parse_known_args()
    serve(options, importlib.import_module("vllm.entrypoints.openai.loading").load(options))


if __name__ == "__main__":
    main()
