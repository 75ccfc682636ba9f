title: TGI's warm-up batch does not fit
family: memory
engines:
  - tgi
affected: any
signatures:
  - 'Not enough memory to handle (?P<tokens>\d+) (?:prefill|total) tokens'
  - 'Not enough memory to handle \W?max_total_tokens'
  - 'You need to decrease \W?--max-batch-(?:prefill|total)-tokens'
cause: >-
  TGI warms up with its largest batch{{ " of %s tokens" % tokens if tokens }}, which does not fit beside
  the weights. It also prints this for other errors during warm-up.
fixes:
  - summary: Lower --max-batch-prefill-tokens, with --max-input-tokens and --max-total-tokens to match.
    kind: args
    safety: tradeoff
    command: --max-batch-prefill-tokens 2048 --max-input-tokens 2047 --max-total-tokens 2048
    gives_up: context
  - summary: Use more GPUs with --num-shard, or a quantized model with --quantize.
    kind: hardware
    safety: manual
sources:
  - https://github.com/huggingface/text-generation-inference/blob/v3.3.7/backends/v3/src/lib.rs
example: |
  RuntimeError: Not enough memory to handle 8192 prefill tokens. You need to decrease `--max-batch-prefill-tokens`
