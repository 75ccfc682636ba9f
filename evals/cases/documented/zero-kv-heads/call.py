"""Has vLLM 0.2.0's worker size its cache. The result is the tokens that fit, per rank's memory.

The GPU and the forward pass are stand-ins. The configs and the arithmetic are the release's.
"""

import sys
from unittest.mock import MagicMock

import torch

ON_A_GPU = (
    "cache_ops",
    "cuda_utils",
    "model_executor",
    "model_executor.parallel_utils.parallel_state",
)


def load(options):
    sys.modules.update({f"vllm.{name}": MagicMock() for name in ON_A_GPU})
    from vllm import config
    from vllm.worker import worker

    torch.cuda.get_device_capability = lambda: (8, 0)
    stored = config.get_config(options.model, False, None)
    # The Transformers of 2023 left this empty, and today's fills it in.
    stored.rope_scaling = None
    config.get_config = lambda *given: stored
    model = config.ModelConfig(options.model, options.model, "auto", False, None, "auto", "auto", 0)
    parallel = config.ParallelConfig(
        options.pipeline_parallel_size, options.tensor_parallel_size, False
    )
    model.verify_with_parallel_config(parallel)
    rank = worker.Worker(model, parallel, config.SchedulerConfig(1024, 4, 1024))
    rank.model = MagicMock(config=model.hf_config)
    rank._prepare_inputs = lambda sequences: (None, None, None)
    torch.cuda = MagicMock(max_memory_allocated=lambda: 0)
    worker.get_gpu_memory = lambda: 1 << 30
    blocks, _ = rank.profile_num_available_blocks(16, 0.5, 0)
    return lambda request: str(16 * blocks // parallel.world_size)
