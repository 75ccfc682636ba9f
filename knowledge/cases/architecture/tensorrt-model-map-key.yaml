title: trtllm-build does not know the architecture
family: architecture
engines: [tensorrt-llm]
affected: any
signatures:
  - "KeyError: ['\"](?P<arch>[A-Z]\\w{1,60}(?:ForCausalLM|ForConditionalGeneration|Model))['\"]"
context:
  - MODEL_MAP|tensorrt.llm|trtllm
cause: The checkpoint names {{ arch }}, which the installed TensorRT-LLM lacks. The conversion script is often newer than the package.
fixes:
  - summary: Upgrade TensorRT-LLM to the latest release, or convert again with the example scripts of the installed version.
    kind: package
    safety: risky
sources:
  - https://github.com/NVIDIA/TensorRT-LLM/issues/2141
example: |2
      model_cls = MODEL_MAP[architecture]
  KeyError: 'Qwen2ForCausalLM'
