title: A numeric variable that a compose file passes on empty
source: https://github.com/Osmantic/ODS/pull/3780
family: arguments
engine: llama.cpp
model: tiny-qwen3-moe.gguf
faults:
  - env: {LLAMA_ARG_N_CPU_MOE: ""}
