title: Ascend NPUs cannot connect through HCCL
family: distributed
affected: any
signatures:
  - 'EI0006\W{1,3}Getting socket times out|wait socket establish timeout'
  - 'HCCL (?:function )?error.{0,120}?(?:hcclCommInitRootInfo|HcclGetRootInfo)'
  - 'EJ0001\W{1,3}Failed to initialize the HCCP process'
cause: "A rank did not connect in time: it is slow or dead, the NPUs' network or TLS settings differ, or a
  leftover process holds the device."
fixes:
  - summary: Set HCCL_IF_IP and HCCL_SOCKET_IFNAME on each node, and raise HCCL_CONNECT_TIMEOUT.
    kind: env
    safety: manual
  - summary: Stop leftover processes, and check the links and TLS settings with hccn_tool.
    kind: hardware
    safety: manual
sources:
  - https://github.com/vllm-project/vllm-ascend/issues/5461
  - https://github.com/vllm-project/vllm-ascend/issues/9447
example: |
  RuntimeError: Get_Socket_Timeout(EI0006): Getting socket times out.
