"""Choosing which fixes to make, within the user's limits."""
