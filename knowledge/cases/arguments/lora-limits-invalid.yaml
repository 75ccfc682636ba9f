title: The LoRA limits are not allowed values
family: arguments
affected: any
signatures:
  - 'max_lora_rank \(\d+\) must be one of'
  - 'max_cpu_loras \(\d+\) must be >= max_loras'
  - 'specify both --max-lora-rank and --lora-target-modules'
  - 'max_loaded_loras should be greater'
  - 'number of LoRA paths should not exceed'
cause: >-
  The LoRA options contradict each other, or --max-lora-rank is not one of the sizes that the kernels are
  built for.
fixes:
  - summary: >-
      Round --max-lora-rank up to an allowed size, and set the other LoRA limits as the message says.
    kind: args
    safety: safe
    operator: {name: respell_value, arguments: {flag: --max-lora-rank}}
  - summary: Upgrade {{ engine_name }} for larger ranks, or merge the adapter into the model.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
sources:
  - https://github.com/vllm-project/vllm/blob/v0.10.1/vllm/config/__init__.py
example: |
  ValueError: max_lora_rank (48) must be one of (8, 16, 32, 64).
