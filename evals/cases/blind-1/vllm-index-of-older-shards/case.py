"""The index still lists the shards of an earlier save."""

import kit


def build():
    kit.tiny_hf("Mistral", 27)


def damage():
    tensors = kit.load()
    names = list(tensors)
    half = len(names) // 2
    for number, chosen in enumerate((names[:half], names[half:]), 1):
        shard = kit.MODEL / f"model-{number:05}-of-00002.safetensors"
        kit.save({name: tensors[name] for name in chosen}, shard)
    weight_map = {
        name: f"model-{place * 4 // len(names) + 1:05}-of-00004.safetensors"
        for place, name in enumerate(names)
    }
    size = 2 * sum(array.nbytes for array in tensors.values())
    index = {"metadata": {"total_size": size}, "weight_map": weight_map}
    kit.write_json(kit.MODEL / "model.safetensors.index.json", index)
    kit.WEIGHTS.unlink()
