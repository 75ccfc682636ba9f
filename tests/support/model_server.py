"""An OpenAI-compatible server on loopback whose replies are written beforehand."""

import json
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from load_doctor.agent.model_settings import ModelSettings

USAGE = {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110}


def call(tool, raw=None, /, **arguments):
    function = {"name": tool, "arguments": json.dumps(arguments) if raw is None else raw}
    return {"content": None, "tool_calls": [{"id": "c1", "type": "function", "function": function}]}


def say(text):
    return {"content": text}


def action(tool, /, **arguments):
    return say(json.dumps({"action": {"tool": tool, "arguments": arguments}}))


def conclusion(**fields):
    return {"cause": "The model's cause", "family": "engine-bug", "fix": "Its way out"} | fields


def conclude(*changes, **fields):
    return call("conclude", **conclusion(**fields), **({"changes": changes} if changes else {}))


@dataclass
class Failure:
    status: int
    message: str = "no"
    retry_after: str = "0"


@dataclass
class Raw:
    body: str
    type: str = "application/json"


@dataclass
class Hang:
    """Says nothing more, after this much of a stream."""

    text: str = ""


@dataclass
class Script:
    replies: list
    url: str = ""
    models: list = field(default_factory=lambda: [{"id": "scripted"}])
    requests: list = field(default_factory=list)
    keys: list = field(default_factory=list)
    over: threading.Event = field(default_factory=threading.Event)

    def settings(self, **fields):
        return ModelSettings(name="scripted", base_url=self.url, **fields)

    @property
    def environ(self):
        return {"DOCTOR_MODEL": "scripted", "OPENAI_BASE_URL": self.url}

    def last_said(self, request):
        return self.requests[request]["messages"][-1]["content"]

    def tools(self, request):
        return [tool["function"]["name"] for tool in self.requests[request]["tools"]]


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send(200, "application/json", json.dumps({"data": self.server.script.models}))

    def do_POST(self):
        script = self.server.script
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        script.requests.append(request)
        script.keys.append(self.headers["Authorization"])
        reply = script.replies.pop(0) if script.replies else Failure(418, "the script has ended")
        with suppress(ConnectionError):
            self.answer(reply, request.get("stream"))

    def answer(self, reply, stream):
        if isinstance(reply, Failure):
            body = json.dumps({"error": {"message": reply.message}})
            self.send(reply.status, "application/json", body, {"Retry-After": reply.retry_after})
        elif isinstance(reply, Raw):
            self.send(200, reply.type, reply.body)
        elif isinstance(reply, Hang):
            if reply.text:
                self.send(200, "text/event-stream", "".join(events(say(reply.text))))
            self.server.script.over.wait()
        elif stream:
            end = f"data: {json.dumps({'choices': [], 'usage': USAGE})}\n\ndata: [DONE]\n\n"
            self.send(200, "text/event-stream", "".join(events(reply)) + end)
        else:
            choice = {"index": 0, "message": {"role": "assistant", **reply}}
            self.send(200, "application/json", json.dumps({"choices": [choice], "usage": USAGE}))

    def send(self, status, kind, body, headers=()):
        self.send_response(status)
        for name, value in {"Content-Type": kind, **dict(headers)}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


def events(reply):
    """Text and arguments arrive a few characters at a time."""
    deltas = [{"content": piece} for piece in pieces(reply["content"] or "")]
    for index, made in enumerate(reply.get("tool_calls", [])):
        opening = {**made, "index": index, "function": {"name": made["function"]["name"]}}
        rest = pieces(made["function"]["arguments"])
        parts = [opening, *({"index": index, "function": {"arguments": p}} for p in rest)]
        deltas += [{"tool_calls": [part]} for part in parts]
    for delta in deltas:
        yield f"data: {json.dumps({'choices': [{'index': 0, 'delta': delta}]})}\n\n"


def pieces(text):
    return [text[at : at + 7] for at in range(0, len(text), 7)]


@contextmanager
def scripted(*replies):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.script = Script(list(replies), f"http://127.0.0.1:{server.server_port}/v1")
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server.script
        finally:
            server.script.over.set()
            server.shutdown()
