"""An OLMo 2 with one key head, declared rightly and wrongly."""

import builders
import kit


def build():
    kit.write_gguf(kit.GGUF, *builders.tiny_gguf("olmo2", 211))


def miscount():
    fields, tensors = builders.tiny_gguf("olmo2", 211)
    fields["olmo2.attention.head_count_kv"] = fields["olmo2.attention.head_count"]
    kit.write_gguf(kit.GGUF, fields, tensors)
