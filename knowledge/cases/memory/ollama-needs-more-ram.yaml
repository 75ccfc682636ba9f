title: Ollama expects the model not to fit
family: memory
engines:
  - ollama
affected: any
signatures:
  - 'model requires more system memory(?: \((?P<needed>[\d.]+ \w+)\) than is available \((?P<free>[\d.]+ \w+)\))?'
  - 'requested model .{0,120}is too large for this system'
  - 'memory layout cannot be allocated'
  - 'model request too large for system'
cause: >-
  Ollama estimates that the weights and context need {{ "%s of system memory, and %s is free" % (needed,
  free) if needed else "more memory than is free" }}.
fixes:
  - summary: >-
      Run a smaller model or quantization, or lower the context size (num_ctx) and OLLAMA_NUM_PARALLEL.
    kind: args
    safety: tradeoff
  - summary: Free system RAM or add RAM or swap; in Docker or WSL, raise the memory limit.
    kind: hardware
    safety: manual
sources:
  - https://github.com/ollama/ollama/blob/v0.13.5/llm/server.go
example: |
  Error: model requires more system memory (19.4 GiB) than is available (11.2 GiB)
