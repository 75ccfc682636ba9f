title: No fast tokenizer can be built
family: tokenizer
affected: any
signatures:
  - Couldn.t instantiate the backend tokenizer
  - Converting from (?:SentencePiece and )?Tiktoken failed
  - Cannot instantiate this tokenizer from a slow version
cause: 'There is no usable tokenizer.json, and converting the slow tokenizer failed: its files or the converting packages are missing.'
fixes:
  - summary: 'Install the converters: sentencepiece, tiktoken and protobuf.'
    kind: package
    safety: risky
    command: pip install sentencepiece tiktoken protobuf
    packages: [sentencepiece, tiktoken, protobuf]
  - summary: 'Copy tokenizer.json and tokenizer.model from the base model, or pass the base model with {{ {"sglang": "--tokenizer-path", "tgi": "--tokenizer-name"}.get(engine, "--tokenizer") }}.'
    kind: checkpoint
    safety: manual
sources:
  - https://github.com/huggingface/transformers/blob/v5.20.2/src/transformers/tokenization_utils_tokenizers.py
  - https://github.com/huggingface/transformers/blob/v5.20.2/src/transformers/convert_slow_tokenizer.py
example: |
  ValueError: Couldn't instantiate the backend tokenizer from one of:
