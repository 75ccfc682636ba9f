title: A tokenizer file is not valid JSON
family: checkpoint-corrupt
affected: any
signatures:
  - 'Exception: (?:expected value|EOF while parsing \w+ \w+) at line \d+ column \d+'
  - '(?:tokenization_\w{1,30}\.py|get_tokenizer_config).{0,900}?JSONDecodeError'
cause: tokenizer.json or tokenizer_config.json is empty, cut short or a Git LFS pointer.
fixes:
  - summary: 'Re-download the tokenizer files, or run git lfs pull: large tokenizer.json files are kept in Git LFS.'
    kind: checkpoint
    safety: manual
    operator: {name: restore_tokenizer}
    command: hf download REPO_ID tokenizer.json tokenizer_config.json --force-download
  - summary: Take the tokenizer from the base model.
    kind: args
    safety: manual
    command: '{{ "--tokenizer-path" if engine == "sglang" else "--tokenizer" }} BASE_MODEL'
    engines: [vllm, sglang]
sources:
  - https://github.com/huggingface/transformers/blob/v4.57.3/src/transformers/tokenization_utils_fast.py
example: |2
      fast_tokenizer = TokenizerFast.from_file(fast_tokenizer_file)
  Exception: expected value at line 1 column 1
