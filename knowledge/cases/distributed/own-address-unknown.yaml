title: The engine cannot work out this machine's address
family: distributed
affected: any
signatures:
  - 'socket\.gaierror'
  - 'OSError: \[Errno (?:101|97|99)\]'
context:
  - '\bin get_(?:local_)?ip\w{0,12}\b|gethostbyname\(socket\.gethostname'
cause: To tell the ranks where to meet, the engine looks up its own address, which fails without DNS, a
  default route or an entry for the host name.
fixes:
  - summary: State the address (127.0.0.1 on a single machine; HOST_IP in old releases), and add the
      host name to /etc/hosts.
    kind: env
    safety: manual
    command: export VLLM_HOST_IP=127.0.0.1
  - summary: Upgrade {{ engine_name }}; from vLLM 0.4.0 the look-up needs no network.
    kind: package
    safety: risky
    command: '{{ upgrade }}'
sources:
  - https://github.com/vllm-project/vllm/issues/3656
  - https://github.com/vllm-project/vllm/issues/2685
  - https://github.com/vllm-project/vllm/pull/3176
example: |
  Traceback (most recent call last):
    File "/app/vllm/utils.py", line 176, in get_ip
  socket.gaierror: [Errno -3] Temporary failure in name resolution
