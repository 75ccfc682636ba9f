title: Free GPU memory changed while it was being measured
family: memory
engines:
  - vllm
affected: any
signatures:
  - 'Error in memory profiling'
cause: >-
  vLLM sizes its cache from the drop in free GPU memory during a trial run, and saw no drop. Another
  process released memory meanwhile, an earlier engine was not cleaned up, or the model went to another
  GPU than the measured one.
fixes:
  - summary: >-
      Give vLLM a GPU of its own with CUDA_VISIBLE_DEVICES, and start engines that share a GPU one after
      another.
    kind: env
    safety: manual
  - summary: >-
      Upgrade vLLM, or set the cache size with --kv-cache-memory-bytes so that nothing is measured.
    kind: package
    safety: risky
    command: pip install -U vllm
sources:
  - https://github.com/vllm-project/vllm/issues/56830
  - https://github.com/vllm-project/vllm/pull/33358
example: |
  AssertionError: Error in memory profiling. Initial free memory 41.2 GiB, current free memory 44.9 GiB.
