title: Ollama gives up on a slow load
family: distributed
engines:
  - ollama
affected: any
signatures:
  - 'timed out waiting for llama[- ](?:runner|server) to start'
confidence: possible
cause: The runner made no progress for five minutes, usually because the model is read from a slow disk
  or the machine is swapping.
fixes:
  - summary: Allow more time.
    kind: env
    safety: safe
    command: export OLLAMA_LOAD_TIMEOUT=30m
    env:
      OLLAMA_LOAD_TIMEOUT: '30m'
  - summary: Keep the models on a local SSD, or set use_mmap to false.
    kind: other
    safety: manual
sources:
  - https://github.com/ollama/ollama/blob/v0.33.0-rc2/llm/llama_server.go
example: |
  Error: timed out waiting for llama runner to start - progress 0.00 -
