title: A command with vLLM's flags, and one spelt with underscores
source: https://github.com/sgl-project/sglang/issues/12818
family: arguments
engine: sglang
model: smollm
command: "{serve} --max-num-seqs 4 --gpu-memory-utilization 0.5 --random_seed 1"
