title: The offloaded layers do not fit on the GPU
family: memory
engines:
  - llama.cpp
  - ollama
affected: any
signatures:
  - 'unable to allocate (?!CPU|CUDA_Host)\w+ buffer'
  - 'error loading model: failed to allocate buffer'
  - 'cudaMalloc failed: out of memory'
  - 'ErrorOutOfDeviceMemory'
  - 'Device memory allocation of size \d+ failed'
  - 'alloc_tensor_range: failed to allocate (?!CPU)'
unless:
  - 'for (?:kv|rs|self-attention) cache|failed to allocate compute|ggml_gallocr_reserve_n'
captures:
  - 'allocating (?P<mib>[\d.]+) MiB on device (?P<device>\d+)'
cause: >-
  The layers assigned to a GPU are larger than its free memory.{% if mib %} Device {{ device }} refused {{
  (mib / 1024) | round(1) }} GiB.{% endif %}
fixes:
  - summary: >-
      Offload fewer layers with {{ "num_gpu" if engine == "ollama" else "--n-gpu-layers (-ngl)" }}, keep
      MoE experts on the CPU (--n-cpu-moe), or rebalance several GPUs with --tensor-split. The rest runs
      slower on the CPU.
    kind: args
    safety: tradeoff
  - summary: >-
      Take a smaller model or quantization, lower the context size ({{ flag("context") }}), and free GPU
      memory and system RAM held by other programs.
    kind: other-model
    safety: manual
sources:
  - https://github.com/ggml-org/llama.cpp/issues/20431
  - https://github.com/ollama/ollama/issues/5958
example: |
  llama_model_load: error loading model: unable to allocate CUDA0 buffer
