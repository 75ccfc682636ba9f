title: A flag of the old V0 engine was removed
family: arguments
engines:
  - vllm
affected: any
signatures:
  - 'unrecognized arguments?: (?:\S{1,200} ){0,12}?(?P<option>--(?:swap[-_]space|num[-_]scheduler[-_]steps|use[-_]v2[-_]block[-_]manager|max[-_]seq[-_]len[-_]to[-_]capture|max[-_]context[-_]len[-_]to[-_]capture|worker[-_]use[-_]ray|engine[-_]use[-_]ray|disable[-_]frontend[-_]multiprocessing|disable[-_]async[-_]output[-_]proc|preemption[-_]mode|scheduler[-_]delay[-_]factor|num[-_]lookahead[-_]slots|multi[-_]step[-_]stream[-_]outputs|tokenizer[-_]pool[-_]size|lora[-_]extra[-_]vocab[-_]size|device))(?![\w-])'
context:
  - 'unrecognized argument'
unless:
  - 'launch_server|sglang'
cause: '{{ option }} controlled a part of vLLM that no longer exists.'
fixes:
  - summary: Remove {{ option }}.
    kind: args
    safety: safe
    args:
      '{{ option }}': false
  - summary: If a launcher adds the flag, upgrade the launcher or install the older vLLM that it pins.
    kind: package
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/blob/v0.15.0/vllm/engine/arg_utils.py
example: |
  vllm: error: unrecognized arguments: --num-scheduler-steps 8
