title: An adapter whose rank is above the default limit
source: https://github.com/vllm-project/vllm/issues/2847
family: arguments
engine: vllm
model: tiny-llama
setup:
  - peft_adapter: {name: invoices, rank: 32, strength: 1}
healthy: "{serve} --enable-lora --lora-modules invoices=./invoices --max-lora-rank 32"
command: "{serve} --enable-lora --lora-modules invoices=./invoices"
