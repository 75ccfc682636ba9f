title: The KV cache for this context size does not fit
family: memory
engines:
  - llama.cpp
  - ollama
affected: any
signatures:
  - 'failed to allocate buffer for (?:kv|rs) cache'
  - 'llama_kv_cache_init\(\) failed'
context:
  - 'cache'
captures:
  - 'allocating (?P<mib>[\d.]+) MiB on device (?P<device>\d+)'
  - 'n_ctx += (?P<context>\d+)'
cause: >-
  The weights loaded, but the KV cache{{ " for %s tokens" % context if context }} does not fit beside
  them.{% if mib %} Device {{ device }} refused {{ (mib / 1024) | round(1) }} GiB.{% endif %}
fixes:
  - summary: >-
      Lower the context size with --ctx-size (n_ctx); by default it may be the model's full training
      length.
    kind: args
    safety: tradeoff
    command: --ctx-size 4096
    engines:
      - llama.cpp
    args:
      --ctx-size: '4096'
    gives_up: context
  - summary: >-
      Lower the context size (num_ctx, OLLAMA_CONTEXT_LENGTH) and OLLAMA_NUM_PARALLEL, which multiplies
      it.
    kind: args
    safety: tradeoff
    engines:
      - ollama
    gives_up: context
  - summary: >-
      Quantize the cache (--cache-type-k q8_0 --cache-type-v q8_0 with flash attention), keep it in RAM
      (--no-kv-offload), or offload fewer layers with {{ "num_gpu" if engine == "ollama" else
      "--n-gpu-layers (-ngl)" }}.
    kind: args
    safety: tradeoff
sources:
  - https://github.com/ggml-org/llama.cpp/issues/10188
  - https://github.com/ollama/ollama/blob/v0.13.5/llama/llama.cpp/src/llama-kv-cache.cpp
example: |
  llama_init_from_model: failed to initialize the context: failed to allocate buffer for kv cache
