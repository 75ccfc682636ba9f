title: A compiled vLLM operator is not registered
family: dependency
engines:
  - vllm
affected: any
signatures:
  - '_?OpNamespace\W{1,4}_?(?:C|moe_C|rocm_C|C_cache_ops|C_utils|C_cuda_utils|C_custom_ar|vllm_fa\d_C)\W{0,2} (?:object
    )?has no attribute \W{0,2}(?P<op>\w+)'
  - 'operator _(?:moe_)?C::(?P<op>\w+) does not exist'
  - 'name \W?(?:vllm_)?(?:cache_)?ops\W? is not defined'
cause: vLLM's compiled extension did not load or is older than its Python code, so the operator {{ op |
  default("that it calls", true) }} is missing. An earlier "Failed to import from vllm._C" line gives the
  reason.
fixes:
  - summary: Reinstall vLLM in a fresh environment with its matching torch; in a source checkout, delete
      build/ and the old .so files and rebuild from source.
    kind: package
    safety: risky
    command: pip install --force-reinstall --no-cache-dir vllm
  - summary: Use the build for your hardware (VLLM_TARGET_DEVICE=cpu or rocm; the default wheel is for CUDA),
      upgrade vLLM, and run outside the source directory.
    kind: package
    safety: risky
sources:
  - https://github.com/vllm-project/vllm/issues/5454
  - https://github.com/vllm-project/vllm/issues/13593
  - https://github.com/vllm-project/vllm/issues/23916
example: |
  AttributeError: '_OpNamespace' '_moe_C' object has no attribute 'topk_softmax'
