title: A Compose file passes optional LLAMA_ARG variables as empty strings.
source: https://github.com/Osmantic/ODS/pull/3780
family: arguments
kind: repairable
engine: llama.cpp
model: tiny-own
setup:
  - call: {function: build}
  - env:
      LLAMA_ARG_ALIAS: "house-model"
faults:
  - env:
      LLAMA_ARG_N_CPU_MOE: ""
      LLAMA_ARG_SPEC_TYPE: ""
      LLAMA_ARG_SPEC_DRAFT_N_MAX: ""
