"""The mock's own check must refuse what GitHub does not describe."""

import pytest

from tests.support import github_objects as full
from tests.support.github_schema import check_reply, check_request

ISSUES = "/repos/acme/engine/issues"


@pytest.mark.parametrize(
    "sent",
    [
        ("PUT", f"{ISSUES}/1/comments", {}, b""),
        ("GET", ISSUES, {"state": "every"}, b""),
        ("GET", f"{ISSUES}/1/comments", {"sort": "created"}, b""),
        ("POST", f"{ISSUES}/1/comments", {}, b'{"text": "hello"}'),
        ("POST", f"{ISSUES}/1/comments", {}, b'{"body": "hello", "pinned": true}'),
    ],
)
def test_a_wrong_request(sent):
    with pytest.raises(ValueError, match=r"no such|takes no|validation error"):
        check_request(*sent)


@pytest.mark.parametrize("label", [{"name": "a"}, full.label({"name": "a", "colour": "red"})])
def test_a_wrong_reply(label):
    kind = check_request("POST", f"{ISSUES}/1/labels", {}, b'{"labels": ["a"]}')
    check_reply(kind, [full.label({"name": "a"})])
    with pytest.raises(ValueError, match=r"sends no|validation error"):
        check_reply(kind, [label])
