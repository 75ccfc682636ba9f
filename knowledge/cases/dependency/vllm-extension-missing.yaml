title: vLLM's compiled extension is absent
family: dependency
engines:
  - vllm
affected: any
signatures:
  - 'ModuleNotFoundError: No module named \W{0,2}vllm\._?(?:C|moe_C|C_stable_libtorch|core_C|rocm_C)\b'
  - 'cannot import name \W{0,2}(?:cuda_utils|cache_ops|activation_ops|attention_ops|pos_encoding_ops)\W{0,2} from
    \W{0,2}(?:partially initialized module \W?)?vllm'
  - 'Failed to import from vllm\._C with ModuleNotFoundError'
  - '^No module named \W{0,2}vllm\._?C\b'
unless:
  - '[A-Z]:\\[\w\\. -]{0,120}site-packages'
cause: 'Python imported a vllm folder with no compiled extension: a source checkout in the working directory shadows
  the installed package, or the install built nothing.'
fixes:
  - summary: Run from another directory, outside the vLLM source checkout (or rename the local vllm folder),
      so that the installed package is imported.
    kind: other
    safety: manual
  - summary: Build and install the checkout, or reinstall the vLLM wheel on Linux (WSL on Windows); a machine
      with no GPU needs the CPU build (VLLM_TARGET_DEVICE=cpu).
    kind: package
    safety: risky
    command: VLLM_USE_PRECOMPILED=1 pip install -e .
sources:
  - https://github.com/vllm-project/vllm/issues/1814
  - https://github.com/vllm-project/vllm/issues/15592
example: |
  ModuleNotFoundError: No module named 'vllm._C'
