"""A checkpoint saved from a compiled model has a prefix on every name."""

import kit


def damage():
    kit.save({f"_orig_mod.{name}": array for name, array in kit.load().items()})
