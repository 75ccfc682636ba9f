title: The FlashInfer workspace is too small
family: memory
affected: any
signatures:
  - 'Failed to allocate memory for batch_(?:prefill|decode)\w{0,20} with size'
  - 'Buffer overflow when allocating memory for \w+'
  - 'Increase the workspace buffer size'
cause: >-
  FlashInfer plans attention in a buffer of fixed size, and this model and batch need a larger one.
fixes:
  - summary: Enlarge the workspace to 1 GiB.
    kind: env
    safety: tradeoff
    command: export VLLM_FLASHINFER_WORKSPACE_BUFFER_SIZE=1073741824
    engines:
      - vllm
    env:
      VLLM_FLASHINFER_WORKSPACE_BUFFER_SIZE: '1073741824'
  - summary: Enlarge the workspace to 1 GiB.
    kind: env
    safety: tradeoff
    command: export SGLANG_FLASHINFER_WORKSPACE_SIZE=1073741824
    engines:
      - sglang
    env:
      SGLANG_FLASHINFER_WORKSPACE_SIZE: '1073741824'
  - summary: >-
      Upgrade {{ engine_name }}, lower {{ flag("max_seqs") }}, or choose another --attention-backend.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/envs.py
example: |
  RuntimeError: Failed to allocate memory for batch_prefill_tmp_v with size 520093696 and alignment 16 in AlignedAllocator
