title: DeepSeek sparse attention on a GPU without kernels for it
family: device
affected: any
signatures:
  - 'No valid attention backend found.{0,600}?use_sparse=True'
  - '(?:FlashMLA Sparse|Sparse (?:MLA|Attention)[\w ]{0,20}) is (?:only supported on|not supported on)'
  - 'deepgemm/csrc/apis/(?:attention|hyperconnection)\.hpp:\d+\W{1,3}Unsupported architecture'
cause: The model uses sparse attention (DeepSeek-V3.2, GLM-5 and their kin). This release has kernels
  for it only on Hopper and data-centre Blackwell, not on Ampere, Ada or SM120.
fixes:
  - summary: Serve it on Hopper (H100, H200) or B200 GPUs, or choose a model without sparse attention.
    kind: hardware
    safety: manual
  - summary: Upgrade {{ engine_name }}; newer releases and nightly builds add sparse
      kernels for further GPUs.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
sources:
  - https://github.com/vllm-project/vllm/issues/45317
  - https://github.com/vllm-project/vllm/pull/38476
  - https://github.com/sgl-project/sglang/issues/26087
example: |
  ValueError: No valid attention backend found for cuda with AttentionSelectorConfig(head_size=576, use_mla=True, use_sparse=True).
