"""The one policy. It compares the facts before and after a fix, and never asks who wrote it."""

from collections.abc import Callable, Collection

from load_doctor.knowledge.policy import arguments, identity
from load_doctor.knowledge.policy.permissions import needs_of, permissions_for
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
    traded = [*filter(None, [fix.gives_up]), *given_up(before, after)]
    lost = before.service.lost_in(after.service)
    # The proposer's own grade can be raised here, and is never lowered.
    safety = "tradeoff" if (traded or lost) and fix.safety == "safe" else fix.safety
    graded = fix.model_copy(
        update={
            "safety": "risky" if needs_of(fix.changes) else safety,
            "gives_up": next(iter(traded), None),
            "loses": lost,
        }
    )
    if barred := permissions_for(graded) & set(forbid):
        raise DoctorError(f"the user has ruled out changes of the kind {min(barred)}")
    if kept := [name for name in traded if name in keep]:
        raise DoctorError(f"the user wants the {kept[0]} left unchanged")
    return graded, after
