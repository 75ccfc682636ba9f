title: A sound untied model in three shards, with rotary buffers that are ignored
source: https://github.com/huggingface/text-generation-inference/issues/1460
engine: vllm
model: smollm
kind: healthy
faults:
  - untie:
  - add_tensors: {model.layers.0.self_attn.rotary_emb.inv_freq: [32]}
  - reshard: 3
