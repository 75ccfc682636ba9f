"""Runs a launch as it is written, to verify it or to observe what reading cannot tell."""
