"""Python scripts that start an engine in their own process."""
