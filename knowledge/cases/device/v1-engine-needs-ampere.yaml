title: The V1 engine is forced on a GPU older than Ampere
family: device
engines:
  - vllm
affected: vllm>=0.8.0,<0.10.2
signatures:
  - 'VLLM_USE_V1=1 is not supported with Compute Capability'
cause: Before 0.10.2, vLLM's V1 engine needs compute capability 8.0, and VLLM_USE_V1=1 forbids falling
  back on V0.
fixes:
  - summary: Use the V0 engine.
    kind: env
    safety: safe
    command: export VLLM_USE_V1=0
    env:
      VLLM_USE_V1: '0'
  - summary: Upgrade vLLM to 0.10.2 or later, whose V1 engine runs on older GPUs.
    kind: package
    safety: risky
    command: pip install -U vllm
sources:
  - https://github.com/vllm-project/vllm/issues/15853
  - https://github.com/sasha0552/pascal-pkgs-ci/issues/48
example: |
  NotImplementedError: VLLM_USE_V1=1 is not supported with Compute Capability < 8.0.
