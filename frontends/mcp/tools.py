"""What all of the server's tools share: their arguments, their errors and their masking."""

import json
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp_types import ToolAnnotations
from pydantic import Field

from load_doctor.tools.domain.command import Command
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.vault import Vault

Words = Annotated[
    list[str],
    Field(description="The launch, one word each, with any NAME=value first; or a script's path."),
]
Folder = Annotated[str | None, Field(description="Where it runs. Default: the server's folder.")]
Function = Callable[..., Any]


def guarded(function: Function) -> Function:
    """Masks secrets, and turns a refusal into a tool error, which the client's model sees."""

    @wraps(function)
    def call(**arguments: Any) -> Any:
        vault = Vault.of(Command(argv=arguments.get("command") or []))
        try:
            answer = function(**arguments)
        except (DoctorError, OSError) as error:
            raise ToolError(vault.masked(str(error))) from error
        if isinstance(answer, dict):
            return json.dumps(vault.masked(answer))
        return vault.masked(answer) if isinstance(answer, str) else answer

    return call


def serve(server: MCPServer[Any], *, read_only: bool) -> Callable[[Function], None]:
    def add(function: Function) -> None:
        server.add_tool(
            guarded(function),
            description=" ".join((function.__doc__ or "").split()),
            annotations=ToolAnnotations(read_only_hint=read_only),
            structured_output=False,
        )

    return add
