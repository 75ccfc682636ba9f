"""Showing a proposal, and asking for approval."""

import sys

from load_doctor.agent.frontend import Proposal
from load_doctor.cli.progress import Progress
from load_doctor.render import terminal
from load_doctor.tools.domain.findings import Finding


class Approver(Progress):
    def __init__(self, yes: bool, as_json: bool) -> None:
        super().__init__()
        self._yes = yes
        self._console = terminal.console(stderr=as_json)
        self.shown: list[Finding] = []

    def approve(self, proposal: Proposal) -> bool:
        self.clear()
        self.shown += proposal.findings
        terminal.show(self._console, terminal.proposal_parts(proposal))
        if proposal.allowed or (self._yes and not proposal.needs):
            return True
        if sys.stdin is None or not sys.stdin.isatty():
            return False
        risky = terminal.caution(proposal)
        print(
            f"{risky}Apply and relaunch? {'[y/N]' if risky else '[Y/n]'} ", end="", file=sys.stderr
        )
        sys.stderr.flush()
        reply = sys.stdin.readline()
        self.restart_clock()
        return reply.strip().lower() in ("y", "yes") or (reply == "\n" and not risky)
