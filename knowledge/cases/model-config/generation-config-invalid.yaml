title: generation_config.json holds invalid values
family: model-config
affected: any
signatures:
  - GenerationConfig is invalid
  - Invalid \W{0,3}cache_implementation
  - is not a valid argument of \W{0,3}GenerationConfig
  - generation_config\.json\W{0,3} is not a valid JSON
context:
  - generation.?config|cache_implementation
cause: transformers rejects the contents of generation_config.json.
fixes:
  - summary: Correct or remove the named setting in generation_config.json, or re-download the file.
    kind: config
    safety: manual
  - summary: Ignore the file and use vLLM's sampling defaults.
    kind: args
    safety: tradeoff
    command: --generation-config vllm
    args:
      --generation-config: vllm
    engines: [vllm]
sources:
  - https://github.com/huggingface/transformers/blob/v5.20.2/src/transformers/generation/configuration_utils.py
example: |
  ValueError: Invalid `cache_implementation` (paged_v2). Choose one of: static
