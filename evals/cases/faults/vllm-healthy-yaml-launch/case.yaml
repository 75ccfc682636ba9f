title: A sound launch whose model and options are all in a YAML file
source: https://github.com/vllm-project/vllm/issues/14819
kind: healthy
engine: vllm
model: tiny-llama
faults:
  - write_text:
      file: serve.yaml
      text: |
        model: ./model
        served-model-name: [assistant, assistant-latest]
        enforce-eager: true
        max_model_len: 512
        kv-cache-memory-bytes: 200M
  - move: {source: model/serve.yaml, target: serve.yaml}
command: vllm serve --config serve.yaml
