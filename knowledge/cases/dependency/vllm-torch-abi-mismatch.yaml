title: vLLM's extension was built for another torch
family: dependency
engines:
  - vllm
affected: any
signatures:
  - 'vllm[/\\][\w/.-]{0,80}\.so: undefined symbol:? (?P<symbol>_Z\w{0,12}(?:c10|torch|2at|caffe2)\w*|(?:aoti_)?torch_\w+)'
cause: "vLLM's compiled extension needs {{ symbol }}, which the installed torch lacks: it was built against another
  torch version or CUDA build."
fixes:
  - summary: Reinstall vLLM in a fresh environment, so that it installs the matching torch version that it
      pins, and do not upgrade or downgrade torch afterwards.
    kind: package
    safety: risky
    command: uv pip install --reinstall vllm --torch-backend=auto
  - summary: To keep this torch, rebuild vLLM from source against it, after removing the old build folder and
      .so files.
    kind: package
    safety: risky
    command: python use_existing_torch.py && pip install --no-build-isolation -e .
sources:
  - https://github.com/vllm-project/vllm/issues/13608
  - https://github.com/vllm-project/vllm/issues/1344
example: |
  ImportError: /srv/env/lib/python3.12/site-packages/vllm/_C.abi3.so: undefined symbol: _ZN3c104cuda9SetDeviceEab
