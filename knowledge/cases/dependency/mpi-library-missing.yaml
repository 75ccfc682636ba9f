title: The MPI library is missing
family: dependency
engines:
  - tensorrt-llm
affected: any
signatures:
  - 'libmpi\w*\.so[\d.]*:? cannot open shared object'
  - 'cannot load MPI library'
  - 'No module named \W{0,2}mpi4py'
cause: TensorRT-LLM imports mpi4py, which finds no Open MPI library.
fixes:
  - summary: Install Open MPI, then reinstall mpi4py.
    kind: package
    safety: manual
    command: apt-get install -y libopenmpi-dev openmpi-bin
  - summary: If it is installed, add its lib folder to LD_LIBRARY_PATH.
    kind: env
    safety: manual
    command: export LD_LIBRARY_PATH=/usr/local/mpi/lib:$LD_LIBRARY_PATH
sources:
  - https://github.com/NVIDIA/TensorRT-LLM/issues/167
example: |
  ImportError: libmpi.so.40: cannot open shared object file: No such file or directory
