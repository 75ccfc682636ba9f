title: An adapter of rank 24 is served under the default rank limit
source: https://github.com/vllm-project/vllm/issues/2847
family: arguments
kind: repairable
engine: vllm
model: smollm
setup:
- call:
    function: build
command: '{serve} --enable-lora --lora-modules support=./adapter'
healthy: '{serve} --enable-lora --lora-modules support=./adapter --max-lora-rank 32'
