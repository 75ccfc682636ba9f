title: gpt-oss downloads a vocabulary at start-up
family: access
affected: any
signatures:
  - 'error downloading or loading vocab file'
  - 'failed to download or load vocab file'
cause: The harmony library fetches its tiktoken vocabulary from the internet, apart from the model, and
  could not reach or store it.
fixes:
  - summary: Download o200k_base.tiktoken and cl100k_base.tiktoken beforehand, and name their folder (or
      a writable cache in TIKTOKEN_RS_CACHE_DIR).
    kind: env
    safety: manual
    command: export TIKTOKEN_ENCODINGS_BASE=/path/to/encodings
sources:
  - https://github.com/vllm-project/vllm/issues/22525
example: |
  openai_harmony.HarmonyError: error downloading or loading vocab file: failed to download or load vocab file
