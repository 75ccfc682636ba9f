title: A rank's slice does not fit Marlin's tiles
family: parallelism
engines:
  - vllm
  - sglang
affected: any
signatures:
  - 'size_per_partition = (?P<part>\d+) is not divisible by\s?min_(?:thread_[nk]|[nk]_threads) = (?P<block>\d+)'
cause: >-
  The Marlin kernel works in tiles of {{ block }}, and each rank's slice of a layer is {{ part }} wide.
fixes:
  - summary: >-
      Lower the tensor parallel size ({{ flag("tp") }}) and use pipeline parallelism for the other GPUs,
      or pad the model's intermediate_size before quantizing.
    kind: args
    safety: tradeoff
    operator: {name: lay_out_again}
    gives_up: gpus
  - summary: >-
      Use the slower plain kernel with --quantization gptq or --quantization awq, or upgrade vLLM, which
      now pads or falls back by itself.
    kind: args
    safety: tradeoff
sources:
  - https://github.com/vllm-project/llm-compressor/issues/57
  - https://github.com/vllm-project/vllm/issues/9913
example: |
  ValueError: Weight input_size_per_partition = 3696 is not divisible by min_thread_k = 128.
