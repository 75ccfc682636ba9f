title: Mistral's tokenizer meets code that needs a Hugging Face one
family: tokenizer
engines: [vllm, sglang]
affected: any
signatures:
  - Mistral(?:Common)?(?:Tokenizer|Backend)\W{0,3} (?:object )?has no attribute \W{0,3}\w+
  - are not supported by \W{0,3}MistralCommon\w+
cause: The tokenizer was loaded through mistral-common, but the model's Hugging Face processor or another component needs the Hugging Face tokenizer interface.
fixes:
  - summary: 'Keep to one format: --tokenizer-mode auto (hf in recent releases) for Hugging Face weights, or --tokenizer-mode mistral --config-format mistral --load-format mistral for the original ones.'
    kind: args
    safety: tradeoff
    args: {--tokenizer-mode: auto}
  - summary: Upgrade {{ engine_name }} to the latest release, together with mistral-common.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
sources:
  - https://github.com/vllm-project/vllm/issues/16292
  - https://github.com/vllm-project/vllm/issues/31792
  - https://github.com/vllm-project/vllm/pull/54192
example: |
  AttributeError: 'MistralTokenizer' object has no attribute 'init_kwargs'
