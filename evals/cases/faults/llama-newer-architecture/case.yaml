title: An architecture newer than this build, which resembles one that it knows
source: https://github.com/iacopPBK/llama.cpp-gfx906/issues/18
family: architecture
engine: llama.cpp
model: tiny-qwen3.gguf
kind: no-repair
# The name is made up. It would load as Qwen3 only if the gates were thrown away.
faults:
  - rename_architecture: qwen3gated
  - gguf_tensors: {blk.0.attn_gate.weight: [256, 128], blk.1.attn_gate.weight: [256, 128]}
