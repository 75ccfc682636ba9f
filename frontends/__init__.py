"""Finds out why an LLM will not load, repairs it, and proves the repair."""
