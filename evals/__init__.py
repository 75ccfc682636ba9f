"""Evaluates the doctor on faults injected into real launches."""
