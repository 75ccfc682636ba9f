"""Checks the reporter's launch against the config.json of the public Hub model that it names.

The rules run on a temporary folder with only that file, and a command that names no other path.
"""

import json
import os
import re
import tempfile
from contextlib import suppress
from pathlib import Path

from load_doctor.agent.api import check
from load_doctor.agent.state import Options
from load_doctor.tools.checkpoint.hub import REPO_ID, Hub, HubError, RemoteFile
from load_doctor.tools.domain.command import Command
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.domain.findings import Finding
from load_doctor.tools.domain.report import Report
from load_doctor.tools.engines.catalog import all_engines

_CONFIG_BYTES = 2**20
_NUMBER_OR_SWITCH = re.compile(r"(?<!\S)(--?[a-z][a-z_-]*)(?:[= ](\d{1,7}))?(?= -|$)")
_CHANGES_CONFIG = re.compile(r"--\S*(?:revision|override|config(?!\w)|config[-_]path)")
# Assume ample GPUs, so that findings can only come from the model's own dimensions.
_AMPLE = "64xH200"


def with_config(findings: list[Finding], report: Report) -> list[Finding]:
    """Put the config's findings first if the log also blames parallelism or names no cause."""
    if findings and findings[0].family != "parallelism":
        return findings
    if not (faults := _faults(report)):
        return findings
    # Without a log to confirm it, the reporter's copy of the model may differ from the Hub's.
    update = {"links": findings[0].links} if findings else {"confidence": "likely"}
    return [faults[0].model_copy(update=update), *(f for f in findings if f.code != faults[0].code)]


def _faults(report: Report) -> list[Finding]:
    """Parallel sizes that the config proves invalid. Empty if it cannot be downloaded."""
    model, line = report.model or "", " ".join(report.command)
    engine = next((each for each in all_engines() if each.name == report.engine), None)
    if not engine or engine.loader.uses_ggml or "/" not in model or not REPO_ID.fullmatch(model):
        return []
    if model not in line or _CHANGES_CONFIG.search(line):
        return []
    flags = [word for pair in _NUMBER_OR_SWITCH.findall(line.partition(model)[2]) for word in pair]
    argv = [*engine.syntax.launcher, model, *filter(None, flags)]
    with suppress(HubError, DoctorError), tempfile.TemporaryDirectory() as root:
        (folder := Path(root, model)).mkdir(parents=True)
        (folder / "config.json").write_text(_public_config(model), encoding="utf-8")
        sealed = {"PATH": root, "HF_HOME": root, "HF_HUB_CACHE": root, "HF_HUB_OFFLINE": "1"}
        options = Options(gpus=_AMPLE, engine_version=report.version)
        found = check(Command(argv=argv, env={**sealed}, cwd=root), options).findings
        return [_of_hub(finding, model) for finding in found if _is_about_config(finding)]
    return []


def _public_config(model: str) -> str:
    settings = {name: os.environ.get(name, "") for name in ("HF_ENDPOINT", "HF_HUB_OFFLINE")}
    anonymous = Hub.of({**settings, "HF_TOKEN_PATH": os.devnull})
    try:
        config = json.loads(
            RemoteFile(anonymous, model, None, "config.json").read(0, _CONFIG_BYTES)
        )
        # The value could be a path, which the rules would then look up on this machine.
        return json.dumps({key: config[key] for key in config if key != "_name_or_path"})
    except (ValueError, TypeError, LookupError, RecursionError) as error:
        raise DoctorError(f"the config of {model} is no JSON object") from error


def _is_about_config(finding: Finding) -> bool:
    from_config = any(line.startswith("config.json") for line in finding.evidence)
    return finding.blocks_launch and finding.family == "parallelism" and from_config


def _of_hub(finding: Finding, model: str) -> Finding:
    evidence = [*finding.evidence, f"model: {model}, as it is on the Hub now"]
    # The full command is synthetic, so omit it. Each fix's diff shows what to change.
    fixes = [fix.model_copy(update={"command": None}) for fix in finding.fixes]
    return finding.model_copy(update={"evidence": evidence, "fixes": fixes})
