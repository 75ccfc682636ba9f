"""Rules about parallel sizes and memory."""
