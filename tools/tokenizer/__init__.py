"""A model's tokenizer and chat template, read and tried out without the engine."""
