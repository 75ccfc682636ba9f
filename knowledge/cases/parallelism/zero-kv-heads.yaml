title: Each GPU is left with zero KV heads
family: parallelism
engines:
  - vllm
affected: vllm<0.2.2
signatures:
  - 'ZeroDivisionError\W{1,3}(?:float floor division|float divmod|integer division or modulo|float division|division)'
context:
  - '(?P<counting>profile_num_available_blocks|// cache_block_size)'
when: counting
captures:
  - 'tensor.parallel.size\W{1,3}(?P<tp>\d{1,3})\b'
cause: >-
  The model has fewer key/value heads than the tensor parallel size. vLLM before 0.2.2 divides them
  without replicating, which leaves {{ "each of the %d GPUs" % tp if tp else "each GPU" }} no heads. A cache
  block then has size 0, and the block count divides by it. Memory is not the problem.
fixes:
  - summary: >-
      Lower --tensor-parallel-size to a divisor of num_key_value_heads in config.json, such as 1, 2 or 4
      if it has 4.
    kind: args
    safety: tradeoff
    gives_up: gpus
  - summary: Upgrade vLLM to 0.2.2 or later, which replicates KV heads across GPUs.
    kind: package
    safety: risky
    command: pip install -U "vllm>=0.2.2"
    packages:
      - vllm>=0.2.2
sources:
  - https://github.com/vllm-project/vllm/blob/v0.4.0/vllm/config.py
example: |2
    File "vllm/worker/worker.py", line 120, in profile_num_available_blocks
  ZeroDivisionError: float floor division by zero
