"""The one policy. It compares the facts before and after a fix, and never asks who wrote it."""

from collections.abc import Callable, Collection

from load_doctor.knowledge.policy import arguments, identity
from load_doctor.knowledge.policy.permissions import needs_of
from load_doctor.knowledge.policy.tradeoffs import given_up
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.domain.findings import Allow, Fix, Keep
from load_doctor.tools.facts import Facts


def judge(
    fix: Fix,
    before: Facts,
    view: Callable[[], Facts],
    keep: Collection[Keep] = (),
    forbid: Collection[Allow] = (),
) -> tuple[Fix, Facts]:
    """The fix with its real safety, and the facts after it. `DoctorError` says why not.

    `view` gives those facts. It is called only once the command has passed, so that a refused
    model path is never read or looked up.
    """
    arguments.check(before, before.call.edited(fix.changes))
    identity.check_fetches(before, fix.changes)
    after = view()
    identity.check_counts(before, after)
    identity.check_tensors(before, after)
    needs = needs_of(fix.changes)
    traded = [*filter(None, [fix.gives_up]), *given_up(before, after)]
    if barred := needs & set(forbid):
        raise DoctorError(f"the user has ruled out changes of the kind {min(barred)}")
    if kept := [name for name in traded if name in keep]:
        raise DoctorError(f"the user wants the {kept[0]} left unchanged")
    # The proposer's own grade can be raised here, and is never lowered.
    safety = "risky" if needs else "tradeoff" if traded and fix.safety == "safe" else fix.safety
    return fix.model_copy(update={"safety": safety, "gives_up": next(iter(traded), None)}), after
