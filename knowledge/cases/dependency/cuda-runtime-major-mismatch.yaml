title: A wheel was built for another major CUDA version
family: dependency
affected: any
signatures:
  - '(?P<library>libcudart|libcublas(?:Lt)?)\.so\.(?P<major>1\d)(?:\.\d+)?:? cannot open shared object'
  - '(?P<library>libcudart|libcublas(?:Lt)?)\.so\.\S{1,12} not found in the system path'
cause: A binary needs {{ library }} of CUDA {{ major | default("12 or 13", true) }}, but torch or the system
  supplies another CUDA version, or the library is not on the search path.
fixes:
  - summary: "Install the engine's wheel and torch for the same CUDA version: the {{ {11: \"cu118\", 12: \"cu128
      or cu129 (cu121 for old releases)\", 13: \"cu130\"}.get(major | default(12, true), \"matching\") }} build
      of torch, or else the engine's wheel or image that matches your CUDA."
    kind: package
    safety: risky
    command: 'uv pip install --reinstall {{ engine_package }} --torch-backend={{ {11: "cu118", 12:
      "cu129", 13: "cu130"}.get(major | default(0, true), "auto") }}'
    engines:
      - vllm
      - sglang
      - tensorrt-llm
      - tgi
  - summary: Install the CUDA {{ major | default("", true) }} runtime (the toolkit, or nvidia-cuda-runtime
      from pip) and add its lib folder to LD_LIBRARY_PATH.
    kind: env
    safety: manual
    command: export LD_LIBRARY_PATH=/usr/local/cuda/lib64:$LD_LIBRARY_PATH
sources:
  - https://github.com/vllm-project/vllm/issues/1718
  - https://github.com/vllm-project/vllm/issues/36099
  - https://github.com/vllm-project/vllm/issues/52300
example: |
  ImportError: libcudart.so.13: cannot open shared object file: No such file or directory
