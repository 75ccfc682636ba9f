title: The NVRTC library is not on the search path
family: dependency
affected: any
signatures:
  - 'libnvrtc(?:-builtins)?\.so\.(?P<major>\d+)[\d.]*:? cannot open shared object'
  - 'failed to open libnvrtc-builtins\.so\.(?P<major>\d+)'
cause: The kernels link to NVRTC of CUDA {{ major }}, which is not installed or not on the library path.
fixes:
  - summary: Install the CUDA {{ major }} toolkit or nvidia-cuda-nvrtc{{ "-cu12" if major == 12 else "" }},
      and add its lib folder to LD_LIBRARY_PATH.
    kind: env
    safety: manual
    command: export LD_LIBRARY_PATH=/usr/local/cuda/lib64:$LD_LIBRARY_PATH
  - summary: 'Reinstall the kernel wheel (sgl-kernel in SGLang) built for the same CUDA version as torch: cu130
      for CUDA 13, cu129 for CUDA 12.'
    kind: package
    safety: risky
sources:
  - https://github.com/sgl-project/sglang/issues/5002
  - https://github.com/sgl-project/sglang/issues/29646
  - https://github.com/kvcache-ai/ktransformers/issues/1960
example: |
  ImportError: libnvrtc.so.13: cannot open shared object file: No such file or directory
