"""Readers of each weight format, and writers of safetensors and GGUF."""
