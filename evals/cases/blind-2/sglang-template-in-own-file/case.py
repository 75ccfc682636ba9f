"""A Qwen2 as a recent full-precision trainer saves it."""

import builders
import kit


def build():
    kit.tiny_hf("Qwen2", 236, torch_dtype="float32")
    builders.write_shards({name: kit.from_bf16(bits) for name, bits in kit.load().items()})
    path = kit.MODEL / "tokenizer_config.json"
    config = kit.read_json(path)
    (kit.MODEL / "chat_template.jinja").write_text(config.pop("chat_template"), encoding="utf-8")
    kit.write_json(path, config)
