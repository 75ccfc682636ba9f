title: Conda's MKL conflicts with GNU OpenMP
family: dependency
affected: any
signatures:
  - 'MKL_THREADING_LAYER=INTEL is incompatible with libgomp'
  - 'set MKL_SERVICE_FORCE_INTEL to force'
cause: Conda's NumPy loads MKL with Intel threading after torch has loaded libgomp, which ends the subprocess
  that inspects the model.
fixes:
  - summary: Make MKL use GNU threading (MKL_SERVICE_FORCE_INTEL=1 also works).
    kind: env
    safety: safe
    command: export MKL_THREADING_LAYER=GNU
    env:
      MKL_THREADING_LAYER: GNU
  - summary: Reinstall numpy from pip, which does not use MKL.
    kind: package
    safety: risky
sources:
  - https://github.com/vllm-project/vllm/issues/19460
example: |
  Error: mkl-service + Intel(R) MKL: MKL_THREADING_LAYER=INTEL is incompatible with libgomp.so.1 library.
