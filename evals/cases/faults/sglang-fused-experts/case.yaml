title: Experts saved in two fused tensors a layer, which are skipped silently
source: https://github.com/1CatAI/1Cat-vLLM/pull/21
family: checkpoint-mismatch
engine: sglang
model: tiny-qwen3-moe
faults:
  - fuse_experts:
