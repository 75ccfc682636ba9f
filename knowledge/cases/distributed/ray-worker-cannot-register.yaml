title: Ray's local instance does not come up
family: distributed
affected: any
signatures:
  - 'Unable to register worker with raylet'
  - 'Failed to register worker \w+ to Raylet'
  - 'The current node (?:timed out during startup|has not been updated within)'
  - 'raylet (?:died|exited immediately|has died)'
  - 'Failed to start GCS'
cause: Ray's raylet died while starting, often because it starts one worker per host core and meets the
  container's CPU or thread limit.
fixes:
  - summary: On a single machine, use the multiprocessing backend, which needs no Ray.
    kind: args
    safety: safe
    command: --distributed-executor-backend mp
    engines:
      - vllm
    args:
      --distributed-executor-backend: mp
  - summary: Start Ray yourself with few CPUs (ray.init(num_cpus=8) does the same), and raise ulimit -u.
    kind: other
    safety: manual
    command: ray stop && ray start --head --num-cpus=8
sources:
  - https://github.com/vllm-project/vllm/issues/5495
  - https://github.com/vllm-project/vllm/issues/6295
example: |
  core_worker.cc:228: Failed to register worker 01000000ffff to Raylet. IOError: [RayletClient] Unable to register worker with raylet. No such file or directory
