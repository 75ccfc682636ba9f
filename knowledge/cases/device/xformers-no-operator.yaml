title: xFormers has no attention kernel for this GPU
family: device
affected: any
signatures:
  - 'requires (?:a )?(?:device|GPU) with (?:compute )?capability [<>=]{1,2} ?\(?\d'
unless:
  - 'xFormers wasn.t buil[dt] with CUDA|bf16 is only supported on A100'
cause: None of xFormers' attention operators accepts this GPU with this dtype and head size.
fixes:
  - summary: Upgrade {{ engine_name }}, or install an xformers built for this GPU
      (from source, with TORCH_CUDA_ARCH_LIST).
    kind: package
    safety: risky
    command: '{{ upgrade }}'
  - summary: Use another attention back end (VLLM_ATTENTION_BACKEND; for a vision encoder,
      --mm-encoder-attn-backend TORCH_SDPA), and --dtype float16 before Ampere.
    kind: args
    safety: tradeoff
    args: {--mm-encoder-attn-backend: TORCH_SDPA}
sources:
  - https://github.com/vllm-project/vllm/issues/10662
  - https://github.com/facebookresearch/xformers/issues/1356
example: |
  NotImplementedError: No operator found for `memory_efficient_attention_forward` with inputs: requires device with capability <= (9, 0) but your GPU has capability (12, 0) (too new)
