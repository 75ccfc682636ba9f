title: The weights fill SGLang's static memory share
family: memory
engines:
  - sglang
affected: any
signatures:
  - 'Not enough memory\. Please try to increase --mem-fraction-static'
  - 'leave no GPU memory for the KV cache'
  - 'Memory pool size is too small'
  - 'max_running_request is zero'
  - 'cannot fit ONE worst-case request'
captures:
  - 'Raise --mem-fraction-static above (?P<least>0\.\d+)'
cause: >-
  --mem-fraction-static has to cover the weights and the KV cache, and the weights alone use it up.
fixes:
  - summary: >-
      Raise --mem-fraction-static, which leaves less for activations, and stop other processes on the GPU.
    kind: args
    safety: tradeoff
    command: --mem-fraction-static {{ "%.2f" % ([least + 0.04, 0.97] | min) if least else "0.92" }}
    args:
      --mem-fraction-static: '{{ "%.2f" % ([least + 0.04, 0.97] | min) if least else "0.92" }}'
  - summary: >-
      Spread the model over more GPUs with a larger --tp-size, or serve a quantized or smaller checkpoint.
    kind: hardware
    safety: manual
sources:
  - https://github.com/sgl-project/sglang/issues/4330
  - https://github.com/sgl-project/sglang/blob/v1.0.1/python/sglang/srt/mem_cache/kv_cache_configurator.py
example: |
  RuntimeError: Not enough memory. Please try to increase --mem-fraction-static.
