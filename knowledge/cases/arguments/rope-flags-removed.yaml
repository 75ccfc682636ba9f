title: The RoPE flags moved into --hf-overrides
family: arguments
engines:
  - vllm
affected: any
signatures:
  - 'unrecognized arguments?: (?:\S{1,200} ){0,12}?(?P<option>--(?:rope[-_]scaling|rope[-_]theta))(?![\w-])'
context:
  - 'unrecognized argument'
unless:
  - 'launch_server|sglang'
cause: "{{ option }} was removed in favour of overriding the model's config."
fixes:
  - summary: >-
      Pass the same values through --hf-overrides, as rope_parameters (rope_scaling in older configs).
    kind: args
    safety: safe
    operator: {name: respell_option, arguments: {flag: '{{ option }}'}}
    command: "--hf-overrides '{\"rope_parameters\": {\"rope_type\": \"yarn\", \"factor\": FACTOR, \"original_max_position_embeddings\": LENGTH}}'"
example: |
  vllm: error: unrecognized arguments: --rope-scaling {"rope_type":"yarn"}
