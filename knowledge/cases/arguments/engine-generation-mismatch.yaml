title: VLLM_USE_V1 disagrees with the engine in use
family: arguments
engines:
  - vllm
affected: any
signatures:
  - 'Using V[01] \w*(?:LLMEngine|AsyncLLM\w*), but envs\.VLLM_USE_V1'
  - 'assert envs\.VLLM_USE_V1'
  - '(?:backend only supports|is only supported for) V1'
  - 'is not supported on vLLM V0'
cause: >-
  VLLM_USE_V1 selects one engine generation, and the calling code, a feature or the release requires the
  other. From 0.11 only V1 exists.
fixes:
  - summary: Set VLLM_USE_V1=1, and remove any VLLM_USE_V1=0 from scripts.
    kind: env
    safety: safe
    command: export VLLM_USE_V1=1
    env:
      VLLM_USE_V1: '1'
  - summary: If the calling code needs V0, set VLLM_USE_V1=0 and install the older vLLM that it pins.
    kind: package
    safety: manual
sources:
  - https://github.com/ZJU-REAL/EasySteer/issues/13
  - https://github.com/vllm-project/vllm/blob/v0.10.1/vllm/engine/llm_engine.py
example: |
  ValueError: Using V1 LLMEngine, but envs.VLLM_USE_V1=False. This should not happen.
