title: A ROCm library is missing or of another version
family: dependency
affected: any
signatures:
  - '(?P<library>lib(?:amdhip64|hipblas\w*|rocblas|hsa-runtime64|rccl|MIOpen|amd_smi|rocm_smi64|roctx64|hipsparse\w*))\.so[\d.]*:?
    cannot open shared object'
cause: The binary needs {{ library }} from the ROCm version that it was built for.
fixes:
  - summary: Install the matching ROCm version, or use the build or Docker image for the ROCm that you have.
    kind: package
    safety: manual
  - summary: Add ROCm's libraries to the search path.
    kind: env
    safety: manual
    command: export LD_LIBRARY_PATH=/opt/rocm/lib:$LD_LIBRARY_PATH
example: |
  llama-server: error while loading shared libraries: libhipblas.so.2: cannot open shared object file: No such file or directory
