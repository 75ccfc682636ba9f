"""Rules about config.json."""
