"""Renders a chat template as Transformers does. A script: JSON on stdin, JSON on stdout.

A template is a program from the checkpoint. Jinja's sandbox keeps it from the host but not from
looping or allocating without end, so it runs in a process of its own, under limits.
"""

import json
import resource
import sys
from contextlib import suppress
from datetime import datetime
from typing import Any, NoReturn

from jinja2 import TemplateAssertionError, TemplateError, TemplateSyntaxError, nodes
from jinja2.ext import Extension, loopcontrols
from jinja2.parser import Parser
from jinja2.sandbox import ImmutableSandboxedEnvironment

LIMITS = {resource.RLIMIT_CPU: 3, resource.RLIMIT_AS: 1 << 30}


class Generation(Extension):
    """`{% generation %}` marks the assistant's text for training, and renders as its body."""

    tags = {"generation"}  # noqa: RUF012

    def parse(self, parser: Parser) -> list[nodes.Node]:
        next(parser.stream)
        return parser.parse_statements(("name:endgeneration",), drop_needle=True)


def raise_exception(message: str) -> NoReturn:
    raise TemplateError(message)


def tojson(
    value: object, ensure_ascii: bool = False, indent: int | None = None, **more: Any
) -> str:
    return json.dumps(value, ensure_ascii=ensure_ascii, indent=indent, **more)


def main() -> dict[str, object]:
    request = json.load(sys.stdin)
    jinja = ImmutableSandboxedEnvironment(
        trim_blocks=True, lstrip_blocks=True, extensions=[Generation, loopcontrols]
    )
    jinja.filters["tojson"] = tojson
    jinja.globals |= {"raise_exception": raise_exception, "strftime_now": datetime.now().strftime}
    try:
        template = jinja.from_string(request["template"])
    except TemplateSyntaxError as error:
        # An engine may define filters, tests and tags of its own.
        unknown = isinstance(error, TemplateAssertionError) or "unknown tag" in str(error.message)
        nesting = "nesting" in str(error.message) or "tag 'end" in str(error.message)
        problem = f"line {error.lineno}: {error.message}"
        return {"problem": problem, "malformed": nesting or not unknown, "texts": {}}
    texts, problems = {}, []
    for name, variables in request["chats"].items():
        try:
            texts[name] = template.render(**variables)[:200_000]
        except Exception as error:
            problems.append(f"{type(error).__name__}: {error}"[:300])
    return {"problem": "" if texts else problems[0], "texts": texts}


if __name__ == "__main__":
    for limit, most in LIMITS.items():
        with suppress(ValueError, OSError):
            resource.setrlimit(limit, (most, most))
    json.dump(main(), sys.stdout)
