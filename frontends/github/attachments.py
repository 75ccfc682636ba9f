"""Downloads logs attached to an issue. No other URL in an issue is ever fetched."""

import io
import re
import time

import httpx

from load_doctor.knowledge.recall.github import GitHubError, api_address, tls
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.logs.source import decoded

MAX_BYTES = 10 * 2**20
MOST_FILES = 3
_SECONDS = 15
_REDIRECTS = 3


def web_address() -> str:
    """The web URL of the configured GitHub instance."""
    return api_address().removesuffix("/api/v3").replace("://api.", "://", 1)


def attached_logs(text: str) -> list[str]:
    """The URLs of the last few attached logs."""
    owner = r"(?:user-attachments|\w[\w.-]*/\w[\w.-]*)"
    name = r"\w[\w.+-]{0,200}\.(?:log|txt|out|md|json)(?![\w.-]*\w)"
    found = re.findall(rf"{re.escape(web_address())}/{owner}/files/\d+/{name}", text, re.ASCII)
    return list(dict.fromkeys(found))[-MOST_FILES:]


def is_githubs(url: httpx.URL) -> bool:
    web = httpx.URL(web_address())
    if (url.scheme, url.port) != (web.scheme, web.port):
        return False
    return url.host in (web.host, f"media.{web.host}") or url.host.endswith(
        ".githubusercontent.com"
    )


def read_log(address: str) -> str:
    """Download one log. Raises GitHubError if a retry may work, and DoctorError otherwise."""
    name = address.rpartition("/")[2]
    try:
        return "".join(decoded(io.BytesIO(_download(address, name)), name))
    except httpx.HTTPError as error:
        raise GitHubError(f"{name} could not be downloaded: {error}") from error


def _download(address: str, name: str) -> bytes:
    # Request it uncompressed, so that the size limit also bounds memory.
    headers = {"Accept-Encoding": "identity"}
    with httpx.Client(timeout=_SECONDS, verify=tls(), headers=headers) as client:
        url = httpx.URL(address)
        for _ in range(_REDIRECTS):
            with client.stream("GET", url) as reply:
                if reply.next_request is None:
                    return _content(reply, name)
                url = reply.next_request.url
            if not is_githubs(url):
                break
    raise DoctorError(f"{name} is not stored on GitHub")


def _content(reply: httpx.Response, name: str) -> bytes:
    if reply.is_server_error:
        reply.raise_for_status()
    if not reply.is_success:
        raise DoctorError(f"{name} cannot be downloaded ({reply.status_code})")
    deadline, data = time.monotonic() + _SECONDS, bytearray()
    for chunk in reply.iter_raw():
        data += chunk
        if len(data) > MAX_BYTES:
            raise DoctorError(f"{name} is larger than {MAX_BYTES // 2**20} MB")
        if time.monotonic() > deadline:
            raise httpx.ReadTimeout("it took too long")
    return bytes(data)
