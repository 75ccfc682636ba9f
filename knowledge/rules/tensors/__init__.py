"""Rules about the names and shapes of the stored tensors."""
