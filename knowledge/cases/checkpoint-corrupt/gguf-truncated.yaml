title: The GGUF file is cut short
family: checkpoint-corrupt
engines: [llama.cpp, ollama]
affected: any
signatures:
  - 'data is not within the file bounds|model is corrupted or incomplete|unexpectedly reached end of file|failed to read tensor data binary blob|offset\+size .{0,40}?exceeds file size'
captures:
  - 'tensor ''(?P<tensor>[\w.]+)'' data is not within'
cause: The file ends before the data of {{ tensor | default("a tensor", true) }}, so the download, copy or conversion was incomplete.
fixes:
  - summary: 'Check free disk space, delete the file and re-download it (Ollama: ollama rm, then ollama pull); compare its size and SHA-256 checksum with the source.'
    kind: checkpoint
    safety: manual
  - summary: If you made the file, convert or quantize it again. Parts named .part1of2 must first be joined with cat.
    kind: checkpoint
    safety: manual
    operator: {name: join_slices}
sources:
  - https://github.com/ggml-org/llama.cpp/pull/6885
  - https://github.com/ggml-org/llama.cpp/issues/6774
example: |
  llama_model_load: error loading model: tensor 'blk.27.ffn_up.weight' data is not within the file bounds, model is corrupted or incomplete
