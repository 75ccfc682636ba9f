title: The adapter's rank exceeds --max-lora-rank
family: arguments
engines:
  - vllm
affected: any
signatures:
  - 'LoRA rank (?P<rank>\d+) is greater than max_lora_rank (?P<limit>\d+)'
cause: The adapter has rank {{ rank }}, and slots were reserved for {{ limit }}.
fixes:
  - summary: Raise --max-lora-rank (max_lora_rank) to at least {{ rank }}.
    kind: args
    safety: safe
    command: --max-lora-rank {{ [8, 16, 32, 64, 128, 256, 512, rank] | select("ge", rank) | first }}
    args:
      --max-lora-rank: '{{ [8, 16, 32, 64, 128, 256, 512, rank] | select("ge", rank) | first }}'
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/lora/peft_helper.py
example: |
  ValueError: LoRA rank 64 is greater than max_lora_rank 16.
