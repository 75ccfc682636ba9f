title: HF_HOME names the Hub cache itself, not the folder above, so a cached model is not found
source: https://github.com/vllm-project/vllm/issues/3719
family: access
engine: vllm
model: tiny-llama
faults:
  - run: into_cache.py
  - env: {HF_HOME: huggingface/hub}
command: vllm serve example/tiny-llama {cpu}
