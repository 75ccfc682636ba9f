title: Experts are placed in a buffer type that this build lacks
source: https://github.com/ggml-org/llama.cpp/pull/11397
family: device
engine: llama.cpp
model: tiny-qwen3-moe.gguf
command: "{serve} -ot blk.0.ffn_.*_exps=CUDA0,exps=CPU"
