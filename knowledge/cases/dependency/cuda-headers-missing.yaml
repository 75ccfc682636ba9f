title: The CUDA development headers are missing
family: dependency
affected: any
signatures:
  - 'fatal error: (?P<header>(?:cuda|curand|cublas|cusparse|cusolver|nvrtc|nv/|cub/|crt/|thrust/)[\w/.]*): No such
    file'
  - 'cannot find -l(?P<header>cudart|cublas\w*|nvrtc)'
cause: 'Kernels are compiled at start-up, and the CUDA install lacks {{ header }}: it is a runtime-only or partial
  toolkit.'
fixes:
  - summary: Install the full CUDA toolkit with its dev packages (cuda-libraries-dev), or use a devel image,
      and point CUDA_HOME at it; in conda, add its lib folder to LIBRARY_PATH.
    kind: package
    safety: manual
  - summary: Install the prebuilt flashinfer-jit-cache in the version of flashinfer-python, or in vLLM set
      VLLM_USE_FLASHINFER_SAMPLER=0.
    kind: package
    safety: risky
sources:
  - https://github.com/NVIDIA-NeMo/Gym/pull/1405
example: |
  sampling.cuh:20:10: fatal error: curand.h: No such file or directory
