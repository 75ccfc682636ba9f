"""Loaded at start-up by the CPU build of vLLM that `make engines` makes.

That build holds AVX2 operators only. vLLM picks its library and several kernels by asking torch
what the processor can do, so on a wider processor it would call operators that were not built.
"""

import os
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType

WIDER = ("avx512", "avx512_bf16", "amx_tile", "amx_fp16", "vnni")


class NarrowLoader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        for feature in WIDER:
            setattr(module, f"_is_{feature}_supported", lambda: False)


class NarrowFinder:
    @staticmethod
    def find_spec(
        name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name == "torch.cpu" else None
        if spec and spec.origin:
            spec.loader = NarrowLoader(name, spec.origin)
        return spec


os.environ.setdefault("VLLM_TARGET_DEVICE", "cpu")
# On import, this package of GPU kernels starts two compilers in the background.
os.environ.setdefault("HUMMING_DISABLE_PARALLEL_BUILD", "1")
sys.meta_path.insert(0, NarrowFinder())
