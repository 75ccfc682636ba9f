"""One folder for each engine, whose `ENGINE` the `catalog` finds. See docs/reference/engines.md."""
