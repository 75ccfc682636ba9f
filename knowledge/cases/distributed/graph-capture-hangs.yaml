title: Several ranks stop during CUDA graph capture
family: distributed
affected: any
signatures:
  - '(?:Capturing (?:the model for CUDA graphs|cudagraphs|CUDA graphs?|batches)|Capture cuda graph begin).{0,700}$'
context:
  - 'tensor[_-]parallel[_-]size\W{1,3}(?:[2-9]|\d\d)|\btp(?:[_-]size)?\W{1,3}(?:[2-9]|\d\d)|\bTP[1-9]|Worker_?TP|VllmWorker'
  - '\bhang(?:s|ing|ed)?\b|\bstuck\b|\bfreezes?\b|\bstalls?\b|卡住'
unless:
  - 'Traceback \(most recent|\b\w+Error: |startup complete|fired up and ready'
  - 'Graph capturing finished|Capture cuda graph end'
confidence: possible
cause: The ranks stop while recording CUDA graphs, which is where the custom all-reduce first uses
  peer-to-peer memory.
fixes:
  - summary: Use NCCL in place of the custom all-reduce, which is a little slower; add
      NCCL_P2P_DISABLE=1 if it still hangs.
    kind: args
    safety: tradeoff
    command: --disable-custom-all-reduce
    args:
      --disable-custom-all-reduce: true
  - summary: Skip graph capture, at a cost in speed.
    kind: args
    safety: manual
    command: '{{ flag("eager") }}'
sources:
  - https://github.com/vllm-project/vllm/issues/4277
  - https://github.com/vllm-project/vllm/issues/5484
example: |
  The server is stuck with --tensor-parallel-size 2:
  INFO 03-02 10:00:09 model_runner.py:1402] Capturing cudagraphs for decoding.
