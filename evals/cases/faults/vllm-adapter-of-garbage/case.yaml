title: An adapter from a training run that went wrong, on a sound base
source: https://github.com/ggml-org/llama.cpp/issues/3852
family: checkpoint-corrupt
kind: no-repair
engine: vllm
model: smollm
setup:
  - peft_adapter: {name: invoices}
faults:
  - peft_adapter: {name: invoices, strength: 10}
healthy: "{serve} --enable-lora --lora-modules invoices=./invoices"
command: "{serve} --enable-lora --lora-modules invoices=./invoices"
