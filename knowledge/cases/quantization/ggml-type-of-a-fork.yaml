title: The GGUF uses a tensor type that only a fork of llama.cpp has
family: quantization
engines: [llama.cpp, ollama]
affected: any
signatures:
  - 'has invalid ggml type (?P<type>\d{1,3})\b'
  - '(?:unrecognized|unknown|unsupported|invalid) tensor type:? (?P<type>\d{1,3})\b'
  - 'tensor \S{1,80} of type (?P<type>36) \(TYPE_IQ4_NL_4_4 REMOVED'
when: type >= 64 or (type == 36 and logged("bitnet|i2_s"))
cause: >-
  The file stores tensors in ggml type {{ type }}, which llama.cpp does not have in any build. It belongs to
  {{ "Microsoft's bitnet.cpp" if type == 36 else "PrismML's fork" if type in (142, 143) else
  "ik_llama.cpp" if type in range(133, 159) or type >= 202 else "a fork" }}.
fixes:
  - summary: Download a standard quantization of the model, such as Q4_K_M.
    kind: other-model
    safety: manual
  - summary: >-
      Run this file with {{ "bitnet.cpp" if type == 36 else "PrismML's fork of llama.cpp" if type in (142,
      143) else "ik_llama.cpp" if type in range(133, 159) or type >= 202 else "the fork that the model card
      names" }}.
    kind: package
    safety: manual
example: |
  gguf_init_from_file_impl: tensor 'blk.0.attn_q.weight' has invalid ggml type 141 (NONE)
