title: A container's limit on locked memory, with GPU flags that a CPU host ignores
source: https://github.com/abetlen/llama-cpp-python/issues/708
engine: llama.cpp
model: tiny-qwen3-moe.gguf
kind: healthy
command: >-
  prlimit --memlock=65536 {serve} --mlock --no-mmap --n_gpu_layers -1 -ts 3,1
  -ot '.ffn_.*_exps.=CPU' --defrag-thold 0.1
