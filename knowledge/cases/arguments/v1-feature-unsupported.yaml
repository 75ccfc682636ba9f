title: An option is not available in the V1 engine
family: arguments
engines:
  - vllm
affected: any
signatures:
  - 'VLLM_USE_V1=1 is not supported with (?P<feature>[\w -]{1,60})'
  - '(?:is not supported|not yet supported) (?:\(and not needed\) )?(?:on|in|by|with) (?:the )?(?:vLLM )?V1\b'
  - 'V1 does not (?:yet )?support'
cause: >-
  The V1 engine is forced on or is the only one, and this release of it lacks {{ feature or "a feature
  that the command asks for" }}.
fixes:
  - summary: >-
      Unset VLLM_USE_V1 (or set VLLM_USE_V1=0) so that vLLM can fall back to V0, which exists up to 0.10.
    kind: env
    safety: safe
    command: unset VLLM_USE_V1
    env:
      VLLM_USE_V1:
  - summary: Upgrade vLLM, or remove the option.
    kind: package
    safety: risky
    command: pip install -U vllm
sources:
  - https://github.com/vllm-project/vllm/blob/v0.10.1/vllm/engine/arg_utils.py
example: |
  NotImplementedError: VLLM_USE_V1=1 is not supported with --kv-cache-dtype.
