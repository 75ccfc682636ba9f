title: Triton's C module does not compile
family: dependency
affected: any
signatures:
  - '(?:cuda_utils|hip_utils|triton_launcher|-lcuda\b|triton/backends/\w+/include).{0,900}?returned non-zero exit
    status'
unless:
  - 'Python\.h\W{0,3} No such file|cannot find -l|stdatomic\.h'
cause: gcc failed on the module that Triton builds at start-up. It nearly always lacks Python.h or libcuda.so;
  the compiler's own message is just above the traceback.
fixes:
  - summary: Install the Python development headers and a current gcc.
    kind: package
    safety: manual
    command: apt-get install -y python3-dev build-essential
  - summary: 'Make libcuda.so findable: a symlink to libcuda.so.1, TRITON_LIBCUDA_PATH, or the stubs folder on LIBRARY_PATH.'
    kind: env
    safety: manual
    command: export LIBRARY_PATH=/usr/local/cuda/lib64/stubs:$LIBRARY_PATH
sources:
  - https://github.com/sgl-project/sglang/issues/4253
  - https://github.com/JIA-Lab-research/Seg-Zero/issues/63
example: |
  subprocess.CalledProcessError: Command '['/usr/bin/gcc', '/tmp/tmpz/main.c', '-o', '/tmp/tmpz/cuda_utils.so', '-lcuda']' returned non-zero exit status 1.
