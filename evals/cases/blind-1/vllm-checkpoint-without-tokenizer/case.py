"""A trainer's checkpoint folder has no tokenizer; the run's folder above it has."""

import shutil

import kit


def build():
    checkpoint = kit.MODEL / "checkpoint-500"
    checkpoint.mkdir()
    for name in ("config.json", "generation_config.json", "model.safetensors"):
        target = checkpoint / name
        shutil.copyfile(kit.MODEL / name, target)
        (kit.MODEL / name).unlink()
    kit.write_json(checkpoint / "trainer_state.json", {"global_step": 500, "epoch": 1.0})
