title: Two ranks landed on one GPU
family: distributed
affected: any
signatures:
  - 'Duplicate GPU detected'
  - 'Multiple Ranks are using the same GPU'
cause: NCCL needs one GPU per rank, and two ranks chose the same. MIG slices of one card count as one
  GPU.
fixes:
  - summary: 'Give each rank its own whole GPU: list as many distinct GPUs in CUDA_VISIBLE_DEVICES as there
      are ranks, and do not put a trainer and the server on the same one.'
    kind: env
    safety: manual
  - summary: Or lower {{ flag("tp") }} to the number of physical GPUs.
    kind: args
    safety: manual
    operator: {name: lay_out_again}
sources:
  - https://github.com/NVIDIA/nccl/blob/5067397c2676d5aed50042fc39e5c8ee96eb0027/src/init.cc
example: |
  ncclInvalidUsage: Duplicate GPU detected : rank 1 and rank 0 both on CUDA device 3b000
