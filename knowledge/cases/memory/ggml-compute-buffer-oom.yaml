title: The compute buffers do not fit
family: memory
engines:
  - llama.cpp
  - ollama
affected: any
signatures:
  - 'failed to allocate compute (?:pp |tg )?buffers'
  - 'ggml_gallocr_reserve_n\w{0,6}: failed to allocate'
context:
  - 'allocate'
captures:
  - 'allocating (?P<mib>[\d.]+) MiB on device (?P<device>\d+)'
cause: >-
  The weights and cache fit, but the scratch space for one batch does not. It grows with the batch size
  and, without flash attention, with the context.{% if mib %} Device {{ device }} refused {{ (mib / 1024)
  | round(1) }} GiB.{% endif %}
fixes:
  - summary: >-
      Lower the context size ({{ flag("context") }}) and the batch (--ubatch-size, or num_batch in
      Ollama), and turn on --flash-attn.
    kind: args
    safety: tradeoff
    args: {--ubatch-size: '128'}
    gives_up: context
  - summary: >-
      Offload fewer layers with {{ "num_gpu" if engine == "ollama" else "--n-gpu-layers (-ngl)" }}, or
      take a smaller quantization.
    kind: args
    safety: tradeoff
sources:
  - https://github.com/ggml-org/llama.cpp/issues/16725
example: |
  llama_init_from_model: failed to initialize the context: failed to allocate compute pp buffers
