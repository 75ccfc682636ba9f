"""A Gemma 3 cut in two at an arbitrary byte, as uploaders do to fit a size limit."""

import kit


def build():
    kit.write_gguf(kit.GGUF, *kit.tiny_gguf("gemma3", 202))


def cut():
    data = kit.GGUF.read_bytes()
    kit.GGUF.unlink()
    (kit.MODEL / "model.gguf.part1of2").write_bytes(data[: 2**24])
    (kit.MODEL / "model.gguf.part2of2").write_bytes(data[2**24 :])
