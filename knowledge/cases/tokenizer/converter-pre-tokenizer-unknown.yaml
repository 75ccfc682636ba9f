title: The GGUF converter does not recognize the tokenizer
family: tokenizer
engines: [llama.cpp]
affected: any
signatures:
  - BPE pre-tokenizer was not recognized
context:
  - get_vocab_base_pre|chkhsh
cause: The converter identifies tokenizers by a hash of their output, and this one is new or was altered in fine-tuning.
fixes:
  - summary: Update llama.cpp, or add the model with convert_hf_to_gguf_update.py.
    kind: package
    safety: risky
  - summary: Convert with the base model's tokenizer.json.
    kind: checkpoint
    safety: manual
sources:
  - https://github.com/ggml-org/llama.cpp/issues/9927
  - https://github.com/ggml-org/llama.cpp/pull/6920
example: |
  NotImplementedError: BPE pre-tokenizer was not recognized - update get_vocab_base_pre()
