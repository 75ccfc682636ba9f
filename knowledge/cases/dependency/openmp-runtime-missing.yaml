title: The OpenMP runtime is missing
family: dependency
affected: any
signatures:
  - 'libg?omp\.so[\d.]*:? cannot open shared object'
cause: The binary was built with OpenMP, whose runtime a minimal image does not include.
fixes:
  - summary: Install the OpenMP runtime (libomp for a clang build).
    kind: package
    safety: manual
    command: apt-get install -y libgomp1
sources:
  - https://github.com/oobabooga/textgen/issues/6917
  - https://github.com/fboulnois/llama-cpp-docker/issues/8
example: |
  llama-server: error while loading shared libraries: libgomp.so.1: cannot open shared object file: No such file or directory
