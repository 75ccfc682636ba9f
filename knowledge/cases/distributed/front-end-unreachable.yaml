title: An engine process gets no answer from the API server
family: distributed
engines:
  - vllm
affected: any
signatures:
  - 'Did not receive response from front-end process within'
cause: The engine could not complete its handshake with the head node, which is not running yet or not
  reachable at that address and port.
fixes:
  - summary: Give every node the same --data-parallel-address and --data-parallel-rpc-port, open that
      port, and start the nodes within five minutes of each other; the others take --headless.
    kind: args
    safety: manual
  - summary: Set VLLM_HOST_IP on each node to its own reachable address.
    kind: env
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/v1/engine/core.py
example: |
  RuntimeError: Did not receive response from front-end process within 5 minutes
