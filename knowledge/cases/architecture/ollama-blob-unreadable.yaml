title: Ollama cannot load the model's blob
family: architecture
engines: [ollama]
affected: any
signatures:
  - 'error loading model \S{0,200}?sha256[-:]'
  - 'unable to load model: .{0,200}?sha256[-:]'
confidence: possible
generic: true
cause: Ollama's runner refused the file. Most often this release does not know the model's architecture; the server log names the reason just above this line.
fixes:
  - summary: Upgrade Ollama to the latest release, and prefer the model from the Ollama library to an imported GGUF.
    kind: package
    safety: risky
  - summary: Remove the model and download it again with ollama pull, in case the blob is damaged.
    kind: checkpoint
    safety: manual
    command: ollama rm MODEL && ollama pull MODEL
sources:
  - https://github.com/ollama/ollama/issues/16014
  - https://github.com/ollama/ollama/issues/11663
example: |
  Error: 500 Internal Server Error: unable to load model: /var/lib/ollama/models/blobs/sha256-0a1b2c3d
