"""The permissions that changes need. They follow from the changes alone, whoever wrote them."""

import json
import re
from collections.abc import Iterable

from load_doctor.tools.domain.change import (
    Change,
    ChangePackages,
    EditArgs,
    EditCompanion,
    EditJson,
    PatchSource,
    SetEnv,
    WriteFile,
)
from load_doctor.tools.domain.findings import Allow, Fix

_CODE_VARIABLE = (
    r"^(LD_|DYLD_|PYTHON(?!UNBUFFERED|FAULTHANDLER|IOENCODING|UTF8))|^(PATH|BASH_ENV|CC|CXX)$"
    r"|PLUGIN|INJECTION|INSECURE|PICKLE|WEIGHTS_ONLY|REMOTE_CODE|EXTERNAL_\w*PACKAGE"
    r"|(SO|LIB|LIBRARY|PTXAS|CONFIG)_PATH$|_(CLS|HOOK|MANAGER|NVCC|COMPILER|LAUNCHER)$"
)
_CODE_FLAG = (
    r"--(trust-rem|middleware|logits-proc|tools$|tool-server|sidecar|forward-hooks|custom-weight"
    r"|enable-custom-logit|log(ging)?-config|model-class|.*(plugin|-cls)\b)"
)
_CODE_VALUE = (
    r"auto_map|trust.remote|_cls\b|module_path|custom_class|\\u00"
    # A dotted name as a backend or a method is imported.
    r"|(^|[\"=])[A-Za-z_]\w*(\.[A-Za-z_]\w*)*[.:][A-Z]\w*[a-z]\w*(\"|$)"
)
_IMPORTING_FLAG = r"--[\w.-]*(backend|impl|method)(=|$)"


def permissions_for(fix: Fix) -> set[Allow]:
    return needs_of(fix.changes) | ({"loss"} if fix.loses else set())


def needs_of(changes: Iterable[Change]) -> set[Allow]:
    needed: set[Allow] = set()
    for change in changes:
        if isinstance(change, ChangePackages):
            needed.add("packages")
        elif isinstance(change, PatchSource):
            needed.add("source")
        elif _runs_code(change):
            needed.add("remote-code")
    return needed


def _runs_code(change: Change) -> bool:
    match change:
        case EditArgs():
            return any(map(_loads_code, ["", *change.add], change.add))
        case SetEnv():
            switched_off = change.value in (None, "", "none")
            return not switched_off and re.search(_CODE_VARIABLE, change.name) is not None
        case EditCompanion():
            return any(map(_runs_code, change.changes))
        case WriteFile():
            return change.file.endswith(".py")
        case EditJson():
            return "auto_map" in json.dumps(change.set)
    return False


def _loads_code(before: str, word: str) -> bool:
    spelled = word.replace("_", "-")
    imported = re.match(_IMPORTING_FLAG, before.replace("_", "-")) and not word.startswith("-")
    if imported or re.match(_IMPORTING_FLAG, spelled):
        return re.search(r"\w[.:][A-Za-z_]", word.rpartition("=")[2].partition("--")[0]) is not None
    return bool(re.match(_CODE_FLAG, spelled) or re.search(_CODE_VALUE, word))
