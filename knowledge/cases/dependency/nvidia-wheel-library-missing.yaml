title: One of torch's NVIDIA libraries is missing
family: dependency
affected: any
signatures:
  - '(?P<library>lib(?:cudnn\w*|cusparse(?:Lt)?|cupti|cufile|cufft|curand|cusolver|nvshmem\w*|nvJitLink|nvToolsExt))\.so[\d.]*:?
    cannot open shared object'
cause: '{{ library }} comes from an nvidia-* wheel that torch depends on; that wheel is missing, was half removed
  or is for another CUDA version.'
fixes:
  - summary: Reinstall torch with its nvidia-* dependencies (nvidia-{{ library[3:].split("_")[0] | lower }})
      in the matching versions, best in a fresh environment.
    kind: package
    safety: risky
    command: uv pip install --reinstall {{ engine_package }} --torch-backend=auto
  - summary: If the file exists under site-packages/nvidia or the CUDA toolkit, add its folder to
      LD_LIBRARY_PATH.
    kind: env
    safety: manual
example: |
  ImportError: libcusparseLt.so.0: cannot open shared object file: No such file or directory
