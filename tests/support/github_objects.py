"""Adds the fields that GitHub always sends, and that no test cares about, to the mock's objects."""

URL = "http://127.0.0.1/unused"
TIME = "2020-01-01T00:00:00Z"
COMMON = {"id": 1, "node_id": "node", "url": URL}


def links(names):
    return {f"{name}_url": URL for name in names.split()}


def user(given):
    lists = links("followers following gists starred subscriptions organizations repos events")
    own = links("avatar html received_events") | {"gravatar_id": "", "site_admin": False}
    return given and COMMON | lists | own | given


def profile(given):
    empty = dict.fromkeys(["name", "company", "blog", "location", "email", "hireable", "bio"])
    counts = dict.fromkeys(["public_repos", "public_gists", "followers", "following"], 0)
    return user(given) | empty | counts | {"created_at": TIME, "updated_at": TIME}


def label(given):
    unset = dict.fromkeys(["description", "archived_at", "archived_by"])
    return COMMON | unset | {"color": "ededed", "default": False} | given


def issue(given):
    full = COMMON | links("repository labels comments events") | {"number": 1, "comments": 0}
    full |= {"state": "closed", "locked": False, "milestone": None, "closed_at": None}
    full |= {"created_at": TIME, "updated_at": TIME, **given, "user": user(given.get("user"))}
    if "pull_request" in given:
        full["pull_request"] = links("diff html patch") | {"url": URL} | given["pull_request"]
    return full | {"labels": given.get("labels", [])}


def comment(given):
    return COMMON | links("issue") | given | {"user": user(given["user"])}


def event(given):
    if given["event"] == "commented":
        return comment(given) | {"actor": user(given["user"])}
    source = {"type": "issue", "issue": issue(given["source"]["issue"])}
    return {"created_at": TIME, "updated_at": TIME} | given | {"source": source}


def file(path, content):
    names = {"name": path.rpartition("/")[2], "path": path, "sha": "0" * 40, "size": len(content)}
    urls = links("git html download") | {"url": URL}
    urls["_links"] = dict.fromkeys(["git", "html", "self"], URL)
    return names | urls | {"type": "file", "encoding": "base64", "content": content}
