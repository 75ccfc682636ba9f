"""Rules about files that are missing or damaged."""
