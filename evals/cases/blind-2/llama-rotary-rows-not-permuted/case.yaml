title: >-
  An exporter left query and key rows in Hugging Face order, so the answers are garbled.
source: https://github.com/intel/auto-round/issues/608
family: checkpoint-mismatch
kind: repairable
engine: llama.cpp
model: smollm.gguf
setup:
  - call: {function: keep_source}
faults:
  - call: {function: unpermute}
