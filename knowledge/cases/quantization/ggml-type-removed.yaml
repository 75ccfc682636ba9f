title: The GGUF uses a tensor type that was removed
family: quantization
engines:
  - llama.cpp
  - ollama
affected: any
signatures:
  - 'TYPE_(?:Q4_0|IQ4_NL)_\d_\d REMOVED'
  - 'not a multiple of block size \(0\)'
  - 'of type \d+ \(DEPRECATED\)'
cause: >-
  The pre-packed ARM types such as Q4_0_4_4 were removed, since Q4_0 is now repacked at load. BitNet's
  i2_s files reuse one of those type numbers and get the same error.
fixes:
  - summary: Download or quantize the model as plain Q4_0 or IQ4_NL.
    kind: other-model
    safety: manual
  - summary: For an i2_s file, use Microsoft's bitnet.cpp, or convert the model to TQ1_0 or TQ2_0.
    kind: other-model
    safety: manual
sources:
  - https://github.com/ggml-org/llama.cpp/issues/17105
  - https://github.com/ollama/ollama/issues/10334
example: |
  gguf_init_from_file_impl: tensor 'blk.0.attn_k.weight' of type 31 (TYPE_Q4_0_4_4 REMOVED, use Q4_0 with runtime repacking) has 2048 elements per row, not a multiple of block size (0)
