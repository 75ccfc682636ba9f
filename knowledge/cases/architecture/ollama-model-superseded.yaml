title: Ollama no longer reads this download of the model
family: architecture
engines: [ollama]
affected: any
signatures:
  - is no longer compatible with your version of Ollama
cause: Ollama changed the layout of this model, and the copy on disk has the old one.
fixes:
  - summary: Re-download the model with ollama pull.
    kind: checkpoint
    safety: manual
    command: ollama pull MODEL
sources:
  - https://github.com/ollama/ollama/blob/v0.13.5/server/routes.go
example: |
  Error: 'llama3.2-vision' is no longer compatible with your version of Ollama
