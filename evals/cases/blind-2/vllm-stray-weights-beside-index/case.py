"""A sharded Phi-3, plus the single file of another training run."""

import builders
import kit


def build():
    kit.tiny_hf("Phi3", 232)
    builders.write_shards(kit.load())
    kit.tiny_hf("Phi3", 233)
