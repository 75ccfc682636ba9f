title: A sleeping engine cannot get its memory back
family: memory
affected: any
signatures:
  - 'out of memory at \S{0,80}cumem_allocator'
  - 'torch_memory_saver.{0,120}out of memory'
context:
  - 'out of memory'
cause: >-
  The engine maps its weights and cache through the sleep-mode allocator, and a trainer or another process
  on the same GPU now holds that memory.
fixes:
  - summary: >-
      Lower {{ flag("memory_fraction") }} of the rollout engine so that it and the trainer fit together.
    kind: args
    safety: tradeoff
    command: '{{ flag("memory_fraction") }} 0.5'
    args:
      '{{ flag("memory_fraction") }}': '0.5'
  - summary: >-
      Offload the trainer's parameters and optimizer, or lower its batch size, before waking the engine;
      or use more GPUs with a larger {{ flag("tp") }}.
    kind: other
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/pull/11743
example: |
  RuntimeError: CUDA Error: out of memory at /build/csrc/cumem_allocator.cpp:62
