"""GitHub's OpenAPI description, as githubkit's generated clients and models hold it."""

import datetime
import functools
import inspect
import json
import re
import sys
from types import SimpleNamespace

from githubkit.typing import Missing
from githubkit_schemas.v2026_03_10.rest import apps, issues, repos, users
from pydantic import TypeAdapter

ON_ISSUES = (
    "list_for_repo get list_comments list_comments_for_repo list_events_for_timeline "
    "create_comment update_comment delete_comment add_labels remove_label"
)
OPERATIONS = [
    *(getattr(issues.IssuesClient, name) for name in ON_ISSUES.split()),
    repos.ReposClient.get_content,
    repos.ReposClient.get_collaborator_permission_level,
    users.UsersClient.get_authenticated,
    apps.AppsClient.create_installation_access_token,
]
adapter = functools.cache(TypeAdapter)
# A generated method checks the body, and passes on the route and the models of the replies.
RECORDER = SimpleNamespace(
    _REST_API_VERSION="",
    _github=SimpleNamespace(
        config=SimpleNamespace(rest_api_validate_body=True),
        request=lambda method, url, **given: SimpleNamespace(method=method, url=url, **given),
    ),
)


@functools.cache
def route(operation):
    method, path = re.search(r"^\s*([A-Z]+) (/\S*)$", operation.__doc__, re.M).groups()
    path = re.sub(r"\{(\w+_(?:id|number))\}", r"(?P<\1>\\d+)", path).replace(
        "{path}", "(?P<path>.+)"
    )
    return re.compile(f"{method} " + re.sub(r"\{(\w+)\}", r"(?P<\1>[^/]+)", path))


@functools.cache
def parameter_type(operation, name):
    names = vars(sys.modules[operation.__module__]) | {"_dt": datetime, "Missing": Missing}
    return eval(inspect.signature(operation).parameters[name].annotation, names)


def check_request(method, path, query, body):
    """The type of the reply. Raises ValueError for a request that GitHub does not describe."""
    for operation in OPERATIONS:
        if found := route(operation).fullmatch(f"{method} {path}"):
            break
    else:
        raise ValueError(f"no such route: {method} {path}")
    if unknown := query.keys() - inspect.signature(operation).parameters.keys():
        raise ValueError(f"{path} takes no {unknown}")
    given = {k: adapter(parameter_type(operation, k)).validate_python(v) for k, v in query.items()}
    if body and (sent := json.loads(body)):
        given["data"] = sent
    request = operation(RECORDER, **found.groupdict(), **given)
    if "data" in given and (unknown := _unknown(sent, request.json)):
        raise ValueError(f"{path} takes no {unknown}")
    return getattr(request, "response_model", None)


def check_reply(kind, value):
    """Raises ValueError for a missing, mistyped or invented field."""
    if kind is None:
        if value is not None:
            raise ValueError("the reply should have no body")
        return
    read = adapter(kind).validate_python(value)
    known = adapter(kind).dump_python(read, by_alias=True, exclude_unset=True, warnings=False)
    if unknown := _unknown(value, known):
        raise ValueError(f"GitHub sends no {unknown}")


def _unknown(value, known):
    if isinstance(value, list):
        return {name for pair in zip(value, known, strict=True) for name in _unknown(*pair)}
    if not isinstance(value, dict):
        return set()
    inner = (_unknown(value[key], known[key]) for key in value.keys() & known.keys())
    return set(value.keys() - known.keys()).union(*inner)
