"""Launches as people write them, read into a bare engine command and edited in place."""
