title: llama.cpp divides by a GPU's free memory, which is zero
family: memory
engines: [llama.cpp]
affected: any
signatures:
  - 'error loading model: (?:invalid vector subscript|vector::_M_range_check)'
context:
  - 'draft|\bmtp\b|dflash'
confidence: possible
cause: >-
  The main model has filled the GPU before the draft model is loaded. llama.cpp splits layers by free memory,
  and with none left it looks up a device that does not exist.
fixes:
  - summary: Give the split yourself with --tensor-split, such as 1 for one GPU, and leave room for the draft with a lower --ctx-size or a higher --n-cpu-moe.
    kind: args
    safety: manual
  - summary: Run without the draft model by removing --model-draft and --spec-type. Generation is slower.
    kind: args
    safety: manual
sources:
  - https://github.com/ggml-org/llama.cpp/issues/27717
example: |
  srv load_model: loading draft model 'small.gguf'
  llama_model_load: error loading model: invalid vector subscript
