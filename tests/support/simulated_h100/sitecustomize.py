"""Makes a rehearsal worker see eight H100s, through torch and NVML. Any real CUDA call fails."""

import sys
from importlib.machinery import ModuleSpec
from types import SimpleNamespace

MEMORY = 80 << 30
NAME = "NVIDIA H100"


class Nvml:
    """Finds and loads vLLM's copy of pynvml."""

    def find_spec(self, name, path, target=None):
        return ModuleSpec(name, self) if name == "vllm.third_party.pynvml" else None

    def create_module(self, spec):
        return None

    def exec_module(self, module):
        module.NVMLError = type("NVMLError", (Exception,), {})
        module.nvmlInit = module.nvmlShutdown = lambda: None
        module.nvmlDeviceGetCount = lambda: 8
        module.nvmlDeviceGetHandleByIndex = lambda index: index
        module.nvmlDeviceGetCudaComputeCapability = lambda handle: (9, 0)
        module.nvmlDeviceGetName = lambda handle: NAME
        module.nvmlDeviceGetMemoryInfo = lambda handle: SimpleNamespace(total=MEMORY)


if any("rehearsal_worker" in word for word in sys.orig_argv):
    import torch

    properties = SimpleNamespace(major=9, minor=0, name=NAME, total_memory=MEMORY)
    properties.multi_processor_count = 132
    torch.cuda.is_available = lambda: True
    torch.cuda.device_count = torch.cuda._device_count_nvml = lambda: 8
    torch.cuda.get_device_properties = lambda *_: properties
    sys.meta_path.insert(0, Nvml())
