"""The graph that takes a failure from intake to a verified repair."""
