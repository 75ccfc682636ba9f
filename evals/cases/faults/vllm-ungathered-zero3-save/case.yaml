title: A ZeRO-3 run that saved empty placeholders for its large matrices, and kept no partitions
source: https://github.com/QwenLM/Qwen3/issues/831
family: checkpoint-corrupt
kind: no-repair
engine: vllm
model: tiny-llama
faults:
  - run: empty_matrices.py
