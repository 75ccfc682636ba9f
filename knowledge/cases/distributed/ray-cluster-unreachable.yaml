title: The Ray cluster does not answer
family: distributed
affected: any
signatures:
  - '(?:Failed|Unable) to connect to GCS'
  - 'Could not find any running Ray instance'
  - 'Timed out while waiting for GCS to become available'
cause: No Ray head answers at the address in RAY_ADDRESS or in the files that an earlier cluster left
  behind.
fixes:
  - summary: Start the head again, join the workers with ray start --address, and open port 6379; unset
      RAY_ADDRESS if it is stale.
    kind: other
    safety: manual
    command: ray stop && ray start --head
  - summary: On a single machine, use the multiprocessing backend, which needs no Ray.
    kind: args
    safety: safe
    command: --distributed-executor-backend mp
    engines:
      - vllm
    args:
      --distributed-executor-backend: mp
sources:
  - https://github.com/vllm-project/vllm/issues/15385
example: |
  ConnectionError: Could not find any running Ray instance. Please specify the one to connect to by setting `--address` flag
