"""Why a launch that ran on this machine has failed, from its log and its files together."""

from collections.abc import Callable

from load_doctor.agent import api
from load_doctor.agent.result import Result
from load_doctor.tools.domain.command import Command
from load_doctor.tools.domain.errors import DoctorError


def postmortem(command: Command, log: str, notice: Callable[[str], None]) -> Result:
    explained = api.explain(log, notice=notice)
    try:
        checked = api.check(command)
    except DoctorError:
        return explained
    if checked.status != "will-fail":
        return explained.model_copy(update={"engine": explained.engine or checked.engine})
    # A proof replaces the log's reading of the same family. The others stay, since the proven
    # fault may not be the one that struck first.
    errors = [finding for finding in checked.findings if finding.severity == "error"]
    warnings = [finding for finding in checked.findings if finding.severity != "error"]
    proven = {finding.family for finding in errors}
    others = [finding for finding in explained.findings if finding.family not in proven]
    from_log = {"error": explained.error, "similar": explained.similar}
    return checked.model_copy(update={**from_log, "findings": [*errors, *others, *warnings]})
