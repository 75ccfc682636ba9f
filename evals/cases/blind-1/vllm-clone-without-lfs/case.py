"""A clone made without Git LFS holds a pointer in place of the weights."""

import hashlib

import kit


def build():
    kit.tiny_hf("Mistral", 33)


def damage():
    data = kit.WEIGHTS.read_bytes()
    kit.WEIGHTS.write_text(
        "version https://git-lfs.github.com/spec/v1\n"
        f"oid sha256:{hashlib.sha256(data).hexdigest()}\nsize {len(data)}\n"
    )
