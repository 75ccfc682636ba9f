title: A whole number that the config stores as a float
source: https://github.com/sgl-project/sglang/issues/26674
family: model-config
engine: sglang
model: smollm
faults:
  - config: {max_position_embeddings: 8192.0}
