"""One reader per weight format. Each has `SUFFIXES` and `read(name, entry) -> WeightFile`."""
