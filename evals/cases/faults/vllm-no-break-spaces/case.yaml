title: A command pasted from a web page, with no-break spaces between some of its words
source: https://github.com/intel/ai-containers/issues/933
family: arguments
engine: vllm
model: tiny-llama
command: "{serve} --dtype\u00a0bfloat16 --max-num-seqs 8\u00a0--no-enable-prefix-caching"
