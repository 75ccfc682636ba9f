"""One module per weight format, each with `read` and `rewritten`."""
