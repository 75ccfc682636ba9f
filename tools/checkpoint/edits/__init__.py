"""Changes to weight files, carried out on lazy tensors."""
