"""A loopback stand-in for the Hub's tree listing and file downloads."""

import hashlib
import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

COMMIT = "c0ffee" * 6 + "c0de"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        listing = re.fullmatch(r"/api/models/(.+)/tree/(\w+)", self.path)
        found = listing or re.fullmatch(r"/(.+)/resolve/(\w+)/(.+)", self.path)
        files = self.server.repos.get(found[1]) if found[2] in ("main", COMMIT) else None
        if files is None:
            return self.reply(401, b"")
        if listing:
            return self.reply(200, json.dumps([described(*f) for f in files.items()]).encode())
        data = self.server.served.get(found[3], files[found[3]])
        if span := re.fullmatch(r"bytes=(\d+)-(\d*)", self.headers.get("Range", "")):
            return self.reply(206, data[int(span[1]) : int(span[2] or len(data)) + 1])
        return self.reply(200, data, cut=self.server.flaky)

    def reply(self, status, body, cut=False):
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[: len(body) // 2] if cut else body)

    def log_message(self, *_):
        pass


def described(name, data):
    blob = hashlib.sha1(b"blob %d\0" % len(data) + data).hexdigest()
    large = {"lfs": {"oid": hashlib.sha256(data).hexdigest()}} if "tensors" in name[-8:] else {}
    return {"type": "file", "path": name, "size": len(data), "oid": blob, **large}


class HubServer(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.repos, self.served, self.flaky = {}, {}, False
        self.requests = []
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def publish(self, repo, folder):
        self.repos[repo] = {p.name: p.read_bytes() for p in folder.iterdir() if p.is_file()}
