title: One of the three shards that the index names was never downloaded.
source: https://github.com/sgl-project/sglang/pull/32279
family: checkpoint-corrupt
kind: no-repair
engine: sglang
model: tiny-own
setup:
  - call: {function: build}
faults:
  - call: {function: damage}
