title: >-
  The conversion skipped the rotary base, which the original config beside the GGUF still has.
source: https://github.com/ggml-org/llama.cpp/pull/11008
family: model-config
kind: repairable
engine: llama.cpp
model: smollm.gguf
setup:
  - call: {function: build}
faults:
  - call: {function: damage}
request:
  prompt: >-
    The ferry leaves the north pier at a quarter past six, calls at two small islands, and
    reaches the mainland shortly before noon. Passengers with bicycles board first, then those
    on foot, and cars go last. In winter the second island is skipped. To sum up the timetable,
  max_tokens: 24
  temperature: 0
