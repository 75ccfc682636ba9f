title: The engine was built for another number of ranks
family: parallelism
engines:
  - tensorrt-llm
affected: any
signatures:
  - 'Engine world size \(.{1,12}\) != Runtime world size'
  - 'mpiSize == tp \* pp'
  - 'MPI size \d+ != TP size \d+'
  - 'MPI worldSize is expected to be equal to tp\*pp'
cause: >-
  A TensorRT-LLM engine is built for a fixed tensor times pipeline parallel size, and was started with
  another number of MPI processes.
fixes:
  - summary: >-
      Start one process per rank: mpirun -n N, or --world_size N for Triton, with N = tp_size * pp_size of
      the engine.
    kind: args
    safety: safe
  - summary: Convert and build the engine again with the --tp_size that you mean to run.
    kind: checkpoint
    safety: manual
sources:
  - https://github.com/NVIDIA/TensorRT-LLM/issues/108
  - https://github.com/NVIDIA/TensorRT-LLM/issues/1992
example: |
  AssertionError: Engine world size (4) != Runtime world size (1)
