"""Operators: how a kind of thing is repaired, whoever found the fault.

An operator is a pure function from facts and a target to candidate fixes, best first. Rules call
it directly. Cases and the investigator name it in an `OperatorCall`, which the planner expands.
It never decides whether a change is allowed: that is the policy's job.
"""

import importlib
import pkgutil
from collections.abc import Callable
from functools import cache, partial
from typing import TypeVar

from pydantic import ValidationError, validate_call

from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.domain.findings import Fix, OperatorCall
from load_doctor.tools.facts import Facts

Operator = Callable[..., list[Fix]]
_Operator = TypeVar("_Operator", bound=Operator)
_NAMED: dict[str, Operator] = {}


def operator(function: _Operator) -> _Operator:
    """Makes it callable by name. Its parameters after `facts` must be JSON values."""
    _NAMED[function.__name__] = function
    return function


@cache
def named() -> dict[str, Operator]:
    for module in pkgutil.walk_packages(__path__, f"{__name__}."):
        importlib.import_module(module.name)
    return dict(sorted(_NAMED.items()))


def expand(call: OperatorCall, facts: Facts) -> list[Fix]:
    if call.name not in named():
        raise DoctorError(f"there is no operator {call.name}; there are {', '.join(named())}")
    checked = validate_call(partial(named()[call.name], facts))
    try:
        return checked(**call.arguments)
    except ValidationError as error:
        problem = error.errors()[0]
        raise DoctorError(f"{call.name}: {problem['loc'][0]}: {problem['msg']}") from error
