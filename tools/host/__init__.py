"""Readers of the machine: its GPUs, memory, packages and Ray nodes."""
