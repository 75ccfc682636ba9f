"""Patches two token types in a private copy; the source tokenizer lies beside it."""

import struct

import builders
import kit

KEY = b"tokenizer.ggml.token_type"
ARRAY_HEADER = 16  # value type, element type, length


def build():
    kit.copy_from_smollm(*kit.TOKENIZER_FILES)


def damage():
    data = bytearray(kit.GGUF.read_bytes())
    types = data.index(KEY) + len(KEY) + ARRAY_HEADER
    for token in (1, 2):
        struct.pack_into("<i", data, types + 4 * token, 1)
    builders.replace_bytes(kit.GGUF, data)
