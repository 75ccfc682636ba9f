"""Typed changes that can be shown as a diff, applied and undone."""
