title: The tokenizer's vocabulary file is missing
family: tokenizer
affected: any
signatures:
  - expected str, bytes or os\.PathLike object, not NoneType
  - 'TypeError: not a string'
  - path should be string, bytes, os\.PathLike or integer, not NoneType
  - NoneType\W{0,3} object has no attribute \W{0,3}endswith
context:
  - vocab_file|merges_file|tokenization_\w+\.py|sentencepiece|convert_slow_tokenizer|TypeError. not a string
cause: 'The tokenizer class got no path for its vocabulary: tokenizer.model, vocab.json or merges.txt is missing, or a slow tokenizer was asked of a model that has only tokenizer.json.'
fixes:
  - summary: Copy the base model's tokenizer files (tokenizer.json, tokenizer_config.json, tokenizer.model, or vocab.json and merges.txt) into the folder, or re-download them.
    kind: checkpoint
    safety: manual
    operator: {name: restore_tokenizer}
  - summary: "Use the base model's tokenizer with {{ {\"sglang\": \"--tokenizer-path\", \"tgi\": \"--tokenizer-name\"}.get(engine, \"--tokenizer\") }}, and leave --tokenizer-mode at auto."
    kind: args
    safety: manual
    command: '{{ {"sglang": "--tokenizer-path", "tgi": "--tokenizer-name"}.get(engine, "--tokenizer") }} BASE_MODEL'
sources:
  - https://github.com/vllm-project/vllm/issues/23152
  - https://github.com/hiyouga/LlamaFactory/issues/365
example: |2
      with open(vocab_file, encoding="utf-8") as handle:
  TypeError: expected str, bytes or os.PathLike object, not NoneType
