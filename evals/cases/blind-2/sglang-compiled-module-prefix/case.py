"""SmolLM2 as saved from the compiled wrapper."""

import kit


def prefix():
    kit.save({f"_orig_mod.{name}": array for name, array in kit.load().items()})
