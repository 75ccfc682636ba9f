"""Why the files of an adapter, a draft model or a tokenizer cannot be loaded."""

from load_doctor.tools.checkpoint.checkpoint import Checkpoint
from load_doctor.tools.facts import Facts

UNSEEN = "its files cannot be seen from here"


def absence(stored: Checkpoint) -> str | None:
    """Completes "It ...". None if it is there, or may be there for the engine."""
    source = stored.source
    return {
        "no-path": "does not exist",
        "not-found": "is no folder here, and no repository on the Hub that you can see",
        "offline": "is no folder here and not in the Hub cache, and the Hub is switched off",
        "gated": "is gated on the Hub, and needs an accepted licence and a token",
        "unreadable": f"cannot be read: {source.detail}",
    }.get(source.problem or "")


def damage(stored: Checkpoint) -> str | None:
    """The first weight file that is missing or damaged, and how."""
    if stored.absent:
        return f"{stored.absent[0]} is missing"
    return next((f"{name} {found.detail}" for name, found in stored.damage.items()), None)


def foreign_tokenizer(facts: Facts) -> tuple[str, bool] | None:
    """How the command's tokenizer differs from the model's, and whether that proves it wrong.

    Added tokens are left out, since naming a tokenizer with other ones is a common workaround.
    """
    given, rows = facts.companions.tokenizer, facts.shape.vocab
    ordinary = {t: n for t, n in given.vocabulary.items() if t not in given.added}
    if rows and (highest := max(ordinary.values(), default=0)) >= rows:
        return f"its ids go up to {highest:,}, and the model's vocab_size is {rows:,}", True
    own = facts.companions.tokenizer_of(facts.checkpoint).vocabulary
    moved = sum(own.get(token) != number for token, number in ordinary.items()) if own else 0
    if moved <= len(ordinary) / 2:
        return None
    # The checkpoint's own tokenizer may be the wrong one, unless only it fills the embedding.
    certain = len(given.vocabulary) < 0.9 * rows <= len(own)
    return f"{moved:,} of its {len(ordinary):,} tokens have other ids in the model's own", certain
