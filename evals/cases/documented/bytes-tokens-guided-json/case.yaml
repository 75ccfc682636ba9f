title: A tokenizer whose tokens are bytes, under guided JSON
source: https://github.com/vllm-project/vllm/issues/3778
family: engine-bug
engine: vllm
model: tiny-qwen2
runs_on: component
installation: sglang
setup:
  - install:
      [vllm==0.4.0, outlines==0.0.34, interegular==0.3.3, lark==1.2.2, numba==0.65.0,
       llvmlite==0.47.0, diskcache==5.6.3, cloudpickle==3.1.1, nest-asyncio==1.6.0]
  - component:
  - env: {OUTLINES_CACHE_DIR: ../outlines}
  - copy_in: tokenization_ranks.py
  - delete: tokenizer.json
  - write_json:
      file: tokenizer_config.json
      auto_map: {AutoTokenizer: [tokenization_ranks.RanksTokenizer, null]}
  - replace_text: {file: tokenization_ranks.py, old: "TOKEN = bytes", new: "TOKEN = str"}
faults:
  - replace_text: {file: tokenization_ranks.py, old: "TOKEN = str", new: "TOKEN = bytes"}
healthy: &command python -m vllm.entrypoints.openai.api_server --model ./model --trust-remote-code
command: *command
request:
  prompt: Is it so?
  max_tokens: 40
  guided_json: {type: object, properties: {so: {type: boolean}}, required: [so]}
allow: [source]
