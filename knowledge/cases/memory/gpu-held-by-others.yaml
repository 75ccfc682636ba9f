title: Other processes hold the GPU memory
family: memory
affected: any
signatures:
  - '(?:CUDA|HIP|NPU|XPU|MUSA) out of memory'
  - '(?:CUDA|HIP|ROCm|Triton)(?: runtime)? error:? (?:\[\w+\]:? |\d+ at \S{1,200} )?out of memory'
  - 'torch\.(?:cuda\.)?OutOfMemoryError'
context:
  - 'Of the allocated memory (?P<own>0 bytes|[\d.]+ [KM]iB) is allocated by PyTorch'
  - 'of which [\d.]+ (?:bytes|[KM]iB) is free'
captures:
  - 'Tried to allocate (?P<asked>[\d.]+ [KMG]iB)'
  - 'total capaci?ty of (?P<total>[\d.]+ GiB) of which (?P<free>[\d.]+ \w+) is free'
cause: >-
  This process had allocated only {{ own }} when the GPU ran out, so something else holds the memory:
  another job, or an earlier server that did not exit.{% if asked and free %} It asked for {{ asked }}
  with {{ free }} of {{ total }} free.{% endif %}
fixes:
  - summary: >-
      Free the GPU: stop the other processes that nvidia-smi lists, or pick an idle GPU with
      CUDA_VISIBLE_DEVICES.
    kind: other
    safety: manual
    command: nvidia-smi
  - summary: >-
      If the GPU must be shared, lower {{ flag("memory_fraction") }} for each engine on it, or use more
      GPUs.
    kind: args
    safety: tradeoff
    operator: {name: fit_memory}
sources:
  - https://github.com/vllm-project/vllm/issues/2248
example: |
  torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 1.02 GiB. GPU 0 has a total capacity of 79.15 GiB of which 602.00 MiB is free. Process 4120 has 77.90 GiB memory in use. Of the allocated memory 20.00 MiB is allocated by PyTorch.
