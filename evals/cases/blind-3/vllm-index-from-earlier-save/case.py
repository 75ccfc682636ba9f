"""A tiny Mistral in two shards, given the index of a four-shard layout."""

import builders
import kit


def build():
    kit.tiny_hf("Mistral", 327)
    builders.shard(2)


def damage():
    tensors = {}
    for path in sorted(kit.MODEL.glob("*.safetensors")):
        tensors |= kit.load(path)
    builders.write_index(builders.deal(tensors, 4))
