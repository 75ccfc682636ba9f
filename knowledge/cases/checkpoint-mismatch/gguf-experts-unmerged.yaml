title: The GGUF stores each expert separately
family: checkpoint-mismatch
engines: [llama.cpp, ollama]
affected: any
signatures:
  - 'missing tensor [''"`]?blk\.0\.ffn_(?:down|gate|up)_exps'
cause: This is an early MoE conversion with one tensor per expert. Current builds read only merged expert tensors.
fixes:
  - summary: Download a more recent GGUF of the model, or reconvert it.
    kind: checkpoint
    safety: manual
    operator: {name: stack_experts}
    command: python convert_hf_to_gguf.py MODEL_DIR --outfile model.gguf
  - summary: Run the file with an older llama.cpp build from 2024.
    kind: package
    safety: risky
sources:
  - https://github.com/nicknochnack/FakeServer/issues/6
example: |
  llama_model_load: error loading model: missing tensor 'blk.0.ffn_gate_exps.weight'
