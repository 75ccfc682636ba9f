title: TensorRT-LLM's compiled bindings do not load
family: dependency
engines:
  - tensorrt-llm
affected: any
signatures:
  - 'tensorrt_llm/[\w/.-]{0,80}: undefined symbol'
  - 'No module named \W{0,2}tensorrt(?:_llm\.bindings|_bindings|_libs)?\W{0,2}(?: |$)'
  - 'libnvinfer\w*\.so[\d.]*:? cannot open shared object'
  - 'FATAL: Decoding operators failed to load'
cause: The TensorRT-LLM binaries do not match the installed torch or TensorRT, or a source checkout shadows
  the installed wheel.
fixes:
  - summary: Reinstall tensorrt_llm with the matching torch and TensorRT versions that it pins, or use the NGC
      release container.
    kind: package
    safety: risky
  - summary: Run from outside the source directory, or rebuild the wheel from source against this torch.
    kind: other
    safety: manual
sources:
  - https://github.com/NVIDIA/TensorRT-LLM/issues/680
  - https://github.com/NVIDIA/TensorRT-LLM/issues/167
example: |
  ModuleNotFoundError: No module named 'tensorrt_llm.bindings'
