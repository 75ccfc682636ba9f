"""One folder for each engine, with an `ENGINE` that `catalog` finds. See docs/engines.md."""
