"""Readers for a launch that cannot be followed from its start. What they find is never proven."""
