"""A sharded Mistral, and an index left over from a float32 save."""

import builders
import kit


def build():
    kit.tiny_hf("Mistral", 222)
    builders.write_shards(kit.load())


def old_index():
    path = kit.MODEL / "model.safetensors.index.json"
    index = kit.read_json(path)
    names = list(index["weight_map"])
    for place, name in enumerate(names):
        index["weight_map"][name] = f"model-{place * 6 // len(names) + 1:05}-of-00006.safetensors"
    index["metadata"]["total_size"] *= 2
    kit.write_json(path, index)
