title: An index that names shards which were saved under other names
source: https://github.com/OpenGVLab/InternVL/issues/1232
family: checkpoint-corrupt
engine: vllm
model: smollm
faults:
  - reshard: 3
  - replace_text: {file: model.safetensors.index.json, old: of-00003, new: of-00004}
