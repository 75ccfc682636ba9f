"""The steps of `align_tensors`. Each is a pure function of names and shapes."""
