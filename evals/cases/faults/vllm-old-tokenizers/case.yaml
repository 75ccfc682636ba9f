title: Another install left tokenizers older than vLLM and Transformers accept
source: https://github.com/YanWenKun/Hunyuan3D-2-WinPortable/issues/105
family: dependency
engine: vllm
model: smollm
faults:
  - install: {requirements: [tokenizers==0.21.4]}
command: python -m vllm.entrypoints.openai.api_server --model ./model {cpu}
allow: [packages]
