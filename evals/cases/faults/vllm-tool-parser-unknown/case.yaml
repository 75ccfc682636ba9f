title: A tool parser under a name that vLLM does not have, where dropping the flags also starts
source: https://github.com/vllm-project/recipes/issues/51
family: arguments
engine: vllm
model: smollm
setup:
  - tool_template:
healthy: "{serve} --enable-auto-tool-choice --tool-call-parser hermes"
command: "{serve} --enable-auto-tool-choice --tool-call-parser hermes2"
