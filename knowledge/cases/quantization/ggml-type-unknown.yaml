title: The GGUF uses a tensor type that this build does not know
family: quantization
engines:
  - llama.cpp
  - ollama
affected: any
signatures:
  - 'has invalid ggml type (?P<type>\d{1,3})\b'
  - '(?:unrecognized|unknown|unsupported|invalid) tensor type:? (?P<type>\d{1,3})\b'
  - 'GGML_ASSERT\W.{0,80}?type < GGML_TYPE_COUNT'
when: not type or type < 64
cause: >-
  The file stores tensors in {{ "ggml type %s" % type if type else "a ggml type" }}{{ " (MXFP4)" if type
  == 39 }}, which is newer than this build or belongs to a fork such as ik_llama.cpp or BitNet.
fixes:
  - summary: >-
      Update {{ "Ollama" if engine == "ollama" else "llama.cpp (or llama-cpp-python, or the app that
      bundles it)" }} to the latest build.
    kind: package
    safety: manual
  - summary: >-
      Use the fork that the model card names, or download a standard
      quantization such as Q4_K_M.
    kind: other-model
    safety: manual
sources:
  - https://github.com/unslothai/unsloth/issues/3124
  - https://github.com/ggml-org/llama.cpp/issues/11975
example: |
  gguf_init_from_file_impl: tensor 'blk.0.attn_q.weight' has invalid ggml type 39 (NONE)
