title: The model has no tokenizer files
family: tokenizer
affected: any
signatures:
  - Can.t load tokenizer for
  - doesn.t have a tokenizer
  - unknown tokenizer format
  - (?:No such file or directory|File not found|Not found):? .{0,300}?tokenizer\.(?:json|model)\b
  - Unable to load vocabulary from file
unless:
  - ConnectionError|GatedRepo|couldn.t connect
cause: No usable tokenizer files were found at the model path. Training checkpoints often lack them.
fixes:
  - summary: "Use the base model's tokenizer with {{ {\"sglang\": \"--tokenizer-path\", \"tgi\": \"--tokenizer-name\"}.get(engine, \"--tokenizer\") }}."
    kind: args
    safety: manual
    command: '{{ {"sglang": "--tokenizer-path", "tgi": "--tokenizer-name"}.get(engine, "--tokenizer") }} BASE_MODEL'
  - summary: Copy the base model's tokenizer files (tokenizer.json, tokenizer_config.json, tokenizer.model, or vocab.json and merges.txt) into the folder, or re-download them.
    kind: checkpoint
    safety: manual
    operator: {name: restore_tokenizer}
sources:
  - https://github.com/huggingface/transformers/blob/v5.20.2/src/transformers/tokenization_utils_base.py
  - https://github.com/huggingface/text-generation-inference/issues/238
  - https://github.com/ollama/ollama/blob/v0.13.5/convert/tokenizer.go
example: |
  OSError: Can't load tokenizer for '/srv/llm/step-400'.
