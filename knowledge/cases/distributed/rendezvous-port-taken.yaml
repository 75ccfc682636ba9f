title: The port on which the ranks meet is in use
family: distributed
affected: any
signatures:
  - 'server socket has failed to (?:listen|bind).{0,300}?(?:address already in use|EADDRINUSE)'
  - 'DistNetworkError.{0,200}EADDRINUSE'
  - 'Could not find open port after \d+ attempts'
  - '\b(?:nccl|rpc|dist_init|detokenizer|scheduler_input|metrics)_port at \d+ is not available'
cause: "Another process holds the port for torch's rendezvous: a second instance that started at the same
  moment, or a leftover of an earlier run."
fixes:
  - summary: 'Give each instance its own internal port: VLLM_PORT for vLLM (not the same as --port), --nccl-port
      or --dist-init-addr for SGLang, MASTER_PORT or --master-port otherwise.'
    kind: env
    safety: manual
  - summary: Find the leftover process with lsof -i :PORT, and stop it.
    kind: other
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/utils/network_utils.py
  - https://github.com/sgl-project/sglang/blob/v1.0.1/python/sglang/srt/utils/network.py
example: |
  torch.distributed.DistNetworkError: The server socket has failed to listen on any local network address. port: 29500, useIpv6: 0, code: -98, name: EADDRINUSE, message: address already in use
