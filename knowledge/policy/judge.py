"""The one policy. It compares the facts before and after a fix, and never asks who wrote it."""

import re
from collections.abc import Callable, Collection
from dataclasses import replace

from load_doctor.knowledge.models import chat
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
    identity.check_companions(before, after)
    traded = [*filter(None, [fix.gives_up]), *given_up(before, after)]
    # A file that is yet to be fetched cannot be read, and its hash proves that it is the same file.
    unread = any(entry.awaited for entry in after.checkpoint.files.values())
    served = replace(after, checkpoint=before.checkpoint) if unread else after
    lost = [*before.service.lost_in(served.service), *_lost_template(before, after)]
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


def _lost_template(before: Facts, after: Facts) -> list[str]:
    """A broken template that the user wrote has a prompt in it, which no other one supplies."""
    if not before.companions.template_flag or not chat.is_malformed(before):
        return []
    old, new = before.companions.template, after.companions.template
    same = old and new and _letters(old.text) == _letters(new.text)
    return [] if same else ["the chat template that the command names"]


def _letters(template: str) -> str:
    """What is left of it without escapes, entities, quotes and spaces."""
    return re.sub(r"\\+(?:[nrt]|u[0-9a-fA-F]{4})|&#?\w+;|[^A-Za-z]", "", template)
