"""Reads, changes and launches. This layer does not depend on the graph or on language models."""
