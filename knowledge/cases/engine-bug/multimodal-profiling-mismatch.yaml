title: The warm-up's dummy input does not match its placeholders
family: engine-bug
engines:
  - vllm
affected: any
signatures:
  - 'Attempted to assign [\d x+=]{1,200}multimodal tokens to \d+ placeholders'
  - 'Expected there to be \d+ prompt (?:updates|replacements|placeholders) corresponding to'
  - 'The processed dummy data has a total of'
context:
  - 'profil|dummy|determine_num_available|encoder_budget'
confidence: possible
cause: >-
  vLLM's count of image tokens for its dummy input differs from what the processor or encoder produces.
  The two have drifted apart between versions, or the context cuts the input short.
fixes:
  - summary: Upgrade vLLM, together with the transformers version that it was released with.
    kind: package
    safety: risky
    command: pip install -U vllm
  - summary: >-
      Raise --max-model-len, or lower --limit-mm-per-prompt, so that the dummy input is not truncated.
    kind: args
    safety: tradeoff
sources:
  - https://github.com/vllm-project/vllm/issues/18556
  - https://github.com/zai-org/GLM-V/issues/89
example: |2
    File "vllm/worker/model_runner.py", line 1300, in profile_run
  ValueError: Attempted to assign 64 = 64 multimodal tokens to 4096 placeholders
