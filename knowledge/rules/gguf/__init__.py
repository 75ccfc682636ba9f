"""Rules about GGUF models."""
