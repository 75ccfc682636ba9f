title: The layout needs more GPUs than are visible
family: parallelism
affected: any
signatures:
  - 'number of required \w{3,8} exceeds the total number of available'
  - 'World size \((?P<ranks>\d+)\) is larger than the number of available \w+ \((?P<count>\d+)\)'
  - 'please set tensor_parallel_size \W?\d*\W? ?to less than max local gpu count'
  - 'Tensor parallel size \((?P<ranks>\d+)\) cannot be larger than the number of available GPUs \((?P<count>\d+)\)'
  - 'local.rank \d+ is out of bounds'
  - 'local_world_size \((?P<ranks>\d+)\) must be less than or equal to the number of visible devices \((?P<count>\d+)\)'
  - 'NotEnoughCUDADevices|sharded\W? is true but only found'
  - 'not enough GPUs? (?:available|for)'
cause: >-
  The tensor, pipeline and data parallel sizes multiply to {{ "%s ranks, and %s GPUs are visible" %
  (ranks, count) if ranks and count is number else "more ranks than there are visible GPUs" }}.
fixes:
  - summary: >-
      Lower the tensor parallel size ({{ flag("tp") }}) to the number of GPUs{{ ", %s" % count if count
      }}.
    kind: args
    safety: tradeoff
    command: '{{ flag("tp") }} {{ count or none }}'
    args:
      '{{ flag("tp") }}': '{{ count or none }}'
    gives_up: gpus
  - summary: >-
      Make all the GPUs visible: check CUDA_VISIBLE_DEVICES, docker --gpus all or the pod's GPU limit. For
      several nodes, join them with ray start (see ray status) or set --nnodes.
    kind: env
    safety: manual
sources:
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/config/parallel.py
  - https://github.com/vllm-project/vllm/blob/v0.33.0/vllm/v1/executor/ray_utils.py
example: |
  ValueError: World size (4) is larger than the number of available GPUs (2) in this node.
