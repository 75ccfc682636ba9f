title: A device option names a GPU that is not there
family: arguments
engines:
  - llama.cpp
affected: any
signatures:
  - 'invalid value for main_gpu: \d+'
  - 'argument \W(?:--device|-dev)\W: invalid device'
context:
  - 'device'
cause: The device that the command names is not among those that this build sees.
fixes:
  - summary: >-
      List the devices, and set --main-gpu or --device to one of them. If none is listed, use a build with
      GPU support.
    kind: args
    safety: safe
    command: llama-server --list-devices
  - summary: Leave the choice of device to llama.cpp. If it sees no GPU, the model runs slowly on the CPU.
    kind: args
    safety: tradeoff
    gives_up: gpus
    args:
      --device: false
      --main-gpu: false
sources:
  - https://github.com/ollama/ollama/blob/v0.13.5/llama/llama.cpp/src/llama.cpp
example: |
  llama_model_load_from_file_impl: invalid value for main_gpu: 1 (available devices: 1)
