"""Trial launches: start an engine, monitor its load, and verify its responses."""
