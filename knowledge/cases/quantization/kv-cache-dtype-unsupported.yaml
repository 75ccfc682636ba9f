title: The attention back end cannot use this KV cache dtype
family: quantization
affected: any
signatures:
  - 'does not support (?:fp8|FP8|nvfp4|quantized) (?:e\dm\d )?kv.?cache'
  - '(?:FP8|nvfp4) KV cache (?:is )?not (?:yet )?supported'
  - 'with FP8 KV cache not yet supported'
  - 'Unsupported (?:data type of kv cache|kv_cache_dtype)'
  - 'kv.cache.dtype (?:\S+ is )?not supported'
  - 'only supports kv-cache-dtype of'
  - 'fp8_e5m2 kv-cache is not supported with fp8 checkpoints'
  - 'not compatible with FP8 KV cache'
unless:
  - 'No valid attention backend'
cause: >-
  The KV cache is to be stored quantized, and the attention back end, the GPU or the checkpoint does not
  support that dtype.
fixes:
  - summary: Remove --kv-cache-dtype or set it to auto; the cache then takes more memory.
    kind: args
    safety: tradeoff
    command: --kv-cache-dtype auto
    args:
      --kv-cache-dtype: auto
  - summary: >-
      Choose an attention back end that supports it, such as FlashInfer or Triton (--attention-backend, or
      VLLM_ATTENTION_BACKEND in older vLLM).
    kind: args
    safety: tradeoff
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/model_executor/layers/attention/attention.py
  - https://github.com/sgl-project/sglang/blob/v1.0.1/python/sglang/srt/mem_cache/kv_cache_dtype.py
example: |
  NotImplementedError: FlashAttention does not support fp8 kv-cache on this device.
