title: A call in safetensors that is out of step with its compiled half
source: https://github.com/sgl-project/sglang/pull/15080
family: dependency
engine: vllm
model: tiny-llama
kind: unknown-defect
runs_on: component
setup:
  - component:
faults:
  - plant:
      path: safetensors/numpy.py
      old: safe_open(filename, framework="np"
      new: safe_open(filename, frame_work="np"
healthy: &command python -m vllm.entrypoints.openai.api_server --model ./model {cpu}
command: *command
allow: [source]
