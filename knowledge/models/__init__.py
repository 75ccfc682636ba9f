"""What an architecture holds: its tensors and their dimensions."""
