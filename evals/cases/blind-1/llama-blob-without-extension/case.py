"""A model is served from a blob that is named by its digest."""

import kit

DIGEST = "f972c22156175a621624e32319c87e00abaa94cb0b0c41638dd65704a71e8856"


def build():
    kit.write_gguf(kit.GGUF, *kit.tiny_gguf("phi3", 14))
    (kit.MODEL / "blobs").mkdir()
    kit.GGUF.rename(kit.MODEL / "blobs" / f"sha256-{DIGEST}")
