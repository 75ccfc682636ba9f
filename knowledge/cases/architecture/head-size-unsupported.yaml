title: No attention kernel has the model's head size
family: architecture
engines: [vllm, sglang]
affected: any
signatures:
  - head.size \(?(?P<size>\d+)\)? is not supported
  - Unsupported head (?:size|dim\w*):? (?P<size>\d+)
  - failed to dispatch head_dim (?P<size>\d+)
confidence: possible
cause: The model's attention heads have {{ size }} dimensions, and the chosen attention back end has no kernel for that size.
fixes:
  - summary: Upgrade {{ engine_name }} to the latest release, whose kernels cover more head sizes.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
  - summary: 'Choose a back end that takes this size: in vLLM, --attention-backend TRITON_ATTN or FLEX_ATTENTION (older releases: VLLM_ATTENTION_BACKEND=XFORMERS); in SGLang, --attention-backend triton.'
    kind: args
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/issues/3952
  - https://github.com/vllm-project/vllm/issues/302
  - https://github.com/vllm-project/vllm/pull/17219
example: |
  ValueError: Head size 160 is not supported by PagedAttention. Supported head sizes are: [64, 80, 96].
