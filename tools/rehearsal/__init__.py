"""Runs an engine's own model loading on tensor headers alone, in a worker process."""
