title: The variables that select AMD GPUs disagree
family: device
affected: any
signatures:
  - 'Inconsistent GPU visibility env vars'
  - 'Please use HIP_VISIBLE_DEVICES instead of ROCR_VISIBLE_DEVICES'
  - 'HIP_VISIBLE_DEVICES contains more devices than ROCR_VISIBLE_DEVICES'
  - 'Inconsistent values found\. Please use either HIP_VISIBLE_DEVICES or CUDA_VISIBLE_DEVICES'
cause: More than one of HIP_VISIBLE_DEVICES, ROCR_VISIBLE_DEVICES and CUDA_VISIBLE_DEVICES is set, and
  the engine or Ray refuses the mix.
fixes:
  - summary: Select the GPUs with HIP_VISIBLE_DEVICES alone.
    kind: env
    safety: tradeoff
    env: {ROCR_VISIBLE_DEVICES: null, CUDA_VISIBLE_DEVICES: null}
    command: unset ROCR_VISIBLE_DEVICES CUDA_VISIBLE_DEVICES
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/platforms/rocm.py
  - https://github.com/ray-project/ray/issues/58449
example: |
  ValueError: Inconsistent GPU visibility env vars: HIP_VISIBLE_DEVICES='0,1' vs CUDA_VISIBLE_DEVICES='2,3'.
