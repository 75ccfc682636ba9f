title: A layer's shape does not fit the Marlin kernel
family: quantization
affected: any
signatures:
  - 'size_[nk] = \d+,? is not divisible by (?:tile_[nk]_size|min_thread_[nk])'
  - 'Invalid thread config: '
  - 'prob_[mnk] = \d+ is not divisible by thread_[mnk]'
  - 'Unsupported shapes: MNK'
cause: >-
  Marlin works in tiles of 64 and 128, and one quantized layer, often in a vision tower or a gate, has
  another width on each rank.
fixes:
  - summary: Upgrade {{ engine_name }}, which pads such layers, or lower the tensor parallel size.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
  - summary: Quantize again with that layer in the ignore list, or serve an unquantized checkpoint.
    kind: checkpoint
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/issues/38022
  - https://github.com/vllm-project/vllm/pull/37296
example: |
  RuntimeError: size_n = 4304 is not divisible by tile_n_size = 64
