title: The file is GGUF version 1
family: checkpoint-mismatch
engines: [llama.cpp, ollama]
affected: any
signatures:
  - GGUFv1 is no longer supported
cause: The file has the first GGUF layout, from August 2023, which llama.cpp no longer reads.
fixes:
  - summary: Re-download a newer GGUF of the model, or reconvert it with the current convert_hf_to_gguf.py.
    kind: checkpoint
    safety: manual
  - summary: Or use an older llama.cpp, from before November 2023.
    kind: package
    safety: risky
sources:
  - https://github.com/ggml-org/llama.cpp/pull/3908
  - https://github.com/janhq/cortex.cpp/issues/133
example: |
  gguf_init_from_file: GGUFv1 is no longer supported. please use a more up-to-date version
