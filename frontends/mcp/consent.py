"""Consent comes from the person: through the server's flags, or through elicitation.

No argument of a tool can give it, since a model writes those.
"""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from mcp.server.mcpserver import Context, Elicit
from mcp.server.mcpserver.exceptions import ToolError
from pydantic import BaseModel, Field

from load_doctor.agent.frontend import Proposal
from load_doctor.tools.domain.findings import Allow
from load_doctor.tools.secrets import printable


class Answer(BaseModel):
    approve: bool = Field(default=False, description="Go ahead")


@dataclass(frozen=True)
class Consent:
    """What the person approved beforehand, when starting the server."""

    yes: bool = False
    allow: Collection[Allow] = ()

    def covers(self, proposal: Proposal) -> bool:
        return proposal.allowed or (self.yes and not proposal.needs)

    def ask(
        self, context: Context[Any, Any], question: str, needs: Collection[Allow] = ()
    ) -> Answer | Elicit[Answer]:
        lacking = sorted(set(needs) - set(self.allow))
        if self.yes and not lacking:
            return Answer(approve=True)
        if can_ask(context):
            return Elicit(printable(question), Answer)
        flags = "--yes" + f" --allow {','.join(lacking)}" * bool(lacking)
        raise ToolError(
            "This needs the user's consent, and this client cannot ask them. They can run the "
            f"doctor in a terminal, or start this server as `doctor mcp {flags}`."
        )


def can_ask(context: Context[Any, Any]) -> bool:
    capabilities = context.client_capabilities
    return capabilities is not None and capabilities.elicitation is not None
