title: The model needs a newer Ollama
family: architecture
engines: [ollama]
affected: any
signatures:
  - not supported by your version of Ollama
  - requires a newer version of Ollama
  - may be incompatible with your version of Ollama
cause: The installed Ollama predates this model's architecture or file layout.
fixes:
  - summary: Upgrade Ollama to the latest release and restart its server; ollama -v warns when client and server differ.
    kind: package
    safety: risky
  - summary: If Ollama is current, re-download the model with ollama pull.
    kind: checkpoint
    safety: manual
sources:
  - https://github.com/ollama/ollama/blob/v0.13.5/llm/server.go
example: |
  Error: llama runner process has terminated: this model is not supported by your version of Ollama. You may need to upgrade
