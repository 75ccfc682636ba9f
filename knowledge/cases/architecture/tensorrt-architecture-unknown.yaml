title: TensorRT-LLM does not implement the architecture
family: architecture
engines: [tensorrt-llm]
affected: any
signatures:
  - 'Unknown architecture for AutoModelForCausalLM: (?P<arch>\w+)'
  - model architecture (?P<arch>\w+) is not supported in TRT-LLM
  - 'Unsupported model architecture: (?P<arch>\w+For\w+)'
cause: This TensorRT-LLM release has no {{ arch }} in the back end that was chosen.
fixes:
  - summary: Upgrade TensorRT-LLM to the latest release or container, and use example scripts of the same version.
    kind: package
    safety: risky
  - summary: Use the PyTorch back end, which has more models than the engine builder.
    kind: args
    safety: manual
    command: --backend pytorch
sources:
  - https://github.com/NVIDIA/TensorRT-LLM/issues/5510
  - https://github.com/NVIDIA/TensorRT-LLM/issues/2845
  - https://github.com/NVIDIA/TensorRT-LLM/issues/1116
example: |
  ValueError: Unknown architecture for AutoModelForCausalLM: Glm4MoeForCausalLM
