"""Building faults on purpose."""
