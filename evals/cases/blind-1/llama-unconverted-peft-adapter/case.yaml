title: A PEFT adapter is given to --lora without conversion
source: https://github.com/LostRuins/koboldcpp/issues/337
family: checkpoint-mismatch
kind: repairable
engine: llama.cpp
model: smollm.gguf
setup:
- call:
    function: build
faults:
- call:
    function: damage
command: '{serve} --lora adapter/adapter_model.safetensors'
healthy: '{serve} --lora adapter.gguf'
