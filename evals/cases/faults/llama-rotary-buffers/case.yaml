title: A conversion that kept the rotary buffers
source: https://github.com/lmstudio-ai/lms/issues/68
family: checkpoint-mismatch
engine: llama.cpp
model: tiny-llama.gguf
faults:
  - gguf_tensors: {blk.0.attn_rot_embd.weight: [16], blk.1.attn_rot_embd.weight: [16]}
