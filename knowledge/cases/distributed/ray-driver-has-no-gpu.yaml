title: The node that runs the engine has no GPU in Ray
family: distributed
engines:
  - vllm
affected: any
signatures:
  - 'Ray does not allocate any GPUs on the driver node'
  - 'Current node has no \w+ available'
cause: vLLM needs one of its GPUs on the node where it was started. Ray has none free there, or knows
  that node by another address.
fixes:
  - summary: Start vLLM on a GPU node, with VLLM_HOST_IP set to the address that Ray lists for it;
      restart Ray with --num-gpus if it missed the GPUs.
    kind: other
    safety: manual
  - summary: On a single machine, use the multiprocessing backend, which needs no Ray.
    kind: args
    safety: safe
    command: --distributed-executor-backend mp
    engines:
      - vllm
    args:
      --distributed-executor-backend: mp
sources:
  - https://github.com/vllm-project/vllm/issues/2406
  - https://github.com/vllm-project/vllm/issues/3293
example: |
  ValueError: Ray does not allocate any GPUs on the driver node. Consider adjusting the Ray placement group or running the driver on a GPU node.
