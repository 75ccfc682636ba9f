title: Compose passes optional settings as empty variables
source: https://github.com/Osmantic/ODS/pull/3780
family: arguments
kind: repairable
engine: llama.cpp
model: smollm.gguf
faults:
- env:
    LLAMA_ARG_N_CPU_MOE: ''
    LLAMA_ARG_SPEC_DRAFT_N_MAX: ''
command: '{serve}'
healthy: '{serve}'
