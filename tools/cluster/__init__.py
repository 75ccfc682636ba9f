"""The nodes of an engine's Ray cluster."""
