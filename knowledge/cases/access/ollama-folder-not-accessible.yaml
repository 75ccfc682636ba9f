title: The Ollama service cannot use its model folder
family: access
engines:
  - ollama
affected: any
signatures:
  - 'ensure path elements are traversable'
  - '(?:mkdir|open) \S{0,200}(?:ollama|blobs|manifests)\S{0,200}: (?:permission denied|read-only file system)'
cause: The service runs as the user ollama, which may not enter or write the folder in OLLAMA_MODELS.
fixes:
  - summary: Give the folder to that user, and make every folder above it traversable (chmod o+x).
    kind: other
    safety: manual
    command: sudo chown -R ollama:ollama "$OLLAMA_MODELS"
sources:
  - https://github.com/ollama/ollama/blob/v0.33.0-rc2/manifest/paths.go
example: |
  Error: mkdir /data/ollama/models: permission denied: ensure path elements are traversable
