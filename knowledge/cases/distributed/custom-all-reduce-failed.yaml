title: The engine's own all-reduce cannot share GPU memory
family: distributed
affected: any
signatures:
  - 'custom_all_reduce\w{0,8}\.(?:cuh|cu|hip):\d+'
  - 'Error happened when batch testing peer-to-peer access'
  - 'cudaIpc(?:Open|Get)MemHandle.{0,80}(?:failed|error|invalid)'
  - 'CUDART error: (?:invalid (?:argument|device context|resource handle)|mapping of buffer object failed)'
cause: The custom all-reduce maps each GPU's buffers into the others, and the driver refused. Missing
  peer-to-peer support and torch's expandable_segments both cause this.
fixes:
  - summary: Use NCCL for the all-reduce, which is a little slower for small batches.
    kind: args
    safety: tradeoff
    command: --disable-custom-all-reduce
    args:
      --disable-custom-all-reduce: true
  - summary: Remove expandable_segments:True from PYTORCH_CUDA_ALLOC_CONF, or run with --enforce-eager.
    kind: env
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/issues/5613
  - https://github.com/vllm-project/vllm/issues/9046
example: |
  Failed: Cuda error csrc/custom_all_reduce.cuh:368 'invalid argument'
