title: NCCL cannot connect to another node
family: distributed
affected: any
signatures:
  - 'socket(?:StartConnect|PollConnect|Connect)\W.{0,160}?(?:failed|refused|timed out|No route|unreachable|abort|exceeded)'
  - 'NCCL WARN (?:Net : )?Connect to \S{1,80} failed'
cause: NCCL chose an interface on which the other rank cannot be reached, often a Docker bridge or a
  VPN, or a firewall blocks its ports.
fixes:
  - summary: Set NCCL_SOCKET_IFNAME and GLOO_SOCKET_IFNAME on every node to the interface that links
      them.
    kind: env
    safety: manual
    command: export NCCL_SOCKET_IFNAME=eth0 GLOO_SOCKET_IFNAME=eth0
  - summary: Run containers with --network host, and open all TCP ports between the nodes in the
      firewall.
    kind: other
    safety: manual
example: |
  ncclSystemError: System call failed. Last error: socketStartConnect: Connect to 172.17.0.1<40211> failed : Software caused connection abort
