title: The engine waits for a worker that does not answer
family: distributed
engines:
  - vllm
affected: any
signatures:
  - 'No available (?:shared memory broadcast )?block found in \d+ second'
unless:
  - 'Traceback \(most recent|\b\w+Error: |startup complete'
confidence: possible
cause: A worker has been silent for a minute or more. It may only be compiling; if the line repeats
  without end, the ranks are stuck in a collective operation.
fixes:
  - summary: If the GPUs sit at 100%, turn off peer-to-peer transfers and pass
      --disable-custom-all-reduce, at a cost in bandwidth.
    kind: env
    safety: tradeoff
    command: export NCCL_P2P_DISABLE=1
    env:
      NCCL_P2P_DISABLE: '1'
  - summary: If compilers are running, wait, or skip compilation and graph capture at a cost in speed.
    kind: args
    safety: tradeoff
    command: --enforce-eager
    args:
      --enforce-eager: true
sources:
  - https://github.com/vllm-project/vllm/issues/16841
  - https://github.com/vllm-project/vllm/issues/27313
example: |
  INFO 03-02 10:05:00 [shm_broadcast.py:466] No available shared memory broadcast block found in 60 seconds.
