title: Tensor splitting is asked for, and llama.cpp sees no GPU
family: parallelism
engines:
  - llama.cpp
affected: any
signatures:
  - 'SPLIT_MODE_TENSOR needs >= \d+ devices'
cause: --split-mode tensor divides each matrix among GPUs, and this build sees none.
fixes:
  - summary: Split by layers, which needs no GPU. Without one the model runs slowly on the CPU.
    kind: args
    safety: tradeoff
    gives_up: gpus
    command: --split-mode layer
    args:
      --split-mode: layer
  - summary: If the host has GPUs, list what llama.cpp sees, and use a build with their back end.
    kind: package
    safety: manual
    command: llama-server --list-devices
sources:
  - https://github.com/ggml-org/llama.cpp/issues/24015
example: |
  llama_prepare_model_devices: LLAMA_SPLIT_MODE_TENSOR needs >= 1 devices
