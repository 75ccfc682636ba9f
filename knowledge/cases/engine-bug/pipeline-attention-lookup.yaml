title: The attention set-up looks for layers of another stage
family: engine-bug
engines:
  - vllm
affected: any
signatures:
  - 'KeyError\)?: \W[\w.]{0,60}layers\.\d+\.(?:self_attn\.attn|linear_attn|mixer)[\''"]'
cause: >-
  Each worker receives the cache layout of all pipeline stages and looks up layers that it does not hold.
  This was seen with Ray across nodes, from vLLM 0.16.0.
fixes:
  - summary: Upgrade vLLM to a release that skips the other stages' layers.
    kind: package
    safety: risky
    command: pip install -U vllm
  - summary: Run without pipeline parallelism, using tensor parallelism instead.
    kind: args
    safety: tradeoff
    command: '{{ flag("pp") }} 1'
    args:
      '{{ flag("pp") }}': '1'
    gives_up: gpus
sources:
  - https://github.com/vllm-project/vllm/pull/36243
  - https://github.com/vllm-project/vllm/issues/40649
example: |
  KeyError: 'model.layers.20.self_attn.attn'
