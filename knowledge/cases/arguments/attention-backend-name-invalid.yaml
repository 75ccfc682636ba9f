title: The attention back end named does not exist here
family: arguments
affected: any
signatures:
  - 'Invalid attention backend(?: for \w+, with use_v1| for MLA|:)'
  - 'Invalid value \W\w+\W for VLLM_ATTENTION_BACKEND'
  - 'Unknown attention backend'
  - 'V0 attention backends have been removed'
cause: >-
  The command or VLLM_ATTENTION_BACKEND names an attention back end that this release, engine generation
  or model does not have.
fixes:
  - summary: Unset VLLM_ATTENTION_BACKEND and remove --attention-backend, so that the engine chooses.
    kind: env
    safety: safe
    command: unset VLLM_ATTENTION_BACKEND
    args:
      --attention-backend: false
    env:
      VLLM_ATTENTION_BACKEND:
  - summary: Upgrade {{ engine_name }} if the name comes from newer documentation.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/platforms/xpu.py
example: |
  ValueError: Invalid value 'FLASH' for VLLM_ATTENTION_BACKEND.
