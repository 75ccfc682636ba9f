"""vLLM's start-up, step by step, for the rehearsal worker. Runs in vLLM's interpreter."""

import importlib
import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from load_doctor.tools.rehearsal_worker.driver import Unrehearsable, is_quantized
from load_doctor.tools.rehearsal_worker.isolation import disturbances, join_fake_world

_HOMES = {
    "make_arg_parser": ("entrypoints.common.cli_args", "entrypoints.openai.cli_args"),
    "FlexibleArgumentParser": ("utils.argparse_utils", "utils"),
    "cached_tokenizer_from_config": ("tokenizers", "transformers_utils.tokenizer"),
    "set_default_torch_dtype": ("utils.torch_utils", "model_executor.model_loader.utils"),
}
"""What has moved between releases, with its modules from the newest to the oldest."""
_ONE_RANK = {
    **dict.fromkeys(("tensor_parallel_size", "pipeline_parallel_size", "data_parallel_size"), 1),
    **dict.fromkeys(("decode_context_parallel_size", "prefill_context_parallel_size", "nnodes"), 1),
    **dict.fromkeys(("data_parallel_size_local", "data_parallel_rank"), None),
    **dict.fromkeys(("data_parallel_start_rank", "distributed_executor_backend"), None),
    **dict.fromkeys(("data_parallel_hybrid_lb", "data_parallel_external_lb"), False),
    **dict.fromkeys(("enable_expert_parallel", "enable_eplb", "enable_dbo"), False),
    **dict.fromkeys(("speculative_config", "eplb_config"), ...),
    "node_rank": 0,
}
"""`...` stands for the flag's default."""


class Driver:
    def __init__(self) -> None:
        os.environ |= {
            "VLLM_HOST_IP": "127.0.0.1",
            "VLLM_NO_USAGE_STATS": "1",
            "VLLM_CACHE_ROOT": os.environ["REHEARSAL_SCRATCH"],
        }
        from vllm.model_executor import model_loader
        from vllm.model_executor.models import registry
        from vllm.platforms import current_platform

        # vLLM inspects a model class in a new interpreter, which would import everything again.
        registry._run_in_subprocess = _run_here
        self.model_loader, self.default_dtype = model_loader, _moved("set_default_torch_dtype")
        self.cli = importlib.import_module(_moved("make_arg_parser").__module__)
        self.parser = _moved("FlexibleArgumentParser")(prog="vllm")
        self.serve = self.parser.add_subparsers(dest="subparser").add_parser("serve")
        self.cli.make_arg_parser(self.serve)
        self.uses_gpu = not current_platform.is_cpu()
        self.trusts_code = self.quantized = self.generates = self.is_whole = False
        self.pipeline_stages = 1
        self.hf_config: Any = None

    def parse(self, arguments: list[str]) -> None:
        parser = self.parser if arguments[:1] == ["serve"] else self.serve
        self.args = args = parser.parse_args(arguments)
        self.trusts_code, args.trust_remote_code = args.trust_remote_code, False
        args.model = getattr(args, "model_tag", None) or args.model
        self.cli.validate_parsed_serve_args(args)
        # A plugin file adds parser names, and it is the user's code, which is not run here.
        plugins = (getattr(args, f"{kind}_parser_plugin", "") for kind in ("tool", "reasoning"))
        if not any(plugins) and hasattr(self.cli, "validate_api_server_args"):
            self.cli.validate_api_server_args(args)

    def configure(self, folder: str, whole: bool) -> None:
        from vllm.engine.arg_utils import AsyncEngineArgs
        from vllm.usage.usage_lib import UsageContext

        args, self.quantized = self.args, is_quantized(Path(folder))
        if args.tokenizer == args.model:
            args.tokenizer = None
        args.model, args.revision = folder, None
        online = {} if self.quantized else {"quantization": None, "quantization_config": None}
        for name, value in (_ONE_RANK | online).items() if whole else ():
            if hasattr(args, name):
                setattr(args, name, self.serve.get_default(name) if value is ... else value)
        engine_args = AsyncEngineArgs.from_cli_args(args)
        self.config = engine_args.create_engine_config(UsageContext.OPENAI_API_SERVER)
        parallel, model = self.config.parallel_config, self.config.model_config
        self.hf_config, self.pipeline_stages = model.hf_config, parallel.pipeline_parallel_size
        self.generates = model.runner_type == "generate"
        self.quantizes = model.quantization is not None and not self.quantized
        self.is_whole = parallel.world_size_across_dp == 1 and not self.quantizes
        _read_variables()

    def load_tokenizer(self) -> None:
        if not self.config.model_config.skip_tokenizer_init:
            _moved("cached_tokenizer_from_config")(self.config.model_config)

    def build(self, pipeline_stage: int) -> Any:
        from vllm.config import set_current_vllm_config
        from vllm.model_executor.model_loader.utils import initialize_model

        with set_current_vllm_config(self.config):
            try:
                self._join(pipeline_stage)
            except Exception as error:
                raise Unrehearsable(f"the ranks could not be simulated: {error!r}") from error
            with self.default_dtype(self.config.model_config.dtype):
                return initialize_model(self.config)

    def _join(self, pipeline_stage: int) -> None:
        from vllm.distributed import parallel_state

        parallel = self.config.parallel_config
        rank = (pipeline_stage + 1) * parallel.world_size // self.pipeline_stages - 1
        size = parallel.world_size_across_dp
        join_fake_world(rank, size, parallel_state.GroupCoordinator)
        parallel.rank, parallel_state._NODE_COUNT = rank, 1
        parallel_state._WORLD = parallel_state.init_world_group(list(range(size)), 0, "fake")
        context_parallel = {
            f"{kind}_context_model_parallel_size": ranks
            for kind in ("prefill", "decode")
            if (ranks := getattr(parallel, f"{kind}_context_parallel_size", None))
        }
        parallel_state.initialize_model_parallel(
            parallel.tensor_parallel_size, self.pipeline_stages, **context_parallel, backend="fake"
        )

    def weight_files(self, model: Any) -> list[str]:
        self.loader = self.model_loader.get_model_loader(self.config.load_config)
        methods = (getattr(module, "quant_method", None) for module in model.modules())
        if self.quantizes or any(getattr(m, "uses_meta_device", False) for m in methods):
            raise Unrehearsable("the weights are quantized while they load")
        if self.config.model_config.quantization == "torchao":
            raise Unrehearsable("torchao rebuilds its tensors before they are loaded")
        if type(self.loader) is not self.model_loader.DefaultModelLoader:
            raise Unrehearsable(f"the weights are read by {type(self.loader).__name__}")
        if getattr(model, "secondary_weights", None):
            raise Unrehearsable("the model loads weights from other checkpoints too")
        # Older releases have no subfolder among the arguments.
        source = self.loader.Source(
            self.config.model_config.model,
            None,
            fall_back_to_pt=getattr(model, "fall_back_to_pt_during_load", True),
            allow_patterns_overrides=getattr(model, "allow_patterns_overrides", None),
        )
        place = (source.model_or_path, *([None] if hasattr(source, "subfolder") else []), None)
        patterns = (source.fall_back_to_pt, source.allow_patterns_overrides)
        return list(self.loader._prepare_weights(*place, *patterns)[1])

    def load(self, model: Any, weights: Iterable[tuple[str, Any]]) -> Any:
        from vllm.config import set_current_vllm_config

        dtype = self.config.model_config.dtype
        with set_current_vllm_config(self.config), self.default_dtype(dtype):
            return model.load_weights(weights)

    def verify(self, model: Any, loaded: Any) -> None:
        # By default vLLM checks only unquantized models.
        if loaded is not None and self.config.model_config.quantization is None:
            track = getattr(self.loader, "track_weights_loading", None)
            if track and getattr(self.loader, "enable_weights_track", None) is not False:
                track(model, set(loaded))


def _run_here(function: Callable[[], Any]) -> Any:
    try:
        return function()
    except Exception as error:
        disturbances.append(f"the model's module could not be imported ({error!r:.120})")
        raise


def _read_variables() -> None:
    """A release that caches its variables reads them all as it starts, also the unused ones."""
    from vllm import envs

    if hasattr(envs, "enable_envs_cache"):
        for name in sorted(os.environ.keys() & envs.environment_variables):
            try:
                getattr(envs, name)
            except ValueError as error:
                # The error is kept, since one that is raised here would count as the rehearsal's.
                if name not in str(error):
                    error.args = (f"{name} has a value that vLLM cannot read: {error}",)
                raise


def _moved(name: str) -> Any:
    for module in _HOMES[name]:
        with suppress(ModuleNotFoundError, AttributeError):
            return getattr(importlib.import_module(f"vllm.{module}"), name)
    raise Unrehearsable(f"this release keeps {name} in an unknown module")
