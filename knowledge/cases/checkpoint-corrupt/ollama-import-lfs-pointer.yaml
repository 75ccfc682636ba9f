title: ollama create was given a Git LFS pointer
family: checkpoint-corrupt
engines: [ollama]
affected: any
signatures:
  - 'unsupported content type: text/(?:plain|html)'
  - invalid character \W{0,3}v\W{0,3} looking for beginning of value
cause: One of the files is a short text, usually a Git LFS pointer, instead of the weights or tokenizer.
fixes:
  - summary: Run git lfs pull in the clone, or re-download the files with hf download, and run ollama create again.
    kind: checkpoint
    safety: manual
sources:
  - https://github.com/ollama/ollama/issues/5600
  - https://github.com/ollama/ollama/issues/8726
example: |
  transferring model data
  Error: unsupported content type: text/plain; charset=utf-8
