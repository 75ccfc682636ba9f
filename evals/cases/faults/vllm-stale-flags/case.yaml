title: Removed, misspelt and borrowed flags, on a port that is taken
source: https://github.com/vllm-project/vllm/issues/21615
family: arguments
engine: vllm
model: smollm
faults:
  - take_port:
command: "{serve} --swap-space 4 --max-num-seq-s 8 --random-seed 1 --dtype bf16"
