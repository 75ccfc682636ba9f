"""Parses logs, issue texts and environment dumps."""
