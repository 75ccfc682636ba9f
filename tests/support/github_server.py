"""A loopback server that plays GitHub, and notes each breach of its OpenAPI description."""

import base64
import itertools
import json
import re
import threading
import time
from contextlib import suppress
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

import jwt
import pytest

from tests.support import github_objects as full
from tests.support.github_schema import check_reply, check_request

PREFIX = "/api/v3"
TOKEN = "actions-token"
USER_TOKEN = "personal-token"
APP_ID = "4242"
REPO = r"/repos/([^/]+/[^/]+)"


def stamp(seconds=None):
    moment = datetime.fromtimestamp(time.time() if seconds is None else seconds, UTC)
    return moment.strftime("%Y-%m-%dT%H:%M:%SZ")


def user(login):
    return {"login": login, "type": "Bot" if login.endswith("[bot]") else "User"}


class Refusal(Exception):
    def __init__(self, status, message, headers=None):
        self.reply = (status, {"message": message}, headers or {})


class GitHub(ThreadingHTTPServer):
    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.web = f"http://127.0.0.1:{self.server_port}"
        self.api = self.web + PREFIX
        self.lock = threading.RLock()
        self.issues, self.comments, self.events, self.settings = {}, {}, {}, {}
        self.roles = {}
        """By login. Anyone else may read, as in a public repository."""
        self.files = {}
        """Web paths, each with its bytes or the address that it redirects to."""
        self.requests, self.breaches = [], []
        self.tokens = {TOKEN: ("github-actions[bot]", 2e9), USER_TOKEN: ("maintainer", 2e9)}
        self.app_key, self.token_seconds, self.tokens_issued = None, 3600, 0
        self.limit, self.window, self.refused = 5000, 3600, 0
        self._used, self._reset = 0, 0
        self._ids = itertools.count(1)
        self.before = self.after = lambda method, path: None
        """Called around each request. They may raise a Refusal, or block."""

    def handle_error(self, request, address):
        """A client that was killed leaves a broken connection."""

    def add_issue(self, repo, title, body, login="reporter", **fields):
        number = 1 + sum(name == repo for name, _ in self.issues)
        self.comments[repo, number], self.events[repo, number] = [], []
        issue = {"number": number, "title": title, "body": body, "user": user(login)}
        issue |= {"state": "open", "state_reason": None, "locked": False, "labels": []}
        issue |= {"html_url": f"{self.web}/{repo}/issues/{number}", "author_association": "NONE"}
        issue |= {"created_at": stamp(), "updated_at": stamp(), **fields}
        return self.issues.setdefault((repo, number), issue)

    def add_comment(self, repo, number, body, login, association="NONE", **fields):
        id = next(self._ids)
        url = f"{self.issues[repo, number]['html_url']}#issuecomment-{id}"
        comment = {"id": id, "body": body, "user": user(login), "html_url": url}
        comment |= {"author_association": association, "created_at": stamp()}
        self.comments[repo, number].append(comment := comment | {"updated_at": stamp(), **fields})
        return comment

    def answer(self, method, url, headers, body):
        path, query = urlsplit(url).path, dict(parse_qsl(urlsplit(url).query))
        self.requests.append((method, url))
        if not path.startswith(PREFIX):
            return self._file(path, headers)
        path = path.removeprefix(PREFIX)
        self.before(method, path)
        with self.lock:
            if not headers.get("User-Agent"):
                raise self._breach(403, "a User-Agent header is required")
            credential = headers.get("Authorization", " ").split(" ")[1]
            kind = self._checked(check_request, method, path, query, body)
            if path.endswith("/access_tokens"):
                reply = self._issue_token(credential)
                self._checked(check_reply, kind, reply[1])
                return reply
            login, expires = self.tokens.get(credential, (None, 0))
            if (credential or method != "GET") and expires < time.time():
                raise Refusal(401, "Bad credentials")
            limits = self._spend()
            status, value, links = self._route(method, path, query, body, login)
            value = json.loads(json.dumps(value))
            self._checked(check_reply, kind, value)
        self.after(method, path)
        return status, value, limits | links

    def _checked(self, check, *arguments):
        try:
            return check(*arguments)
        except ValueError as error:
            raise self._breach(422, str(error)[:2000]) from error

    def _breach(self, status, message):
        self.breaches.append(message)
        return Refusal(status, message)

    def _file(self, path, headers):
        if "Authorization" in headers:
            raise self._breach(400, f"a credential was sent to {path}")
        if isinstance(found := self.files.get(path), str):
            return 302, b"", {"Location": found}
        return (404, b"", {}) if found is None else (200, found, {})

    def _issue_token(self, credential):
        try:
            claims = jwt.decode(credential, self.app_key, ["RS256"], issuer=APP_ID)
        except jwt.PyJWTError as error:
            raise Refusal(401, "A JSON web token could not be decoded") from error
        if claims["exp"] > time.time() + 600:
            raise self._breach(401, "the JWT expires over ten minutes from now")
        self.tokens_issued += 1
        token, expires = f"installation-{next(self._ids)}", time.time() + self.token_seconds
        self.tokens[token] = ("doctor[bot]", expires)
        # GitHub states an hour. Ending a token sooner plays one that expired or was revoked.
        return 201, {"token": token, "expires_at": stamp(time.time() + 3600)}, {}

    def _spend(self):
        if time.time() >= self._reset:
            self._used, self._reset = 0, int(time.time() + self.window) + 1
        self._used += 1
        limits = {"x-ratelimit-limit": self.limit, "x-ratelimit-reset": self._reset}
        limits["x-ratelimit-remaining"] = max(0, self.limit - self._used)
        if self._used > self.limit:
            self.refused += 1
            raise Refusal(403, "API rate limit exceeded", limits)
        return limits

    def _route(self, method, path, query, body, login):
        request = f"{method} {path}"
        if request == "GET /user":
            if not login or login.endswith("[bot]"):
                raise Refusal(403, "Resource not accessible by integration")
            return 200, full.profile(user(login)), {}
        if found := re.fullmatch(rf"GET {REPO}/collaborators/([^/]+)/permission", request):
            role = self.roles.get(found[2], "read")
            base = {"triage": "read", "maintain": "write"}.get(role, role)
            person = full.user(user(found[2])) | {"role_name": role}
            return 200, {"permission": base, "role_name": role, "user": person}, {}
        if found := re.fullmatch(rf"GET {REPO}/contents/\.github/doctor\.yml", request):
            content = base64.encodebytes(_found(self.settings, found[1]).encode()).decode()
            return 200, full.file(".github/doctor.yml", content), {}
        if found := re.fullmatch(rf"GET {REPO}/issues", request):
            issues = [issue for (repo, _), issue in self.issues.items() if repo == found[1]]
            if not issues:
                raise Refusal(404, "Not Found")
            state = query.get("state", "open")
            issues = [issue for issue in issues if state in ("all", issue["state"])]
            return self._page(path, query, _ordered(issues, query, "desc"), full.issue)
        if found := re.fullmatch(rf"GET {REPO}/issues/comments", request):
            lists = [listed for (repo, _), listed in self.comments.items() if repo == found[1]]
            listed = _ordered(itertools.chain(*lists), query, "asc")
            return self._page(path, query, listed, full.comment)
        if found := re.fullmatch(rf"(PATCH|DELETE) {REPO}/issues/comments/(\d+)", request):
            return self._change_comment(method, found[2], int(found[3]), body)
        if found := re.fullmatch(rf"\w+ {REPO}/issues/(\d+)(.*)", request):
            key = (found[1], int(found[2]))
            return self._on_issue(f"{method} {found[3]}", key, path, query, body, login)
        raise self._breach(404, f"no such route: {request}")

    def _on_issue(self, request, key, path, query, body, login):
        issue = _found(self.issues, key)
        if request == "GET ":
            return 200, full.issue(issue), {}
        if request == "GET /comments":
            return self._page(path, query, self.comments[key], full.comment)
        if request == "GET /timeline":
            said = [{"event": "commented", **comment} for comment in self.comments[key]]
            return self._page(path, query, said + self.events[key], full.event)
        if request == "POST /comments":
            return 201, full.comment(self.add_comment(*key, self._comment_text(body), login)), {}
        if request == "POST /labels":
            names = {label["name"] for label in issue["labels"]} | set(json.loads(body)["labels"])
            issue["labels"] = [{"name": name} for name in sorted(names)]
            return 200, list(map(full.label, issue["labels"])), {}
        if request.startswith("DELETE /labels/"):
            gone = _found({label["name"]: label for label in issue["labels"]}, request[15:])
            issue["labels"].remove(gone)
            return 200, list(map(full.label, issue["labels"])), {}
        raise self._breach(404, f"no such route on an issue: {request}")

    def _change_comment(self, method, repo, id, body):
        known = {
            (k[0], c["id"]): (c, listed) for k, listed in self.comments.items() for c in listed
        }
        comment, listed = _found(known, (repo, id))
        if method == "DELETE":
            listed.remove(comment)
            return 204, None, {}
        comment |= {"body": self._comment_text(body), "updated_at": stamp()}
        return 200, full.comment(comment), {}

    def _comment_text(self, body):
        text = json.loads(body)["body"]
        if not 0 < len(text) <= 65_536:
            raise self._breach(422, f"a comment of {len(text)} characters")
        return text

    def _page(self, path, query, items, complete):
        size, page = int(query.get("per_page", 30)), int(query.get("page", 1))
        if size > 100:
            raise self._breach(422, f"a page of {size}")
        last = -(-len(items) // size)
        links = [
            f'<{self.api}{path}?{urlencode(query | {"page": number})}>; rel="{name}"'
            for name, number in (("next", page + 1), ("last", last))
        ]
        headers = {"Link": ", ".join(links)} if page < last else {}
        return 200, list(map(complete, items[(page - 1) * size : page * size])), headers


def _found(table, key):
    if key not in table:
        raise Refusal(404, "Not Found")
    return table[key]


def _ordered(items, query, direction):
    recent = [item for item in items if item["updated_at"] >= query.get("since", "")]
    recent.sort(key=lambda item: item[f"{query.get('sort', 'created')}_at"])
    return recent[::-1] if query.get("direction", direction) == "desc" else recent


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def respond(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        try:
            status, value, headers = self.server.answer(self.command, self.path, self.headers, body)
        except Refusal as refusal:
            status, value, headers = refusal.reply
        data = (
            value
            if isinstance(value, bytes)
            else b""
            if value is None
            else json.dumps(value).encode()
        )
        with suppress(ConnectionError):
            self.send_response(status)
            for name, text in {"Content-Length": len(data), **headers}.items():
                self.send_header(name, str(text))
            self.end_headers()
            self.wfile.write(data)

    do_GET = do_POST = do_PATCH = do_DELETE = respond

    def log_message(self, *_):
        pass


@pytest.fixture
def github(monkeypatch):
    """The server, which the doctor finds as it would GitHub Enterprise."""
    server = GitHub()
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    monkeypatch.setenv("GITHUB_API_URL", server.api)
    monkeypatch.setenv("GITHUB_TOKEN", TOKEN)
    monkeypatch.delenv("GH_TOKEN", raising=False)
    monkeypatch.setattr("load_doctor.knowledge.recall.github.PAUSES", (0.01, 0.01, 0.01))
    yield server
    server.shutdown()
    server.server_close()
    assert not server.breaches
