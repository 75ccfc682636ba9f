title: MPI cannot start the workers
family: distributed
engines:
  - tensorrt-llm
affected: any
signatures:
  - 'MPI_ERR_SPAWN'
  - 'All nodes which are allocated for this job are already filled'
  - 'not enough slots available in the system'
  - 'mpirun has detected an attempt to run as root'
  - '(?:orte_init|MPI_INIT|ompi_mpi_init\w{0,12}) (?:has )?failed|OPAL ERROR: |error occurred in MPI_Init'
cause: "Open MPI refuses to start the ranks: it has too few slots, runs as root, or finds Slurm's variables
  without its process manager."
fixes:
  - summary: Start the command through mpirun (--allow-run-as-root only as root).
    kind: other
    safety: manual
    command: mpirun -n 1 --oversubscribe --allow-run-as-root trtllm-serve ...
  - summary: Under Slurm, use srun --mpi=pmix with trtllm-llmapi-launch, or unset the SLURM_ and PMI
      variables.
    kind: other
    safety: manual
sources:
  - https://github.com/NVIDIA/TensorRT-LLM/issues/5495
  - https://github.com/NVIDIA/TensorRT-LLM/pull/17498
  - https://github.com/ai-dynamo/dynamo/pull/808
example: |
  mpi4py.MPI.Exception: MPI_ERR_SPAWN: could not spawn processes
