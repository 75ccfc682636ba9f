"""Readers of the machine: its GPUs, memory and packages."""
