"""A run's stored record, and the context that its nodes work in."""
