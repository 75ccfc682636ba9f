title: flash-attn was built for another torch
family: dependency
affected: any
signatures:
  - 'flash_?attn_?(?:2_|3_)?cuda[\w.-]{0,60}:? undefined symbol'
  - 'flash_attn_3/[\w.]{0,30}: undefined symbol'
cause: The separately installed flash-attn was compiled against another torch version or C++ ABI, so it fails
  on import.
fixes:
  - summary: Reinstall flash-attn, rebuilt to match the installed torch (or take its wheel for this torch,
      CUDA and cxx11abi; for torch 2.6 that is flash-attn==2.7.4.post1).
    kind: package
    safety: risky
    command: FLASH_ATTENTION_FORCE_BUILD=TRUE pip install --force-reinstall --no-deps --no-build-isolation
      --no-cache-dir flash-attn
  - summary: 'Uninstall flash-attn: vLLM and SGLang ship their own attention kernels.'
    kind: package
    safety: risky
    command: pip uninstall -y flash-attn
sources:
  - https://github.com/oobabooga/textgen/issues/4182
  - https://github.com/vllm-project/vllm/issues/8841
  - https://github.com/Dao-AILab/flash-attention/issues/1832
example: |
  ImportError: /srv/env/site-packages/flash_attn_2_cuda.cpython-312-x86_64-linux-gnu.so: undefined symbol: _ZN3c104cuda9SetDeviceEi
