title: Four KV heads over eight ranks, on a release that does not replicate them
source: https://github.com/GAIR-NLP/auto-j/issues/11
family: parallelism
engine: vllm
model: tiny-llama-4-kv-heads
runs_on: component
installation: sglang
setup:
  - install: [vllm==0.2.0]
  - component:
healthy: python -m vllm.entrypoints.openai.api_server --model ./model
command: python -m vllm.entrypoints.openai.api_server --model ./model --tensor-parallel-size 8
