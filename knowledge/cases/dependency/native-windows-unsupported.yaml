title: The engine does not run on native Windows
family: dependency
engines:
  - vllm
  - sglang
affected: any
signatures:
  - 'No module named \W{0,2}(?:uvloop|resource|fcntl|vllm\._?C|triton|sgl_kernel)\b(?<![a-z]_triton)'
  - 'uvloop does not support Windows'
context:
  - '\b[A-Z]:\\|\bwin(?:32|_amd64)\b|support Windows|No module named \W{0,2}(?:resource|fcntl)\b'
cause: The engine needs Linux-only modules and kernels, which a native Windows install does not have.
fixes:
  - summary: 'Run it on Linux: under WSL2, or in the official Docker image.'
    kind: other
    safety: manual
    command: wsl --install
  - summary: For native Windows, use llama.cpp or Ollama with a GGUF of the model.
    kind: other
    safety: manual
sources:
  - https://github.com/zai-org/Open-AutoGLM/issues/54
  - https://github.com/vllm-project/vllm/issues/14714
example: |
  File "E:\envs\chat\Lib\site-packages\vllm\entrypoints\cli\serve.py", line 8, in <module>
  ModuleNotFoundError: No module named 'uvloop'
