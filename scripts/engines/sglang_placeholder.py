"""Stands in for `vllm._custom_ops`, which SGLang imports on a CPU and never calls there."""

from typing import NoReturn


def rotary_embedding(*args: object, **kwargs: object) -> NoReturn:
    raise NotImplementedError("this environment has no compiled rotary embedding")
