title: gcc is too old or too new for the kernel build
family: dependency
affected: any
signatures:
  - 'unsupported GNU version'
  - 'stdatomic\.h: No such file'
  - 'too old version of GCC'
  - 'unrecognized command.line option \W{1,3}std=c\+\+\d+'
  - 'cannot execute \W?cc1plus'
cause: Kernels are compiled at start-up, and the host compiler is incomplete or outside the versions that CUDA
  and torch accept.
fixes:
  - summary: Install a gcc and g++ version that your CUDA supports (11 or 12 suits CUDA 12) and select it.
    kind: package
    safety: manual
    command: export CC=gcc-12 CXX=g++-12 NVCC_CCBIN=g++-12
example: |
  host_config.h:143:2: error: #error -- unsupported GNU version! gcc versions later than 13 are not supported!
