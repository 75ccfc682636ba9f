title: The linker cannot find libcuda.so
family: dependency
affected: any
signatures:
  - 'cannot find -l:?(?:lib)?cuda\b'
  - 'libcuda\.so cannot found'
cause: Kernels are linked against libcuda.so at start-up, and only libcuda.so.1, or no driver library, is on
  the linker's path.
fixes:
  - summary: Put the CUDA stubs folder on LIBRARY_PATH, or point TRITON_LIBCUDA_PATH at the folder with
      libcuda.so.
    kind: env
    safety: manual
    command: export LIBRARY_PATH=/usr/local/cuda/lib64/stubs:$LIBRARY_PATH
  - summary: Create the libcuda.so symlink and refresh the cache with ldconfig.
    kind: other
    safety: manual
    command: ln -s libcuda.so.1 /usr/lib/x86_64-linux-gnu/libcuda.so && ldconfig
sources:
  - https://github.com/state-spaces/mamba/issues/123
  - https://github.com/triton-lang/triton/pull/1981
  - https://github.com/vllm-project/vllm/issues/11643
example: |
  /usr/bin/ld: cannot find -lcuda: No such file or directory
