title: Gloo is told to use an interface that is not there
family: distributed
affected: any
signatures:
  - 'Unable to find (?:address|interface) for: ?\[?(?P<name>[\w.:-]{1,60})'
  - 'makeDeviceFor(?:Hostname|Interface)\(\): unsupported gloo device'
cause: 'Gloo finds no address for {{ name | default("this host") }}: the interface has another name here,
  or the host name does not resolve.'
fixes:
  - summary: Set GLOO_SOCKET_IFNAME on each node to an interface that ip addr lists there (lo on a
      single machine), or unset it.
    kind: env
    safety: manual
  - summary: Set GLOO_SOCKET_IFNAME to lo, which works only while every rank is on this machine.
    kind: env
    safety: tradeoff
    env:
      GLOO_SOCKET_IFNAME: lo
sources:
  - https://github.com/gpustack/gpustack/issues/2125
example: |
  RuntimeError: [enforce fail at ../third_party/gloo/gloo/transport/tcp/device.cc:83] ifa != nullptr. Unable to find address for: bond0
